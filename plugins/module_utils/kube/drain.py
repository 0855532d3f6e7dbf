"""Emptying nodes before they are deleted, within their pods' disruption budgets."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ..errors import GroundworkError, some_of
from ..reconcile.parallel import side_by_side
from ..waiting import NotYet, Waiter
from .cluster import MERGE, Cluster, Object, Refused

NODES = "/api/v1/nodes"
# On a node that groundwork cordoned, so that a later run can tell it from one that somebody else did.
CORDONED = "groundwork-cordoned"


def is_ready(node_or_pod: Object) -> bool:
    conditions = node_or_pod.get("status", {}).get("conditions") or []
    return any((one["type"], one["status"]) == ("Ready", "True") for one in conditions)


def is_cordoned_by_a_run(node: Object) -> bool:
    return CORDONED in (node["metadata"].get("annotations") or {})


def drain(cluster: Cluster, names: Sequence[str], timeout: float) -> None:
    """Cordon these nodes and wait until their pods are evicted and gone. If that fails, they take pods again."""
    try:
        cordon(cluster, names)
        _empty(cluster, _nodes(cluster, names), timeout)
    except GroundworkError:
        with suppress(GroundworkError):
            uncordon(cluster, names)
        raise


def cordon(cluster: Cluster, names: Sequence[str]) -> None:
    for node in _nodes(cluster, names):
        if not node["spec"].get("unschedulable"):
            _patch(cluster, node, mark="true", unschedulable=True)


def uncordon(cluster: Cluster, names: Sequence[str]) -> None:
    """Only those that groundwork cordoned, in this run or an earlier one."""
    for node in _nodes(cluster, names):
        if is_cordoned_by_a_run(node):
            _patch(cluster, node, mark=None, unschedulable=None)


def _nodes(cluster: Cluster, names: Sequence[str]) -> list[Object]:
    return list(filter(None, side_by_side(partial(cluster.get, f"{NODES}/{name}") for name in names)))


def _patch(cluster: Cluster, node: Object, *, mark: str | None, unschedulable: bool | None) -> None:
    body = {"metadata": {"annotations": {CORDONED: mark}}, "spec": {"unschedulable": unschedulable}}
    cluster.call_unless_gone("PATCH", f"{NODES}/{node['metadata']['name']}", body, headers={"Content-Type": MERGE})


def _empty(cluster: Cluster, nodes: list[Object], timeout: float) -> None:
    names = [node["metadata"]["name"] for node in nodes]
    dead = {node["metadata"]["name"] for node in nodes if not is_ready(node)}
    # Taken once: a pod that tolerates the cordon may come back, and would be evicted for ever.
    left = [pod for pod in _pods_on(cluster, names) if _must_leave(pod)]
    if bare := [_name(pod) for pod in left if not _controller(pod)]:
        cluster.runtime.progress(f"evicting {some_of(bare)}, which no controller will start again")

    def emptied() -> None:
        uids = {pod["metadata"]["uid"] for pod in left}
        pods = _pods_on(cluster, sorted({pod["spec"]["nodeName"] for pod in left}))
        # No kubelet will confirm that a pod on a dead node has stopped.
        left[:] = [
            pod
            for pod in pods
            if pod["metadata"]["uid"] in uids and not (_is_leaving(pod) and pod["spec"]["nodeName"] in dead)
        ]
        reasons = side_by_side(partial(_evict, cluster, pod) for pod in left)
        seen = {f"{_name(pod)} ({reason or 'stopping'})": reason for pod, reason in zip(left, reasons, strict=True)}
        if seen:
            # Those that block must not hide among "and N more".
            raise NotYet(some_of([line for line, reason in seen.items() if reason] or seen))

    Waiter(timeout, cluster.runtime.progress).until(f"the pods to leave {some_of(names)}", emptied)


def _pods_on(cluster: Cluster, names: Sequence[str]) -> list[Object]:
    def on(name: str) -> list[Object]:
        return cluster.items("/api/v1/pods", fieldSelector=f"spec.nodeName={name}")

    return [pod for pods in side_by_side(partial(on, name) for name in names) for pod in pods]


def _evict(cluster: Cluster, pod: Object) -> str:
    """What holds the pod, if anything does."""
    metadata = pod["metadata"]
    if _is_leaving(pod):
        return f"held by the finalizer {', '.join(metadata['finalizers'])}" if metadata.get("finalizers") else ""
    eviction = {
        "apiVersion": "policy/v1",
        "kind": "Eviction",
        "metadata": {"name": metadata["name"], "namespace": metadata["namespace"]},
        # A StatefulSet's next pod has the same name.
        "deleteOptions": {"preconditions": {"uid": metadata["uid"]}},
    }
    path = f"/api/v1/namespaces/{metadata['namespace']}/pods/{metadata['name']}/eviction"
    try:
        cluster.call_unless_gone("POST", path, eviction)
    except Refused as error:
        passes = error.status in (409, 429) or error.status >= 500 or "being terminated" in error.reason
        if not passes:
            raise
        return (" ".join(error.causes) or error.reason).rstrip(".")
    return ""


def _must_leave(pod: Object) -> bool:
    is_mirror = "kubernetes.io/config.mirror" in pod["metadata"].get("annotations", {})
    is_finished = pod["status"].get("phase") in ("Succeeded", "Failed")
    return not (is_mirror or is_finished or _controller(pod) == "DaemonSet")


def _controller(pod: Object) -> str:
    return next((one["kind"] for one in pod["metadata"].get("ownerReferences", []) if one.get("controller")), "")


def _is_leaving(pod: Object) -> bool:
    return "deletionTimestamp" in pod["metadata"]


def _name(pod: Object) -> str:
    return f"{pod['metadata']['namespace']}/{pod['metadata']['name']}"
