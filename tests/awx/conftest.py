import copy
import json

import pytest

from lab import __main__ as whole_lab
from lab.oci.lab import FINGERPRINT
from lab.oci.tenancy import USER
from tests.awx.api import Api
from tests.awx.controller import Controller, write_project
from tests.awx.job import Image
from tests.awx.set_up import add_teams, set_up


@pytest.fixture(scope="session")
def first_set_up(tmp_path_factory):
    checkout = write_project(tmp_path_factory.mktemp("project"))
    with Api(checkout) as api:
        add_teams(api, "leads", "developers")
        # The first sync fails, and the same run is tried again.
        api.git_is_up = False
        inputs = {"slices": 2, "approver_teams": ["leads"], "launcher_teams": ["developers"]}
        assert "Project update failed" in set_up(api, checkout, **inputs, fails=True).text
        api.git_is_up = True
        set_up(api, checkout, **inputs)
        yield api


@pytest.fixture
def api(first_set_up):
    """A copy of what real runs of playbooks/awx.yml made."""
    api = copy.copy(first_set_up)
    api.held = copy.deepcopy(api.held)
    return api


@pytest.fixture
def image():
    return Image({})


@pytest.fixture
def awx(api, image, tmp_path):
    return Controller(api, write_project(tmp_path / "checkout"), image)


@pytest.fixture
def awx_on_oci(awx, lab):
    """There is no OCI config file: the credential is all that a job has."""
    awx.image.env["OCI_ENDPOINT_URL"] = lab.url
    awx.attach("Groundwork OCI", user=USER, fingerprint=f"{FINGERPRINT} ", key=lab.key_file.read_text())
    return awx


@pytest.fixture
def running_lab(tmp_path):
    whole_lab.up(tmp_path / "lab", ["aws", "kube", "ipa"])
    yield json.loads((tmp_path / "lab/env.json").read_text())
    whole_lab.down(tmp_path / "lab")
