"""Passwords that are also words of a result."""

import json

from tests.integration.kube.holdings import release, releases

WORDS = ("create", "data", "delete", "apply", "kubernetes", "release", "apps", "store")


def test_a_password_that_is_a_common_word_garbles_nothing_that_the_run_acts_on(project, cluster):
    logins = [release(f"off-{word}", "tiny", enabled=False, username="me", password=word) for word in WORDS]
    kept = release("web", "tiny")
    project.declare(kept, release("store", "store"), *logins)
    project.site()
    assert releases(cluster) == {"web": ("deployed", 1), "store": ("deployed", 1)}
    assert project.outputs()["releases"]["apps/store"]["chart"] == "store"

    project.declare(kept, *logins)
    project.check(allow_delete="releases/apps/store")
    plan = json.loads((project.directory / "artifacts/cluster/plan.json").read_text())
    [change] = plan["stacks"]["helm_releases"]["changes"]
    assert (change["action"], change["kind"], change["key"]) == ("delete", "release", "releases/apps/store")
    assert [one["impact"] for one in change["consequences"]] == ["data", "outage", "outage"]
    assert change["name"] == "apps/store"
    assert "would (secret)" in change["consequences"][0]["text"]
