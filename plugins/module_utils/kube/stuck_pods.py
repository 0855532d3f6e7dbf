"""Pods that hold their StatefulSet back.

Its controller replaces no pod while one is not ready, so neither a correction nor a rollback reaches a broken one.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..errors import GroundworkError
from ..waiting import NotYet
from .changed_paths import value_at
from .cluster import Cluster, Object, without_retries
from .drain import is_ready

REVISION = "controller-revision-hash"
SECONDS_BETWEEN_LOOKS = 2


def why_unschedulable(pod: Object) -> str:
    conditions = (pod.get("status") or {}).get("conditions") or []
    return next((one.get("message", "?") for one in conditions if one.get("reason") == "Unschedulable"), "")


def holding_back(cluster: Cluster, objects: Sequence[Object], default_namespace: str) -> list[tuple[Object, Object]]:
    """Each such pod of these objects, after its StatefulSet."""
    found = []
    for one in objects:
        if (one["apiVersion"], one["kind"]) != ("apps/v1", "StatefulSet"):
            continue
        inside = f"namespaces/{one['metadata'].get('namespace') or default_namespace}"
        live = cluster.get(f"/apis/apps/v1/{inside}/statefulsets/{one['metadata']['name']}")
        if live and _rolls_in_order(live):
            outdated = f"{REVISION},{REVISION}!={live['status']['updateRevision']}"
            pods = cluster.items(f"/api/v1/{inside}/pods", labelSelector=outdated)
            found += [(live, pod) for pod in pods if _is_due(live, pod) and not is_ready(pod)]
    return found


class StuckPods:
    """For the time of a wait, deletes those that would never get ready. Their volume claims stay."""

    def __init__(self, cluster: Cluster, objects: Sequence[Object], default_namespace: str) -> None:
        self._cluster, self._objects, self._namespace = cluster, objects, default_namespace
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def during(self, probe: Callable[[], None]) -> Callable[[], None]:
        def clearing() -> None:
            try:
                probe()
            except NotYet:
                self.clear()
                raise

        return clearing

    def clear(self) -> None:
        if time.monotonic() < self._next_look:
            return
        # If the login may not, the wait's failure says what to do.
        with suppress(GroundworkError), without_retries():
            for stateful_set, pod in holding_back(self._cluster, self._objects, self._namespace):
                # One of the revision in use may be recovering its data, and is left for as long as it runs.
                if pod["metadata"]["labels"][REVISION] != stateful_set["status"].get("currentRevision") or _fails(pod):
                    self._delete(pod["metadata"])
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def _delete(self, pod: Object) -> None:
        namespace, name = pod["namespace"], pod["name"]
        # Not its successor, nor one that has got ready since.
        as_seen = {"preconditions": {key: pod[key] for key in ("uid", "resourceVersion")}}
        self._cluster.call_unless_gone("DELETE", f"/api/v1/namespaces/{namespace}/pods/{name}", as_seen)
        self._cluster.runtime.progress(f"deleting the pod {namespace}/{name}: it is outdated and not ready")


def _rolls_in_order(stateful_set: Object) -> bool:
    spec, status = stateful_set["spec"], stateful_set["status"]
    is_seen = status.get("observedGeneration") == stateful_set["metadata"]["generation"] and "updateRevision" in status
    return is_seen and (spec["podManagementPolicy"], spec["updateStrategy"]["type"]) == (
        "OrderedReady",
        "RollingUpdate",
    )


def _is_due(stateful_set: Object, pod: Object) -> bool:
    """Whether the controller would replace it, if it were ready."""
    metadata, spec = pod["metadata"], stateful_set["spec"]
    is_own = any(owner["uid"] == stateful_set["metadata"]["uid"] for owner in metadata.get("ownerReferences", []))
    if not is_own or "deletionTimestamp" in metadata:
        return False
    place = int(metadata["name"].rpartition("-")[2]) - (value_at(spec, ("ordinals", "start")) or 0)
    return place >= (value_at(spec, ("updateStrategy", "rollingUpdate", "partition")) or 0)


def _fails(pod: Object) -> bool:
    """It has no node, or a container that can't start or has died."""
    fields = ("initContainerStatuses", "containerStatuses")
    states = [one.get("state") or {} for field in fields for one in pod["status"].get(field) or []]
    reasons = {state["waiting"].get("reason") for state in states if "waiting" in state}
    has_died = any(value_at(state, ("terminated", "exitCode")) for state in states)
    return bool(why_unschedulable(pod) or has_died or reasons - {"ContainerCreating", "PodInitializing"})
