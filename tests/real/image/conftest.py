import os
from pathlib import Path

import pytest

from tests.awx.conftest import api, awx, awx_on_oci, first_set_up, running_lab  # noqa: F401
from tests.real.image.container import Container


@pytest.fixture(scope="session", autouse=True)
def engine():
    """The folder of podman's storage."""
    return Path(os.getenv("GROUNDWORK_ENGINE") or pytest.skip("run it with `make test-image`"))


@pytest.fixture
def image():
    return Container({})
