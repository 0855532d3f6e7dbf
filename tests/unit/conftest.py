"""Tests that start no process and no server."""

import pytest

from tests.eks import public_key


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """With the SSH key that aws_eks reads by default."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".ssh").mkdir()
    (folder / ".ssh/id_rsa.pub").write_text(public_key())
    (folder / "private").write_text("-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        patch.chdir(folder)
        yield
