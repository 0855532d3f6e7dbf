import pytest

from lab.kube import ChartServer, KubeLab
from lab.vault import VaultLab
from tests.playbooks import HELMS, ClusterProject
from tests.variants import exhaustive


@pytest.fixture(scope="package")
def running_cluster(tmp_path_factory):
    with KubeLab(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def start_node():
    """tests/real/pods has another."""
    return KubeLab.stand_in_node


@pytest.fixture(scope="session")
def charts(tmp_path_factory):
    with ChartServer(tmp_path_factory.mktemp("charts")) as charts:
        yield charts


@pytest.fixture
def cluster(running_cluster):
    running_cluster.reset()
    return running_cluster


@pytest.fixture
def project(cluster, tmp_path):
    """For what does not depend on Helm's version."""
    return ClusterProject(cluster, tmp_path)


@pytest.fixture(params=["helm 4", exhaustive("helm 3")])
def either_helm(request, project):
    """Mark a test `helms_differ` to have `make test` run it with Helm 3 too."""
    project.variables["groundwork_helm_binary"] = str(HELMS[request.param])


@pytest.fixture(scope="module")
def running_vault(tmp_path_factory):
    with VaultLab(tmp_path_factory.mktemp("vault")) as vault:
        vault.seed("acme")
        yield vault


@pytest.fixture
def vault(running_vault):
    running_vault.reset()
    return running_vault
