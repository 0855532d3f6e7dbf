"""playbooks/awx.yml, with the real awx.awx, against the stand-in for AWX's API."""

import json

import pytest

from tests.awx.api import Api
from tests.awx.controller import write_project
from tests.awx.set_up import set_up
from tests.playbooks import OLDEST, ROOT


@pytest.fixture
def checkout(tmp_path):
    return write_project(tmp_path)


@pytest.mark.exhaustive
def test_a_second_run_changes_nothing_and_a_third_attaches_credentials(checkout):
    with Api(checkout) as api:
        set_up(api, checkout, bin_dir=OLDEST)
        assert (set_up(api, checkout).changed, api.writes) == (0, [])

        ids = {name: api.add("credentials", name=name)["id"] for name in ("oci", "git", "registry", "scm")}
        chat = api.add("notification_templates", name="chat")["id"]
        names = {"credentials": ["oci", "git"], "image_credential": "registry", "project_credential": "scm"}
        others = {"slices": "3", "approval_timeout": "60", "inventory_file": "./hosts.yml"}
        set_up(api, checkout, **names, **others, drift_notifications=["chat"])

    templates = {one["name"].split()[1]: one for one in api.all("job_templates")}
    assert {name: one["job_slice_count"] for name, one in templates.items()} == {
        "plan": 1,
        "apply": 3,
        "drift": 3,
        "destroy": 1,
    }
    for name, template in templates.items():
        assert sorted(template["credentials"]) == [ids["oci"], ids["git"]]
        assert template.get("notification_templates_error") == ([chat] if name == "drift" else None)
        assert json.loads(template["extra_vars"])["inventory_dir"] == "/runner/project"
    assert api.one("projects")["credential"] == ids["scm"]
    assert api.one("execution_environments")["credential"] == ids["registry"]
    assert api.one("workflow_approval_templates")["timeout"] == 60


@pytest.mark.exhaustive
def test_missing_inputs_are_named_before_any_request(checkout):
    with Api(checkout) as api:
        text = set_up(api, checkout, project_url=None, image=None, fails=True).text
    assert "missing required arguments: awx_setup_image, awx_setup_project_url" in text
    assert api.writes == []


@pytest.mark.exhaustive
def test_a_missing_awx_collection_gives_its_install_command(checkout):
    with Api(checkout) as api:
        api.env["ANSIBLE_COLLECTIONS_PATH"] = str(ROOT / "collections")
        assert "ansible-galaxy collection install awx.awx" in set_up(api, checkout, fails=True).text
