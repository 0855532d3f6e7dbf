"""Argo CD's own objects: applications, projects and the Secrets that register clusters."""

from __future__ import annotations

from collections.abc import Sequence

from ..kube import labels
from ..kube.catalog import Catalog, annotations_of, title
from ..kube.changed_paths import value_at
from ..kube.claim import Claim
from ..kube.cluster import Object
from ..kube.objects import KubeObject
from ..kube.quotes import without_objects
from ..kube.secrets import decoded
from ..reconcile.differences import Difference
from ..reconcile.model import Actual, Change, Desired, Scope
from ..reconcile.report import describe
from ..reconcile.values import UNKNOWN
from ..waiting import NotYet, Waiter
from .terms import APPLICATION, CASCADE, KINDS, REFRESH, SECRET_TYPE

_WHAT_AND_WHERE = ("spec.source.path", "spec.source.chart", "spec.destination.namespace")
# Another spelling of the same branch needs no new commit.
_WHICH_BRANCH = ("spec.source.repoURL", "spec.source.targetRevision")


class ArgoObject(KubeObject):
    def __init__(self, catalog: Catalog, scope: Scope, desired: Sequence[Object], target_uid: str | None) -> None:
        super().__init__(catalog, scope, desired)
        # Many hosts share Argo CD's cluster, so each object belongs to the cluster that it deploys to.
        self.claim = Claim(catalog.cluster, scope, target_uid)
        self._cluster_is_gone = target_uid == UNKNOWN
        self._namespace = self._cluster.params["namespace"]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        # Argo CD writes these two while it works.
        found = [
            one for one in super().compare(actual, desired) if one.path[0] != "operation" and REFRESH not in one.path
        ]
        if actual.data["kind"] != APPLICATION:
            return found
        revision, head = value_at(actual.data, ("status", "sync", "revision")), self._cluster.params["revision"]
        if self._cluster.params["refresh"]:
            return [*found, Difference(("synced to",), revision, "the new commit")]
        if head and revision != head:
            return [*found, Difference(("synced to",), revision, head, minor=True)]
        trouble = _trouble(actual.data)
        return [*found, Difference(("ready",), trouble, "waited for", minor=True)] if trouble else found

    def validate(self, change: Change) -> list[str]:
        return super().validate(change) + (self._duplicates(change.key) if change.action == "create" else [])

    def loss(self, change: Change) -> str:
        if change.action == "delete" and change.actual and change.actual.data["kind"] == APPLICATION:
            return "would be deleted with all that it deployed"
        live = change.actual.data if change.actual and change.action == "update" else {}
        if not value_at(live, ("spec", "syncPolicy", "automated", "prune")):
            return ""
        guarded = (*_WHAT_AND_WHERE, *(_WHICH_BRANCH if self._cluster.params["refresh"] else ()))
        moved = [one for one in change.differences if one.field in guarded and one.old]
        return f"Argo CD would prune what it deployed before, which may hold data ({describe(moved)})" if moved else ""

    def update(self, actual: Actual, desired: Desired) -> Actual:
        found = super().update(actual, desired)
        if found.data["kind"] != APPLICATION:
            return found
        # Or the awaited status could be the one from before the change.
        self._cluster.patch(self._path(found), {"metadata": {"annotations": {REFRESH: "normal"}}})

        def synced_and_healthy() -> Actual:
            live = self._catalog.live(found.data) or {"metadata": {}}
            if trouble := "Argo CD has not looked at it yet" if REFRESH in annotations_of(live) else _trouble(live):
                raise NotYet(trouble)
            return self._found(live)

        waiter = Waiter(self._timeout, self._cluster.runtime.progress)
        return waiter.until(f"{title(found.data)} to be synced and healthy", synced_and_healthy)

    def rank(self, actual: Actual) -> int:
        # Argo CD needs the registration to clear a cluster, and gives up on a dead one only once that is removed.
        return {APPLICATION: 2, "AppProject": 1, "Secret": 3 if self._cluster_is_gone else 0}[actual.data["kind"]]

    def may_use(self, actual: Actual, other: Actual) -> bool:
        return actual.data["kind"] == APPLICATION != other.data["kind"]

    def prepare_deletion(self, actual: Actual) -> None:
        finalizers = actual.data["metadata"].get("finalizers", [])
        if actual.data["kind"] == APPLICATION and actual.usable and not any(CASCADE in one for one in finalizers):
            self._cluster.patch(self._path(actual), {"metadata": {"finalizers": [*finalizers, CASCADE]}})

    def _secrets_in(self, one: Object) -> set[str]:
        """Not a cluster's name and address, which a plan must show wherever they change."""
        parts = {
            part: {"config": one[part]["config"]} for part in ("data", "stringData") if "config" in one.get(part, {})
        }
        return super()._secrets_in({"kind": one["kind"]} | parts)

    def _path(self, actual: Actual) -> str:
        return str(self._catalog.path(actual.data))

    def _labelled(self) -> list[Object]:
        """Only in Argo CD's namespace, which may be all that the caller can see of that cluster."""
        return [one for kind in KINDS for one in self._listed(*kind, labels.selector(self._scope))]

    def _listed(self, api_version: str, name: str, selector: str) -> list[Object]:
        kind = self._catalog.kind(api_version, name)
        items = self._cluster.items(kind.path(self._namespace), labelSelector=selector) if kind else []
        return [one | {"apiVersion": api_version, "kind": name} for one in items]

    def _duplicates(self, key: str) -> list[str]:
        server = self._desired[key].get("stringData", {}).get("server")
        return [
            f"{title(one)} already registers {server}. Delete it, or don't have the cluster registered here"
            for one in (self._listed("v1", "Secret", f"{SECRET_TYPE}=cluster") if server else [])
            if decoded(one.get("data", {}).get("server", "")).rstrip("/") == server.rstrip("/")
        ]


def _trouble(application: Object) -> str:
    status = application.get("status") or {}
    sync, health = (value_at(status, (part, "status")) or "unknown" for part in ("sync", "health"))
    if (sync, health) == ("Synced", "Healthy"):
        return ""
    operation = status.get("operationState") or {}
    reasons = [f"{one['type']}: {one.get('message')}" for one in status.get("conditions") or []]
    reasons += [operation.get("message", "")] if operation.get("phase") in ("Failed", "Error", "Running") else []
    # Argo CD passes on the API server's words about what it could not apply.
    return "; ".join([f"sync is {sync} and health is {health}", *map(without_objects, reasons)])
