import socket

import pytest

from tests.install.whole_lab import running


@pytest.fixture(scope="package")
def shared_lab(tmp_path_factory):
    """Each test that builds on it uses names of its own."""
    with running(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def empty_lab(tmp_path):
    with running(tmp_path / "lab") as lab:
        yield lab


@pytest.fixture
def nobody():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
