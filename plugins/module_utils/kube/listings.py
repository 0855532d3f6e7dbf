"""Reading many live objects in few requests: one listing for each kind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

from ..once import Once
from ..reconcile.parallel import side_by_side
from .catalog import CRD, ApiKind, Catalog, attempt, kind_of
from .cluster import Object, Refused

OF_HELM = "app.kubernetes.io/managed-by=Helm"


class Listings:
    """The objects are expected to match `selector`, and to be in `namespaces`. Any other costs a request of its own."""

    def __init__(self, catalog: Catalog, selector: str, namespaces: Collection[str]) -> None:
        self._catalog = catalog
        self._selector = selector
        self._only_namespace = next(iter(namespaces)) if len(namespaces) == 1 else None
        self._once = Once()

    def live(self, one: Object, namespace: str) -> Object | None:
        kind, read = self._catalog.kind(one["apiVersion"], one["kind"]), partial(self._catalog.live, one, namespace)
        if kind is None:
            return None
        place = one["metadata"].get("namespace") or namespace
        path = kind.path(place, one["metadata"].get("name"))
        # Others' CRDs may take megabytes.
        if kind.kind == CRD or "list" not in kind.verbs:
            return self._once(path, read) or read()
        listed = None if kind.namespaced and place == self._only_namespace else self._listed(kind, None)
        if listed is None and kind.namespaced:
            listed = self._listed(kind, place)
        return (listed or {}).get(path) or read()

    def _listed(self, kind: ApiKind, namespace: str | None) -> dict[str, Object] | None:
        """None if the login may not, or if somebody else's object of that kind can't be read."""

        def listing() -> dict[str, Object] | None:
            typed = {"apiVersion": kind.api_version, "kind": kind.kind}
            read = partial(self._catalog.cluster.items, kind.path(namespace), labelSelector=self._selector)
            if isinstance(items := attempt(kind.api_version, read), Refused):
                return None
            return {kind.path(one["metadata"].get("namespace"), one["metadata"]["name"]): one | typed for one in items}

        return self._once((kind, namespace), listing)


def read_all(catalog: Catalog, objects: Sequence[Object], selector: str) -> list[Object | None]:
    """As they are now. The only one of its kind is asked for by name."""
    places: dict[str, list[str]] = defaultdict(list)
    for one in objects:
        places[kind_of(one)].append(one["metadata"].get("namespace") or "default")
    readers = {
        kind: Listings(catalog, selector, set(found)) if len(found) > 1 else catalog for kind, found in places.items()
    }
    return side_by_side(partial(readers[kind_of(one)].live, one, "default") for one in objects)
