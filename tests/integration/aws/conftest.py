import copy
import re
from pathlib import Path

import pytest

from lab.aws import AwsLab
from lab.aws.control_planes import stop_idle
from lab.kube import ChartServer
from tests.eks import EksProject
from tests.iam.policy import eks_policy, not_allowed

VERSIONS = ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36"]


class WatchedProject(EksProject):
    """Each run of each test must get by with the policy in the docs."""

    # What the docs tell the user to add for this test's inputs.
    more_statements = ()

    def run(self, playbook, *arguments, **options):
        run = super().run(playbook, *arguments, **options)
        assert [one for one in self.lab.requests if one.error == "LabError"] == [], run.output
        roles = re.findall(r"(?:_iam_|')role_arn': '([^']+)", str(self.hosts))
        policy = [*eks_policy("demo", roles), *self.more_statements]
        refused = not_allowed(self.lab.requests, policy, plan_only="--check" in arguments or playbook == "doctor.yml")
        assert not refused, "\n".join(refused)
        return run


def pytest_collection_modifyitems(items):
    """Each worker that runs a test of the built stack must build it. Idle workers steal from a queue's end."""
    here = Path(__file__).parent
    items.sort(key=lambda item: not (item.path.parent == here and "first_build" in item.fixturenames))


@pytest.fixture(scope="package", autouse=True)
def api_servers():
    yield
    stop_idle()


@pytest.fixture
def lab(tmp_path):
    with AwsLab(tmp_path / "lab") as lab:
        yield lab


@pytest.fixture
def project(lab, tmp_path):
    return WatchedProject(lab, tmp_path / "project")


@pytest.fixture(scope="package")
def charts(tmp_path_factory):
    with ChartServer(tmp_path_factory.mktemp("charts")) as charts:
        yield charts


@pytest.fixture(scope="package")
def first_build(tmp_path_factory):
    directory = tmp_path_factory.mktemp("first_build")
    with AwsLab(directory / "lab") as lab:
        lab.configure(versions=VERSIONS)
        kms = lab.client("kms")
        for alias in ("alias/data", "alias/other"):
            kms.create_alias(AliasName=alias, TargetKeyId=kms.create_key()["KeyMetadata"]["KeyId"])
        project = WatchedProject(lab, directory / "project")
        project.env |= lab.env_as("A")
        project.set(
            kubernetes_version="1.31",
            admin_access_entry_role_arns=[lab.role_arn("A"), lab.role_arn("B")],
            default_nodepool_node_count=2,
            default_nodepool_max_nodes=9,
            vpc_private_endpoints={"sts": "Interface", "s3": "Gateway"},
            postgres_public_access_cidrs=[],
            postgres_servers={"default": {"kms_key_id": "alias/data", "server_version": "15"}},
            tags={"team": "data", "stage": "test"},
            addon_vpc_cni=True,
            addon_coredns=True,
            addon_kube_proxy=True,
            create_static_kubeconfig=True,
        )
        project.site()
        yield project, lab.snapshot()


@pytest.fixture
def built(first_build, tmp_path):
    return as_first_built(first_build, tmp_path)


def as_first_built(first_build, tmp_path):
    """A project with its stack built, as role A: the lab goes back to what one real run of site.yml made."""
    first, snapshot = first_build
    first.lab.restore(snapshot)
    first.lab.configure(versions=VERSIONS, token_seconds=900, failing_node_groups={}, failing_updates={})
    first.lab.configure(session_seconds=None, empty_regions=[], quotas={})
    project = WatchedProject(first.lab, tmp_path / "project")
    project.hosts = copy.deepcopy(first.hosts)
    project.env |= first.lab.env_as("A")
    return project
