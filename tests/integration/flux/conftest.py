import pytest

from tests.integration.flux.fleet import FluxProject, Servers
from tests.lab.git import GitLab
from tests.lab.kube import KubeLab


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with KubeLab(tmp_path_factory.mktemp("flux")) as kube, GitLab(tmp_path_factory.mktemp("flux")) as git:
        yield Servers(kube, git)


@pytest.fixture
def lab(running):
    running.kube.reset()
    running.git.reset()
    return running


@pytest.fixture
def project(lab, tmp_path):
    return FluxProject(lab, tmp_path / "project")
