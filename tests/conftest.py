import pytest

from tests.lab.oci import OciLab
from tests.playbooks import Project


@pytest.fixture
def lab(tmp_path):
    with OciLab(tmp_path / "lab") as lab:
        yield lab


@pytest.fixture
def project(lab, tmp_path):
    return Project(lab, tmp_path / "project")
