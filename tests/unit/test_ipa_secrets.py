"""The ipa stack's secret inputs are shown nowhere."""

import pytest
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.gather import is_secret
from ansible_collections.groundwork.platform.plugins.plugin_utils.ipa.settings import Identity, Settings

from tests.unit.ipa_inputs import (
    ALTERNATE,
    APPLICATION,
    DOCKER,
    VALUE_INPUTS,
    b64,
    dumped,
    files,
    gather,
    problem,
    wanted_of,
)

SECRETS = {name: "hunter2" for name, field in Settings.model_fields.items() if is_secret(field)} | {
    "harbor_pull_secret_b64": b64(DOCKER),
    "vault_sign_in": {"token": "hunter2"},
    **dict.fromkeys(VALUE_INPUTS[2:], b64("password: hunter2")),
}


def test_what_is_named_like_a_secret_is_one():
    endings = ("password", "token", "secret_key", "ssh_key", "_b64", "sign_in", "external_id")
    assert {name for name in Settings.model_fields if name.endswith(endings)} == SECRETS.keys()


def test_no_secret_is_in_the_settings_the_git_files_or_the_outputs():
    inputs = SECRETS | ALTERNATE | dict.fromkeys(("aws_access_key", "dns_access_key", "vault_username"), "a")
    inputs |= {"repo_username": "a", "applications": {"a": APPLICATION}}
    inputs |= {"assume_role_arn": "arn:aws:iam::123456789012:role/a"}
    checked = gather(**inputs).settings
    shown = [checked, checked.model_dump(), dumped(**inputs), gather(needed=Identity, **inputs).settings.model_dump()]
    shown += [wanted_of(name, **inputs) for name in ("deployment", "results")]
    # Those two files hold what the user gave for them.
    shown += [text for path, text in files(**inputs).items() if not path.endswith("-values.values")]
    assert "hunter2" not in repr(shown)
    assert b64(DOCKER) not in repr(shown)


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_is_in_a_problem(name):
    found = problem(**{name: ["hunter2"]})
    assert found.startswith(f"ipa_{name} = (secret): ")
    assert "hunter2" not in found


@pytest.mark.parametrize("url", ["https://user:hunter2@host.test/a", "https://ghp_hunter2@host.test/a"])
@pytest.mark.parametrize(
    "name",
    [
        "vault_address",
        "git_url",
        "argo_repo_url",
        "argo_more_repos",
        "kubernetes_host",
        "repo",
        "smoketest_repo",
        "vault_secrets_operator_repo",
        "applications",
    ],
)
def test_a_login_in_a_url_is_refused_and_not_shown(name, url):
    found = problem(**{name: {"a": APPLICATION | {"repo": url}} if name == "applications" else url})
    assert found.startswith(name)
    assert "has a password or a token in its URL" in found
    assert "hunter2" not in found


def test_a_login_is_not_quoted_from_a_url_that_is_refused():
    assert "hunter2" not in problem(repo="ftp://me:hunter2@charts.test")
