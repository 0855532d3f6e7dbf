"""What depends on pods, placed by the real scheduler. tests/real/pods runs these same tests on real kubelets."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.kube import drain, objects_part
from ansible_collections.groundwork.platform.plugins.module_utils.kube.cluster import connected
from ansible_collections.groundwork.platform.plugins.module_utils.kube.target import OPTIONS
from ansible_collections.groundwork.platform.plugins.module_utils.operation import Runtime

from tests.integration.kube.holdings import helms_differ, make_namespace, path, releases, uid
from tests.integration.kube.modules import call, install
from tests.integration.kube.workloads import (
    CLAIM,
    MOUNT,
    PROBE,
    container,
    database,
    deployment,
    hook,
    listed,
    one_off,
    pods,
    programs,
    server,
    serving,
)
from tests.waiting import until

WEB = deployment("web", server("web", "app"))


@pytest.fixture(scope="module")
def with_two_nodes(running_cluster, start_node):
    cluster = running_cluster
    cluster.reset()
    with cluster.scheduling(), start_node(cluster, "one"), start_node(cluster, "two"):
        make_namespace(cluster)
        cluster.call("POST", path("persistentvolumeclaims"), {"metadata": {"name": "shared"}, "spec": CLAIM})
        until(lambda: cluster.get(path("persistentvolumeclaims", "shared"))["status"]["phase"] == "Bound")
        yield cluster.snapshot()


@pytest.fixture
def cluster(running_cluster, with_two_nodes):
    running_cluster.reset(with_two_nodes)
    for rows in running_cluster.directory.glob("volumes/*/rows"):
        rows.unlink()
    return running_cluster


def prepare_shared_volume(cluster):
    """From now on, a hook that `reads` succeeds."""
    cluster.call("POST", path("pods"), {"metadata": {"name": "by-hand"}, "spec": one_off("writes")})
    until(lambda: cluster.get(path("pods", "by-hand"))["status"]["phase"] == "Succeeded", 120)


def cordon(cluster, node, is_cordoned=True):
    cluster.call("PATCH", f"{drain.NODES}/{node}", {"spec": {"unschedulable": is_cordoned}})


def ended(reason, code):
    """A real container is caught at any point of its loop."""
    return rf"(?:[\w ]+, )*(?:last )?{reason} with exit code {code}, (?:last [\w ]+, )?\d+ restart"


def test_a_failure_says_why_each_pod_is_not_ready(project, cluster):
    small, vast = {"limits": {"memory": "64Mi"}}, {"requests": {"memory": "9Ti"}}
    first = [container("first", "exits-0"), container("schema", "reads", **MOUNT)]
    failing = [
        deployment("big", server("big", "app", resources=vast)),
        deployment("web", server("app", "oom-killed", resources=small), server("proxy", "exits-3")),
        deployment("api", server("api", "app"), initContainers=first, volumes=[{"name": "data", "emptyDir": {}}]),
        deployment("deaf", server("deaf", "deaf")),
        deployment("hung", server("hung", "deaf", livenessProbe=PROBE)),
        deployment("typo", server("typo", "missing"), replicas=3),
    ]
    unwatched = listed(project, *failing, deployment("fine", server("fine", "app")), wait=False)
    assert not install(cluster, unwatched, inventory_host="cluster").get("failed")

    def have_failed():
        statuses = json.dumps([pod["status"] for pod in cluster.get(path("pods"))["items"]])
        events = cluster.get(path("events"))["items"]
        probes = {(one["involvedObject"]["name"][:4], one["message"].split()[0]) for one in events}
        ends = ("OOMKilled", '"exitCode": 3', '"exitCode": 1,', "Unschedulable")
        return (
            all(end in statuses for end in ends)
            and statuses.count("failed to resolve") == 3
            and probes >= {("deaf", "Readiness"), ("hung", "Liveness")}
            and programs(cluster, "fine")
        )

    until(have_failed, 180)
    project.declare(unwatched | {"timeout": 1, "ready": [{"workloads": "*"}]})
    by_our_wait = project.site(fails=True).text
    project.declare(unwatched | {"timeout": 3, "wait": True, "values": {"any": "change"}})
    by_helms_wait = project.site(fails=True).text
    for message in (by_our_wait, by_helms_wait):
        for pattern in (
            r"apps/big-\S+ is not ready: Pending, Unschedulable: 0/2 nodes are available: 2 Insufficient memory",
            f"container app: {ended('OOMKilled', 137)}",
            f"container proxy: {ended('Error', 3)}",
            f"init container schema: {ended('Error', 1)}",
            r"event on Pod/deaf-\S+: Unhealthy: Readiness probe failed: .{0,120}connection refused",
            r"event on Pod/hung-\S+: Unhealthy: Liveness probe failed",
            r"container typo: \w*ImagePull\w* \([^)]*failed to resolve reference .{1,2}localhost/missing",
        ):
            assert re.search(pattern, message), f"{pattern}\n{message}"
        assert [name for name in ("fine", "first", "api") if f"container {name}:" in message] == []

    plain = failing[1] | {"metadata": {"name": "web", "namespace": "default"}}
    assert not call(objects_part, cluster, objects=[plain], wait_for_workloads=False).get("failed")
    until(lambda: "OOMKilled" in str(cluster.get(path("pods", namespace="default"))), 120)
    assert "OOMKilled with exit code 137" in call(objects_part, cluster, objects=[plain], wait_timeout=1)["msg"]


@helms_differ
@pytest.mark.usefixtures("either_helm")
def test_an_install_hook_that_failed_runs_again(project, cluster):
    # So long that its pod's name is cut short.
    name = "m" * 62
    project.declare(listed(project, WEB, hook(name, "pre-install", "reads")))
    assert "container main: Error with exit code 1, 0 restarts" in project.site(fails=True).text
    first = uid(cluster, path("jobs", name))
    project.site(fails=True)
    assert uid(cluster, path("jobs", name)) != first
    assert (releases(cluster)["db"][0], cluster.get(path("deployments", "web"))) == ("failed", None)

    prepare_shared_volume(cluster)
    project.site()
    assert cluster.get(path("jobs", name))["status"]["succeeded"] == 1
    assert (releases(cluster)["db"][0], programs(cluster, "web")) == ("deployed", ["app"])


def test_a_failed_upgrade_hook_is_rolled_back_and_a_failed_post_delete_hook_is_not_skipped(project, cluster):
    hooks = hook("check", "post-upgrade", "exits-5"), hook("sweep", "post-delete", "reads")
    assert not install(cluster, listed(project, WEB, *hooks), inventory_host="cluster").get("failed")
    project.declare(listed(project, deployment("web", container("web", "deaf")), *hooks, rollback_on_failure=True))
    message = project.site(fails=True).text
    assert "container main: Error with exit code 5" in message
    assert "it was rolled back to revision 1" in message
    until(lambda: programs(cluster, "web") == ["app"], 120)

    for _ in range(2):
        message = project.destroy(fails=True).text
        assert "its post-delete hook Job/sweep failed" in message
    until(lambda: not pods(cluster, "web"), 120)
    prepare_shared_volume(cluster)
    project.destroy()
    assert (cluster.get(path("jobs", "sweep"))["status"]["succeeded"], releases(cluster)) == (1, {})


def test_a_post_delete_hook_that_always_fails_stops_no_corrected_install_and_has_a_way_out(project, cluster):
    sweep = hook("sweep", "post-delete", "exits-2")
    mistaken = listed(project, sweep, hook("schema", "pre-install", "exits-2"), rollback_on_failure=True)
    assert "undoing it failed too: its post-delete hook Job/sweep failed" in install(cluster, mistaken)["msg"]
    assert not install(cluster, listed(project, sweep)).get("msg")
    assert releases(cluster) == {"db": ("deployed", 1)}

    command = install(cluster)["msg"].rpartition("run: ")[2].split()
    subprocess.run([*command, "--kubeconfig", cluster.kubeconfig], env=project.env, check=True)
    assert (install(cluster).get("msg"), releases(cluster)) == (None, {})


def test_a_stateful_set_gets_past_a_broken_pod_by_a_correction_and_by_a_rollback(project, cluster):
    assert install(cluster, listed(project, database("app", "missing"), timeout=2), inventory_host="cluster")["failed"]
    until(lambda: pods(cluster, "db"))
    project.declare(listed(project, database("app", "writes")))
    assert "deleting the pod apps/db-0" in project.site().text
    claim = uid(cluster, path("persistentvolumeclaims", "data-db-0"))

    # Its timeout is also the rollback's.
    project.declare(listed(project, database("deaf", "exits-0"), rollback_on_failure=True, timeout=25))
    message = project.site(fails=True).text
    assert "pod apps/db-0 is not ready" in message
    assert "it was rolled back to revision 2" in message
    assert (programs(cluster, "db"), uid(cluster, path("persistentvolumeclaims", "data-db-0"))) == (["app"], claim)


def test_a_stateful_sets_data_is_read_after_an_upgrade_on_another_node(project, cluster):
    assert not install(cluster, listed(project, database("app", "writes")), inventory_host="cluster").get("failed")
    [(node, _)] = serving(cluster, "db")
    cordon(cluster, node)
    project.declare(listed(project, database("app", "reads")))
    assert "deleting the pod" not in project.site().text
    [pod] = pods(cluster, "db")
    assert pod["spec"]["nodeName"] != node
    [reader] = pod["status"]["initContainerStatuses"]
    assert ("reads" in pod["spec"]["initContainers"][0]["image"], reader["ready"]) == (True, True)


def test_a_stateful_set_that_is_a_plain_object_loses_only_a_pod_that_cannot_start(cluster):
    def apply(namespace, program, first, seconds):
        one = database(program, first) | {"metadata": {"name": "db", "namespace": namespace}}
        return call(objects_part, cluster, objects=[one], part=namespace, wait_timeout=seconds).get("msg", "")

    def runs(pod):
        return pod and "running" in str(pod["status"].get("containerStatuses"))

    assert apply("apps", "app", "exits-4", 1)
    assert apply("default", "deaf", "exits-0", 1)
    assert apply("apps", "app", "exits-0", 120) == ""

    pod = path("pods", "db-0", "default")
    until(lambda: runs(cluster.get(pod)), 120)
    running = uid(cluster, pod)
    assert "kubectl delete pod db-0 --namespace default" in apply("default", "app", "exits-0", 5)
    assert uid(cluster, pod) == running


def test_a_drain_keeps_to_a_releases_budget_and_runs_during_and_after_it_write_nothing(project, cluster):
    spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}
    budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "web"}, "spec": spec}
    cordon(cluster, "two")
    project.declare(listed(project, deployment("web", server("web", "app"), replicas=2), budget))
    project.site()
    assert serving(cluster, "web") == [("one", "app")] * 2

    def is_drained():
        assert serving(cluster, "web"), "the budget's one pod"
        return draining.done()

    said, params = [], dict.fromkeys(OPTIONS) | {"kubeconfig": str(cluster.kubeconfig), "phase": "prune"}
    with connected(params, Runtime(progress=said.append)) as target, ThreadPoolExecutor() as thread:
        draining = thread.submit(drain.drain, target, ["one"], 180)
        # The evicted pod's successor has nowhere to go.
        until(lambda: "The disruption budget web needs 1 healthy pods" in str(said), 120)
        until(lambda: len(serving(cluster, "web")) == 1)
        run = project.site()
        assert (run.changed, [one.path for one in cluster.writes() if "/eviction" not in one.path]) == (0, [])
        assert (serving(cluster, "web"), draining.done()) == ([("one", "app")], False)
        cordon(cluster, "two", False)
        until(is_drained, 180)
        draining.result()
    assert [pod for pod in pods(cluster, "web") if pod["spec"].get("nodeName") == "one"] == []
    until(lambda: serving(cluster, "web") == [("two", "app")] * 2, 120)
    project.assert_settled()
