import boto3
import pytest
from botocore.config import Config

from lab.aws import REGION, AwsLab


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with AwsLab(tmp_path_factory.mktemp("aws"), api_servers=False) as lab:
        yield lab


@pytest.fixture(scope="module")
def logged(lab):
    """Makes a call with the keys of a run, and returns the lab's log of it."""
    keys = {name.lower(): lab.env[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    session, config = boto3.Session(region_name=REGION, **keys), Config(proxies={}, defaults_mode="legacy")

    def logged(service, operation, **params):
        lab.requests.clear()
        getattr(session.client(service, endpoint_url=lab.url, config=config), operation)(**params)
        return list(lab.requests)

    return logged
