"""Finding a part's objects without listing every kind of the cluster.

One of the objects carries a mark with the kinds that the part has or had. Where no mark is found, every kind is listed.
So a mark may be missing, but must never say too little: all of them are brought up to date before any other write.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterable, Mapping

from ..once import Once
from ..reconcile.model import Scope
from ..reconcile.overrides import Overrides
from . import labels
from .catalog import ApiKind, Catalog, Listing, annotations_of, key_of, kind_of
from .cluster import MERGE, Object
from .conditions import is_object
from .own_namespaces import Search, valid_names

# Annotations, each with names between spaces. Clusters store them.
KINDS = "groundwork-kinds"
# Begun by a login that can't see the whole cluster. Each of these namespaces then has an object with the mark.
NAMESPACES = "groundwork-namespaces"
MARKS = (KINDS, NAMESPACES)
# Nothing acts on a change to their annotations.
_CARRIERS = ("Namespace", "ServiceAccount", "ConfigMap", "Secret", "Role", "ClusterRole")


def _said(objects: Iterable[Object], mark: str) -> set[str]:
    return {name for one in objects for name in annotations_of(one).get(mark, "").split()}


def _namespaces(objects: Iterable[Object]) -> set[str]:
    return valid_names(one["metadata"].get("namespace") for one in objects)


class PartIndex:
    def __init__(self, catalog: Catalog, scope: Scope, desired: Mapping[str, Object]) -> None:
        self._catalog, self._cluster, self._scope, self._desired = catalog, catalog.cluster, scope, desired
        self._own: dict[str, Object] = {}
        self._closed: set[str] = set()
        self._is_partial = False
        self._mark: dict[str, str] = {}
        self._carriers: set[str] = set()
        self._once, self._lock = Once(), threading.Lock()

    def find(self, live: list[Object], conflict: Callable[[Object], str]) -> list[Object]:
        """The metadata of all the objects of this owner and part. `live` are the desired ones that exist."""
        own = [one for one in live if self._is_of_the_part(one) and not conflict(one)]
        kinds, places = _said(own, KINDS), _said(own, NAMESPACES)
        is_trusted = bool(own) and set(map(kind_of, own)) <= kinds
        listing = self._listed(kinds if is_trusted else None, places)
        if is_trusted and any(NAMESPACES in annotations_of(one) for one in own) and not self._is_partial:
            # This login sees more than the one that wrote the mark.
            listing = self._listed(None, places)
        for kind, error in listing.gaps.items():
            self._cluster.notices.add(
                f"{self._scope.part}: {kind} can't be listed, so any that left the list stay for now: {error.reason}"
            )
        found = {key_of(one): one for one in [*listing.objects, *live] if self._is_of_the_part(one)}
        self._own = {key: one for key, one in found.items() if key in self._desired or not conflict(one)}
        self._work_out_the_mark(listing.gaps.keys())
        return list(found.values())

    def annotations(self, key: str) -> dict[str, str]:
        return self._mark if key in self._carriers else {}

    def bring_up_to_date(self) -> None:
        """Also on what is about to go: the run may be killed, and the next list may have that object again."""
        self._once("marks", lambda: self._write(self._marked()))

    def drop(self, key: str) -> None:
        """Stop naming a namespace once the last object in it has gone. The login may then lose its rights there."""
        with self._lock:
            gone = self._own.pop(key, None)
            if gone and NAMESPACES in self._mark and not _namespaces([gone]) <= self._places():
                self._mark = self._mark | {NAMESPACES: " ".join(sorted(self._places()))}
                self._write({key: one for key, one in self._marked().items() if key in self._desired})

    def _is_of_the_part(self, one: Object) -> bool:
        has_labels = labels.owner_labels(self._scope).items() <= labels.labels(one).items()
        return has_labels and annotations_of(one).get(labels.KEY) == key_of(one)

    def _listed(self, names: Collection[str] | None, places: Collection[str]) -> Listing:
        """Those kinds, or all. Of all, what this login may not list is no gap, as it can't have made any."""
        catalog, selector = self._catalog, labels.selector(self._scope)
        kinds, silent = catalog.deletable(names)
        listing = catalog.listed(kinds, labelSelector=selector)
        self._is_partial = bool(listing.forbidden)
        if local := [kind for kind in kinds if kind.namespaced and kind.name in listing.forbidden]:
            is_blind = len(local) == sum(kind.namespaced for kind in kinds)
            self._add_own_namespaces(listing, local, places, is_blind=is_blind)
        gaps = {kind: error for kind, error in listing.gaps.items() if names or error.status != 403}
        return Listing(listing.objects, silent | gaps)

    def _add_own_namespaces(
        self, listing: Listing, kinds: list[ApiKind], places: Collection[str], *, is_blind: bool
    ) -> None:
        denial = listing.gaps[kinds[0].name]
        for kind in kinds:
            del listing.gaps[kind.name]

        def read(namespace: str) -> list[Object] | None:
            here = self._catalog.listed(kinds, namespace, labelSelector=labels.selector(self._scope))
            if len(here.forbidden) == len(kinds):
                return None
            listing.gaps.update(here.gaps)
            return here.objects

        # With `state: absent` nothing is desired, but the objects may still be given.
        given = [one["metadata"] for one in self._cluster.params["objects"] or [] if is_object(one)]
        listed = [*places, *_namespaces(self._desired.values()), *(one.get("namespace") for one in given)]
        search = Search(self._cluster, self._scope, "objects")
        search.run(listed, read, lambda one: _said([one], NAMESPACES))
        if is_blind:
            search.require_a_place(denial)
        listing.objects += search.found
        self._closed = search.closed

    def _marked(self) -> dict[str, Object]:
        return {key: one for key, one in self._own.items() if annotations_of(one).keys() & MARKS}

    def _places(self) -> set[str]:
        return _namespaces([*self._desired.values(), *self._own.values()]) | self._closed

    def _work_out_the_mark(self, unlisted: Iterable[str]) -> None:
        marked = self._marked()
        needed = {KINDS: {*map(kind_of, [*self._desired.values(), *self._own.values()]), *unlisted}}
        if self._is_partial or any(NAMESPACES in annotations_of(one) for one in marked.values()):
            needed[NAMESPACES] = self._places()
        for mark, names in needed.items():
            self._mark[mark] = " ".join(sorted(names | _said(marked.values(), mark)))
        overrides = Overrides(self._scope, self._cluster.params)

        def unfitness(key: str) -> tuple[bool, ...]:
            return key not in marked, overrides.spares(key), self._desired[key]["kind"] not in _CARRIERS

        best: dict[str | None, str] = {}
        for key in sorted(self._desired, key=unfitness):
            best.setdefault(self._desired[key]["metadata"].get("namespace") if NAMESPACES in needed else None, key)
        self._carriers = {*best.values(), *marked}

    def _write(self, objects: Mapping[str, Object]) -> None:
        for one in objects.values():
            if not self._mark.items() <= annotations_of(one).items() and (path := self._catalog.path(one)):
                body = {"metadata": {"annotations": self._mark}}
                self._cluster.call_unless_gone("PATCH", path, body, headers={"Content-Type": MERGE})
