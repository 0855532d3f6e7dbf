"""The tests that `make test` runs on the stand-in kubelet. conftest.py gives them real ones."""

from tests.integration.kube.test_workloads import *  # noqa: F403
