import pytest

from tests.lab.kube import ChartServer, KubeLab
from tests.playbooks import HELMS, ClusterProject


@pytest.fixture(scope="session")
def running_cluster(tmp_path_factory):
    with KubeLab(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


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


@pytest.fixture(params=HELMS)
def either_helm(request, project):
    project.variables["groundwork_helm_binary"] = str(HELMS[request.param])
