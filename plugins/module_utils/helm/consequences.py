"""What a release's writes would do to data, pods, ports and other people's objects."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import some_of
from ..kube import impacts
from ..kube.catalog import Catalog, annotations_of, title
from ..kube.changed_paths import value_at
from ..kube.cluster import Object
from ..kube.labels import release_of
from ..kube.removal import data_lost_with
from ..kube.volumes import CLAIM, claims_lost_by_scaling, pods_using
from ..reconcile.model import Consequence
from .crd_marks import ORIGIN
from .hooks import is_hook
from .inventory import Inventory
from .manifests import identity
from .records import Record, is_kept
from .writes import Write


def going(writes: Sequence[Write]) -> list[Object]:
    """The live objects that are deleted. Helm deletes whatever has a hook's name before it makes the hook."""
    return [write.before for write in writes if write.before and write.action in ("delete", "hook")]


def impacts_of(writes: Sequence[Write]) -> list[Consequence]:
    found = []
    for write in writes:
        before, after = write.before, write.after
        if before and write.action in ("update", "delete"):
            found += impacts.lessening(before, after)
        if after:
            found += impacts.exposure(before, after)
        if after and before and value_at(before, impacts.POD_TEMPLATE) != value_at(after, impacts.POD_TEMPLATE):
            found += impacts.restart(after)
    return found


class Guards:
    def __init__(self, catalog: Catalog, inventory: Inventory) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._inventory = inventory

    def loss(self, writes: Sequence[Write]) -> str:
        lost = [data_lost_with(self._catalog, one, self._inventory.leaves) for one in going(writes)]
        updates = [(one.before, one.after) for one in writes if one.action == "update" and one.before and one.after]
        lost += [claims_lost_by_scaling(before, _with_replicas(after)) for before, after in updates]
        return "; ".join(filter(None, dict.fromkeys(lost)))

    def obstacles(self, key: str, writes: Sequence[Write], live: Sequence[Object] = ()) -> list[str]:
        """`live` is all that the release's manifest names, changed or not."""
        inventory, namespace, deleted = self._inventory, key.partition("/")[0], going(writes)
        made = [title(write.manifest) for write in writes if write.action in ("create", "update")]
        if f"Namespace/{namespace}" in made and key not in inventory.latest:
            return [f"its chart makes the namespace {namespace}, which Helm needs first. Switch that off in its values"]
        if by_flux := [title(one) for one in live if inventory.run_by_flux(one)]:
            return [f"{some_of(by_flux)} belongs to Flux"]
        touched = [*live, *deleted]
        if taken := [f"{title(one)} of {other}" for one in touched if (other := inventory.other_release(one, key))]:
            way_out = "Give them other names in one of the two charts"
            return [f"Helm would change or delete objects of another release: {some_of(taken)}. {way_out}"]
        in_use = [
            f"{title(one)} must be recreated, and {some_of(pods)} still uses it. Stop what mounts it first"
            for one in deleted
            if one["kind"] == CLAIM and title(one) in made and (pods := pods_using(self._cluster, one))
        ]
        return in_use + inventory.claim.bystanders(self._catalog, key, deleted)

    def taken_over(self, key: str, unrecorded: Sequence[Object]) -> list[Object]:
        """Of the live objects that no record of this release has, those that are not its own either."""
        namespace = key.partition("/")[0]
        # Its record went with its namespace, in whichever store.
        was_deleted = namespace not in self._cluster.namespaces or namespace in self._cluster.terminating_namespaces

        def is_its_own(live: Object) -> bool:
            if annotations_of(live).get(ORIGIN, "").split()[:1] == [key]:
                return True
            return release_of(live) == key and (key in self._inventory.latest or is_kept(live) or was_deleted)

        return [live for live in unrecorded if not is_its_own(live)]

    def replaced_by_hooks(self, key: str, writes: Sequence[Write], revisions: Sequence[Record]) -> list[Object]:
        """Other people's objects that have a hook's name. Helm marks no hook as a release's, so its records tell."""

        def has(records: Sequence[Record], live: Object) -> bool:
            names = (identity(hook, record.namespace) for record in records for hook in record.hooks)
            return any(identity(live, name[2]) == name for name in names)

        def is_its_own(live: Object) -> bool:
            if not is_hook(live):
                return release_of(live) == key
            others = [record for other, record in self._inventory.latest.items() if other != key]
            near = [one for one in others if live["metadata"].get("namespace") in (None, one.namespace)]
            # One that no record has was left by an earlier install.
            return has(revisions, live) or not has(near, live)

        return [one.before for one in writes if one.action == "hook" and one.before and not is_its_own(one.before)]

    def trespass(self, key: str, taken: Sequence[Object], replaced: Sequence[Object]) -> list[str]:
        if self._cluster.params["adopt"]:
            return []
        problems = []
        if replaced:
            problems.append(
                f"a hook would delete {some_of(map(title, replaced))}, which is not this release's, and make its own."
                " Rename one of the two, or allow it with groundwork_adopt: true"
            )
        if unrecorded := [one for one in taken if release_of(one) == key]:
            what = f"Helm's Secrets hold no record of this release, but it marked {some_of(map(title, unrecorded))}"
        else:
            what = f"{some_of(map(title, taken))} exists and is not managed by groundwork"
        return problems + ([f"{what}. groundwork_adopt: true takes it over in place"] if taken else [])


def _with_replicas(after: Object) -> Object:
    """The server makes it 1 where it is left out."""
    return after | {"spec": {"replicas": 1} | after["spec"]} if after["kind"] == "StatefulSet" else after
