"""A namespace that groundwork made for releases.

It goes after the last of them, unless something else is left in it.
"""

from __future__ import annotations

from collections.abc import Collection

from ..errors import GroundworkError, some_of
from ..kube import labels
from ..kube.catalog import Catalog, annotations_of, title
from ..kube.cluster import APPLY, HIDDEN_UID, NAMESPACES, Object
from ..kube.removal import occupants, wait_until_gone
from ..reconcile.differences import Difference
from ..reconcile.model import Actual, Change, Desired, Kind, Scope, State
from .inventory import Inventory
from .records import is_kept


class Namespace(Kind):
    label = "namespace"
    service_lost = "the namespace is deleted"
    may_stay_missing = True

    def __init__(self, catalog: Catalog, scope: Scope, used: Collection[str], inventory: Inventory) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._scope = scope
        self._used = used
        self._inventory = inventory
        self._claim = inventory.claim
        self.live = {name: self._found(one) for name, one in catalog.cluster.namespaces.items()}

    def is_managed(self, name: str) -> bool:
        return name in self.live and self._scope.key_of(self.live[name]) is not None

    def find(self, parent: Actual | None) -> list[Actual]:
        def matters(one: Actual) -> bool:
            is_named = one.name in self._used or self._inventory.overrides.naming("forget", one.name)
            return bool(is_named) or one.state is State.DYING or not self._left(one.name)

        hidden = {name for name, one in self._cluster.namespaces.items() if one["metadata"]["uid"] == HIDDEN_UID}
        for name in hidden.intersection(one.namespace for one in self._inventory.latest.values()) - {*self._used}:
            self._cluster.notices.add(
                f"this login may not read the namespace {name}, so the namespace stays even if groundwork created it"
            )
        return [found for name, found in self.live.items() if self.is_managed(name) and matters(found)]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        return self._claim.differences(actual.data)

    def validate(self, change: Change) -> list[str]:
        # One that records no host goes only when it is empty, which harms nobody.
        return self._claim.validate(change, change.actual.data) if change.actual and change.desired else []

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        marks = {
            "labels": labels.owner_labels(self._scope) | self._claim.labels,
            "annotations": {labels.KEY: desired.key} | self._claim.annotations,
        }
        body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": desired.name, **marks}}
        return self._found(self._cluster.patch(f"{NAMESPACES}/{desired.name}", body, APPLY, fieldManager="groundwork"))

    def update(self, actual: Actual, desired: Desired) -> Actual:
        return self._found(self._claim.put_on(f"{NAMESPACES}/{actual.name}", actual.data))

    def delete(self, actual: Actual) -> None:
        # The plan may be minutes old, and a chart's hook may have left something since.
        if actual.usable and (left := self._left(actual.name)):
            raise GroundworkError(f"it now holds {some_of(map(title, left))}. Run again, and it is left as it is")
        path = f"{NAMESPACES}/{actual.name}"
        if actual.usable:
            self._cluster.delete(path)
        wait_until_gone(self._catalog, [path], f"namespace {actual.name}", self._cluster.params["wait_timeout"])

    def disown(self, actual: Actual) -> None:
        labels.disown(self._cluster, f"{NAMESPACES}/{actual.name}", actual.data)

    def _left(self, name: str) -> list[Object]:
        """What would still be in it without the releases that are going."""

        def goes(one: Object) -> bool:
            left_by_a_hook = "helm.sh/hook" in annotations_of(one) and one["kind"] != "PersistentVolumeClaim"
            return (left_by_a_hook or self._inventory.leaves(one)) and not is_kept(one)

        return [one for one in occupants(self._catalog, name) if not goes(one)]

    def _found(self, live: Object) -> Actual:
        name = live["metadata"]["name"]
        # Two hosts may share one. It changes hands only with the last of the other host's releases in it.
        is_taken = self._cluster.params["adopt"] and name in self._used and not self._inventory.keeps_others_in(name)
        return self._claim.screened(labels.as_actual(self, live, name), live, desired=is_taken)
