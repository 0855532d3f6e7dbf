"""The built folder's objects, which groundwork and the controller both apply."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import GroundworkError
from ..kube.catalog import CRD, Catalog, is_built_in
from ..kube.changed_paths import Path, value_at
from ..kube.cluster import APPLY, Object
from ..kube.labels import labels
from ..kube.objects import key_of
from ..kube.secrets import contents
from ..reconcile.differences import Difference
from ..reconcile.model import Actual, Change, Desired, Scope
from ..reconcile.parallel import side_by_side
from .removal import Component
from .sync_file import is_sync_object
from .terms import APPLIER, PART_OF, ROOT, SOURCE

# The name under which `flux bootstrap` applies, so that either can go on from the other.
MANAGER = "flux"
# What only the controller can fill in: encrypted values, as Git and as `flux build` show them, and variables.
_OPEN = ("ENC[", "**SOPS**", "${")


def is_flux(one: Object, namespace: str) -> bool:
    return labels(one).get(PART_OF) == "flux" or any(is_sync_object(one, kind, namespace) for kind in (SOURCE, ROOT))


def may_apply(objects: list[Object], catalog: Catalog, namespace: str) -> list[Object]:
    """Flux's own, and of what people added, whatever the controllers could need in order to start."""

    def is_plain(one: Object) -> bool:
        if not is_built_in(one["apiVersion"]) or any(
            sign in text for text in (json.dumps(one), *contents(one)) for sign in _OPEN
        ):
            return False
        kind, inside = catalog.kind(one["apiVersion"], one["kind"]), one["metadata"].get("namespace")
        return inside == (namespace if kind.namespaced else None) if kind else not catalog.cluster.exists

    return [one for one in objects if is_flux(one, namespace) or is_plain(one)]


class Applied(Component):
    notes_unvalidated = False

    def __init__(self, catalog: Catalog, scope: Scope, desired: Sequence[Object], *, afresh: bool) -> None:
        super().__init__(catalog, scope, desired)
        params = self._cluster.params
        self._namespace, self._afresh, self._manager = params["namespace"], afresh, MANAGER
        self._planned = {entry["key"] for entry in params["planned"] or []}
        self._substitutes = any(value_at(one, ("spec", "postBuild")) for one in desired)
        # As far as the plan has come. Any that the controller has made since the plan count too.
        self.has_changes = any(key.startswith(scope.full_key("")) for key in self._planned)
        self._written: set[str] = set()
        self._dry_runs: dict[str, Object] = {}

    def find(self, parent: Actual | None) -> list[Actual]:
        desired = [one for one in self._desired.values() if not (self._afresh and self._is_uninstalled(one))]
        found = [self._found(one) for one in side_by_side(partial(self._catalog.live, one) for one in desired) if one]
        dying = [one.data["spec"]["names"]["kind"] for one in found if one.data["kind"] == CRD and not one.usable]
        self.has_changes |= sum(one.usable for one in found) < len(self._desired)
        return [one for one in found if one.data["kind"] not in dying]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        # What people added is the controller's to keep up.
        if desired.key in self._written or not is_flux(self._desired[desired.key], self._namespace):
            return []
        try:
            found = super().compare(actual, desired)
        except GroundworkError as error:
            hint = ". Run `flux migrate` first" if "storedVersions" in str(error) else ""
            raise GroundworkError(f"{error}{hint}") from None
        # The controller can't remove a field while groundwork holds it too, and no dry run shows that.
        # An object with an unknown value has had no dry run.
        released = _held(actual.data) - _held(self._dry_runs.get(desired.key, actual.data))
        found = found or [Difference(path, "set", None) for path in sorted(released)]
        found = [one for one in found if not (self._substitutes and "${" in str(one.new))]
        self.has_changes |= bool(found)
        # The controller is at work on the same commit, so what is left to do may read otherwise than in the plan.
        return [replace(one, minor=self._scope.full_key(desired.key) in self._planned) for one in found]

    def validate(self, change: Change) -> list[str]:
        if self._afresh or self._scope.full_key(change.key) in self._planned:
            return []
        return super().validate(change)

    def apply_again(self, one: Object) -> None:
        self._write(key_of(one), None)

    def _is_uninstalled(self, one: Object) -> bool:
        return is_flux(one, self._namespace) and one["kind"] != "Namespace"

    def _body(self, key: str, live: Object | None) -> Object:
        self._secrets |= self._secrets_in(self._desired[key])
        return self._desired[key]

    def _write(self, key: str, live: Object | None) -> Actual:
        self._written.add(key)
        return super()._write(key, live)

    def _apply(self, body: Object, **query: str) -> Object:
        if not (path := self._catalog.path(body)):
            raise GroundworkError(f"the cluster does not serve {body['kind']} of {body['apiVersion']}")
        # What people added is made in the controller's name, or it could never remove a field of it.
        manager = MANAGER if is_flux(body, self._namespace) else APPLIER
        after = self._cluster.patch(path, body, APPLY, fieldManager=manager, force="true", **query)
        self._dry_runs[key_of(body)] = after
        return after


def _held(one: Object) -> set[Path]:
    entries = one["metadata"].get("managedFields") or []
    managed = [entry for entry in entries if (entry["manager"], entry["operation"]) == (MANAGER, "Apply")]
    return {path for entry in managed for path in _paths(entry.get("fieldsV1") or {}, ())}


def _paths(fields: dict[str, Any], above: Path) -> Iterator[Path]:
    for name, inner in fields.items():
        if name != ".":
            yield from _paths(inner, (*above, name[2:])) if inner else [(*above, name[2:])]
