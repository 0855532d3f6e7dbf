import os

import pytest

from lab.aws import REGION, AwsLab
from lab.oci import COMPARTMENT
from tests.iam.policy import allow, not_allowed
from tests.kinds.module import Module


@pytest.fixture
def point_at(tmp_path, monkeypatch):
    """The SDKs run in this process, and must see nothing of its user's accounts."""

    def point_at(lab):
        for name in list(os.environ):
            if name.upper().startswith(("AWS_", "EC2_", "OCI_")) or name.upper().endswith("_PROXY"):
                monkeypatch.delenv(name)
        for name, value in (lab.env | {"HOME": str(tmp_path)}).items():
            monkeypatch.setenv(name, value)

    return point_at


@pytest.fixture
def oci(lab, point_at):
    point_at(lab)
    return lambda operation, **options: Module(operation, {"compartment_id": COMPARTMENT} | options, lab, lab.snapshot)


@pytest.fixture
def aws(tmp_path, point_at):
    with AwsLab(tmp_path / "aws", api_servers=False) as lab:
        point_at(lab)
        yield lambda operation, **options: Module(operation, {"region": REGION} | options, lab, lab.holdings)
        # These tests' names follow no policy. But the evaluator must understand each call of each kind.
        assert not_allowed(lab.requests, [allow("All", "*")]) == []
