"""Releases that fail, hang or won't go, with each Helm."""

import subprocess

import pytest

from lab.kube import CHARTS
from tests.integration.kube.holdings import WIDGETS, helms_differ, make_namespace, path, release, releases, uid, widget
from tests.waiting import until

pytestmark = pytest.mark.usefixtures("either_helm")
BROKEN = {"values": {"image": "example/broken:1"}, "timeout": "10s"}


def test_a_failure_skips_what_needs_it_lets_the_others_finish_and_says_why(project, cluster):
    project.declare(
        release("first", "app", **BROKEN),
        release("second", "app", **BROKEN),
        release("after", "tiny", needs=["first"]),
        release("apart", "tiny"),
    )
    process = project.start("site.yml")
    # Side by side: both are being installed at one moment.
    until(lambda: [releases(cluster).get(name) for name in ("first", "second")] == [("pending-install", 1)] * 2)
    message = " ".join(process.communicate()[0].split())
    assert process.returncode != 0
    assert "could not create releases/apps/first:" in message
    assert "context deadline exceeded" in message
    assert "is not ready: Pending; container app: ImagePullBackOff" in message
    assert "example/broken:1" in message
    assert "skipped, because they must follow what failed: releases/apps/after" in message
    assert releases(cluster) == {"first": ("failed", 1), "second": ("failed", 1), "apart": ("deployed", 1)}


@pytest.mark.day_two(19)
def test_a_failed_release_is_tried_again_with_the_same_input(project, cluster):
    make_namespace(cluster)
    quota = {"metadata": {"name": "none"}, "spec": {"hard": {"count/replicasets.apps": "0"}}}
    cluster.call("POST", path("resourcequotas"), quota)
    until(lambda: cluster.get(path("resourcequotas", "none"))["status"])
    project.declare(release("web", "app", timeout=5))
    assert "exceeded quota: none" in project.site(fails=True).text

    cluster.call("DELETE", path("resourcequotas", "none"))
    until(lambda: cluster.get(path("deployments", "web"))["status"].get("readyReplicas"))
    run = project.site()
    assert "status: failed -> deployed" in run.output
    assert (run.changed, releases(cluster)) == (1, {"web": ("deployed", 2)})
    project.assert_settled()


@helms_differ
@pytest.mark.exhaustive
def test_a_failure_is_rolled_back_on_request_and_still_explained(project, cluster):
    project.declare(release("web", "app"))
    project.site()
    project.declare(*(release(name, "app", rollback_on_failure=True, **BROKEN) for name in ("web", "new")))
    message = project.site(fails=True).text
    assert "pod apps/web-" in message
    assert "it was rolled back to revision 1" in message
    assert "it was uninstalled again" in message
    assert releases(cluster) == {"web": ("deployed", 3)}
    project.declare(release("web", "app"))
    project.site()
    assert releases(cluster) == {"web": ("deployed", 3)}


@pytest.mark.day_two(18)
@pytest.mark.exhaustive
def test_a_stale_pending_upgrade_is_waited_out_and_recovered_with_its_data(project, cluster):
    project.declare(release("db", "store", timeout=15))
    project.site()
    claim = uid(cluster, path("persistentvolumeclaims", "db-data"))
    upgrade = project.helm_command(
        "upgrade", "db", CHARTS / "store", "-n", "apps", "--wait", "--set", "image=example/broken:1"
    )
    with subprocess.Popen(upgrade, env=project.env, stderr=subprocess.DEVNULL) as helm:
        until(lambda: "broken" in str(cluster.get(path("deployments", "db"))))
        helm.kill()
    assert releases(cluster) == {"db": ("pending-upgrade", 2)}

    run = project.site()
    assert "waiting for another Helm to finish with apps/db: pending-upgrade" in run.output
    assert "recovered apps/db from a stale pending-upgrade, without uninstalling" in run.output
    assert releases(cluster) == {"db": ("deployed", 3)}
    assert uid(cluster, path("persistentvolumeclaims", "db-data")) == claim
    assert "broken" not in str(cluster.get(path("deployments", "db"))["spec"])
    project.assert_settled()


def test_a_killed_playbook_ends_its_helm_and_the_next_run_finishes(project, cluster):
    project.declare(release("web", "app", **BROKEN | {"timeout": 120}))
    process = project.start("site.yml")
    until(lambda: cluster.get(path("deployments", "web")))
    process.kill()
    process.wait()
    process.stdout.close()
    until(lambda: releases(cluster) == {"web": ("failed", 1)})
    assert list((project.directory / ".ansible/tmp").rglob("kubeconfig")) == []
    project.declare(release("web", "app"))
    project.site()
    assert releases(cluster) == {"web": ("deployed", 2)}


@pytest.mark.parametrize("ours", [True, False], ids=["of a release", "made by hand"])
@pytest.mark.day_two(17)
def test_a_finalizer_that_nothing_clears_is_named_and_its_controller_stays(project, cluster, ours):
    finalizers = ["lab.example.org/never"]
    stuck = release("stuck", "widget", needs=["operator"], values={"finalizers": finalizers}, enabled=ours)
    project.declare(release("operator", "operator", namespace="default"), stuck)
    make_namespace(cluster)
    project.site()
    if not ours:
        cluster.call("POST", WIDGETS, widget("stuck", finalizers=finalizers))

    assert (
        "Widget/stuck (held by the finalizer lab.example.org/never)" in project.destroy(fails=True, wait_timeout=2).text
    )
    assert cluster.get(path("deployments", "operator", "default"))
    assert releases(cluster)["operator"] == ("deployed", 1)

    project.destroy(wait_timeout=2, strip_finalizers="true")
    assert releases(cluster) == {}
    assert cluster.get(path("deployments", "operator", "default")) is None


def test_every_bad_chart_is_named_at_once_and_what_was_installed_stays(project, cluster, charts):
    web = release("web", "app")
    project.declare(web, release("dropped", "tiny"))
    project.site()
    remote = {"chart": "app", "repository": charts.open_url}
    wrong = {"username": charts.username, "password": "a-wrong-password"}
    project.declare(
        web | {"values": {"replicas": "many"}},
        release("fine", "tiny"),
        release("fresh", "app", values={"replicas": -1}),
        release("nameless", "app") | remote | {"chart": "absent"},
        release("future", "app") | remote | {"version": "9.0.0"},
        release("locked", "app") | remote | {"repository": charts.url} | wrong,
        release("registry", "app", ca_file=str(charts.ca_file)) | remote | {"repository": charts.oci_url} | wrong,
    )
    lines = project.refused().partition("is refused")[2].partition("Origin")[0].split("- releases/apps/")[1:]
    problems = dict(line.split(": ", 1) for line in lines)
    expected = {
        "web": "replicas",
        "fresh": "replicas",
        "nameless": "can't get the chart absent",
        "future": "can't get the chart app 9.0.0",
        "locked": "401",
        "registry": "401",
    }
    assert problems.keys() == expected.keys()
    assert [name for name, words in expected.items() if words not in problems[name]] == []
    assert releases(cluster) == {"web": ("deployed", 1), "dropped": ("deployed", 1)}
