from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.lab.argocd import ArgoCd
from tests.lab.aws import AwsLab
from tests.lab.aws.control_planes import stop_idle
from tests.lab.git import GitLab
from tests.lab.kube import ChartServer, KubeLab
from tests.lab.vault import VaultLab


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with ExitStack() as stack:
        kube, vault, git, charts = (
            stack.enter_context(server(tmp_path_factory.mktemp("docs")))
            for server in (KubeLab, VaultLab, GitLab, ChartServer)
        )
        vault.seed("tour", charts.username, charts.password)
        stack.enter_context(ArgoCd(kube, {git.ssh_url: git.path}))
        yield SimpleNamespace(kube=kube, vault=vault, git=git, charts=charts), kube.snapshot()


@pytest.fixture
def servers(running):
    servers, start = running
    servers.kube.reset(start)
    servers.vault.reset()
    servers.git.reset()
    return servers


@pytest.fixture
def aws(tmp_path):
    with AwsLab(tmp_path / "aws") as lab:
        yield lab
    stop_idle()
