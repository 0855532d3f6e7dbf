import os

import pytest

from lab.kube.real_node import PROGRAMS, real_node
from tests.integration.kube.conftest import either_helm, project, running_cluster  # noqa: F401


@pytest.fixture(scope="session", autouse=True)
def _possible():
    if os.geteuid() or not PROGRAMS.exists():
        pytest.skip("a kubelet needs root, and the programs that `make test-pods` unpacks")


@pytest.fixture(scope="module")
def start_node():
    return real_node
