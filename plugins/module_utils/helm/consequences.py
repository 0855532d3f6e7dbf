"""What installing, upgrading or uninstalling a release would do to data and to other people's objects."""

from __future__ import annotations

from ..kube.catalog import Catalog, title
from ..kube.cluster import Object
from ..kube.removal import data_lost_with, some_of
from .drift import DriftCheck
from .inventory import Inventory
from .records import is_kept, release_of


class Consequences:
    """`rendered` is what the release will consist of, which for an uninstall is nothing."""

    def __init__(self, catalog: Catalog, inventory: Inventory, objects: DriftCheck) -> None:
        self._catalog = catalog
        self._inventory = inventory
        self._live = objects.live

    def trespass(self, key: str, rendered: list[Object]) -> list[str]:
        inventory, namespace = self._inventory, key.partition("/")[0]
        stored = self._stored(key)
        if f"Namespace/{namespace}" in map(title, rendered) and not stored:
            return [f"its chart makes the namespace {namespace}, which Helm needs first. Switch that off in its values"]
        live = [found for one in rendered if (found := self._live(one, namespace))]
        if by_flux := [title(one) for one in live if inventory.run_by_flux(one)]:
            return [f"{some_of(by_flux)} belongs to Flux"]
        touched = live + self._going(key, rendered)
        if taken := [f"{title(one)} of {other}" for one in touched if (other := inventory.other_release(one, key))]:
            return [f"Helm would change or delete objects of another release: {some_of(taken)}"]
        theirs = [title(one) for one in live if release_of(one) != key and _identity(one, namespace) not in stored]
        if theirs and not self._catalog.cluster.params["adopt"]:
            return [f"{some_of(theirs)} exists and is not ours. groundwork_adopt: true takes it over in place"]
        return []

    def loss(self, key: str, rendered: list[Object]) -> str:
        lost = (data_lost_with(self._catalog, one, self._inventory.leaves) for one in self._going(key, rendered))
        return "; ".join(filter(None, lost))

    def _stored(self, key: str) -> dict[tuple[str, str], Object]:
        records = self._inventory.revisions(key)
        return {_identity(one, record.namespace): one for record in records for one in record.objects}

    def _going(self, key: str, rendered: list[Object]) -> list[Object]:
        namespace = key.partition("/")[0]
        staying = {_identity(one, namespace) for one in rendered}
        going = [one for identity, one in self._stored(key).items() if identity not in staying and not is_kept(one)]
        return [found for one in going if (found := self._live(one, namespace))]


def _identity(one: Object, namespace: str) -> tuple[str, str]:
    return title(one), one["metadata"].get("namespace") or namespace
