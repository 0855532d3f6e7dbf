"""What an install or an upgrade will do to each object."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ..kube.catalog import Catalog, Read, title
from ..kube.changed_paths import ABSENT, value_at
from ..kube.cluster import Object
from ..kube.labels import release_of
from ..kube.merge import is_known_to_helm, three_way, with_ambiguous_lists, without
from ..kube.volumes import CLAIM, VOLUME, must_be_made_anew
from ..reconcile.parallel import side_by_side
from ..reconcile.values import UNKNOWN
from .around_helm import AroundHelm
from .drift import comparable, edits, fields, with_live_values, with_stored_values
from .dry_runs import Ahead, DryRuns, is_crd
from .hook_plan import HookPlan
from .hooks import is_hook
from .kept import Keeper, without_replicas
from .manifests import Identity, identity
from .records import Record, is_kept_by_an_upgrade, marked
from .render import Job, Render
from .writes import Write

_BY_THE_SERVER = ("managedFields", "resourceVersion", "generation", "creationTimestamp")
READS = 3


class ObjectPlan:
    """`revisions` are those whose objects may be in the cluster, oldest first."""

    def __init__(self, catalog: Catalog, job: Job, render: Render, revisions: Sequence[Record], read: Read) -> None:
        self._catalog = catalog
        self._job = job
        self._spec = spec = job.spec
        self._render = render
        self._revisions = revisions
        self._read = read
        self._stored: dict[Identity, list[Object]] = {}
        # What the chart last said. An unfinished record may hold live values in place of that.
        said: dict[Identity, Object] = {}
        for record in revisions:
            for one in record.objects:
                self._stored.setdefault(key := self._identity(one), []).append(one)
                said[key] = said.get(key, one) if record.is_unfinished else one
        self._keeper = Keeper(catalog, spec.namespace, spec.given["ignore_drift"], [*said.values()], render.objects)
        # Helm compares with the last good revision or, if there is none, with the last.
        *_, base = [None, *revisions, *(one for one in revisions if one.status == "deployed")]
        self._in_base = {self._identity(one): one for one in base.objects} if base else {}
        self.around = AroundHelm(catalog, base)
        self.writes: list[Write] = []
        # What Helm is given: the render, with the live values that are kept.
        self.for_helm = {place: one for place, one in enumerate(render.everything) if not is_hook(one)}
        # As ignore_drift would name each.
        self.kept: list[str] = []
        # The live objects that the render names, and those among them that no record has.
        self.live: list[Object] = []
        self.unrecorded: list[Object] = []
        # What the server would not let an upgrade change, and `replace_storage` makes anew.
        self.outdated: list[Object] = []

    def work_out(self, ahead: Ahead, is_spared: Callable[[Object], bool]) -> DryRuns:
        """`is_spared` says of an object that left the chart whether it is marked as kept before Helm runs."""
        rendered, hooks = dict(self.for_helm), HookPlan(self._job, self._render, self._live)
        lives = dict(zip(rendered, side_by_side(partial(self._live, one) for one in rendered.values()), strict=True))
        self.live = [live for live in lives.values() if live]
        olds = {place: self._stored.get(self._identity(one), []) for place, one in rendered.items()}
        self.unrecorded = [live for n, live in lives.items() if live and not olds[n]]
        if self._spec.given["replace_storage"]:
            self.outdated = _outdated([(rendered[n], live) for n, live in lives.items() if live and olds[n]])
        changing = {n: one for n, one in rendered.items() if not lives[n] or olds[n] != [one]}
        crds = [
            one
            for n, one in changing.items()
            if is_crd(one) and lives[n] and any(old.get("spec") != one["spec"] for old in olds[n])
        ]
        ahead = Ahead(ahead.anything, [*ahead.crds, *crds])
        self._dry_runs = DryRuns(self._catalog, ahead, [*changing.values(), *self._render.hooks])
        objects = side_by_side(partial(self._object, *pair) for pair in lives.items())
        before, after = hooks.writes(self._revisions, self._dry_runs)
        self.for_helm = dict(sorted((self.for_helm | hooks.for_helm).items()))
        self.writes = [*before, *(write for some in objects for write in some), *self._deletions(is_spared), *after]
        return self._dry_runs

    def _identity(self, one: Object) -> Identity:
        group, kind, namespace, name = identity(one, self._spec.namespace)
        # A chart may give a namespace to what has none.
        served = namespace != self._spec.namespace and self._catalog.kind(one["apiVersion"], kind)
        return group, kind, self._spec.namespace if served and not served.namespaced else namespace, name

    def _live(self, one: Object) -> Object | None:
        served = None if one["metadata"]["name"].endswith("*") else self._catalog.served_as(one)
        live = self._read(served, self._spec.namespace) if served else None
        is_going = live and live["metadata"].get("namespace") in self._catalog.cluster.terminating_namespaces
        return None if is_going and not self._revisions else live

    def _placed(self, one: Object) -> Object:
        return marked(self._dry_runs.placed(one, self._spec.namespace), self._spec.key)

    def _object(self, place: int, live: Object | None) -> list[Write]:
        one, stable = self._placed(self._render.everything[place]), self._placed(self._render.stable[place])
        if not live:
            self._dry_runs.create(one)
            return [Write("create", stable, None, stable)]
        if live in self.outdated:
            return [Write("delete", stable, live, None, "to be made anew"), Write("create", stable, None, stable)]
        for _ in range(READS):
            merged = self._merged(place, one, stable, live)
            is_asked = _stated(merged) != _stated(live)
            after = self._dry_runs.update(live, merged) if is_asked else None
            # What a controller wrote since the object was read would look like the run's own write.
            if not after or _version(after) == _version(live):
                break
            live = self._catalog.live(live) or live
        estimated, after = not after, after or self._estimate(one, merged, live)
        if _stated(after) == _stated(live):
            return []
        after = _with_unknowns(after, merged, live, stable)
        is_anew = one["kind"] == "Secret" and UNKNOWN in (after.get("data") or {}).values()
        note = "the chart makes a new value at each upgrade" if is_anew else ""
        return [Write("update", stable, live, after, note, estimated)]

    def _estimate(self, one: Object, merged: Object, live: Object) -> Object:
        """With no dry run, what the chart and others have left alone is taken to stay as the server wrote it."""
        olds = [self._placed(old) for old in self._stored.get(self._identity(one), [])]
        if len(olds) != 1 or _stated(merged) == _stated(live):
            return merged
        if olds == [one] and not edits(one, live, self._spec.given["ignore_drift"]):
            return live
        had = fields(olds[0], live)
        same = {
            path
            for path, field in fields(one, live).items()
            if path in had and had[path].stated == field.stated and not field.is_changed
        }
        return with_live_values(merged, live, same)

    def _merged(self, place: int, one: Object, stable: Object, live: Object) -> Object:
        key, around = self._identity(one), self.around
        stored, in_base = self._stored.get(key, []), self._in_base.get(key)
        paths = self._keeper.paths(one, live, stable)
        new = comparable(with_live_values(one, live, paths))
        if new != comparable(one):
            self.for_helm[place] = with_live_values(self._render.everything[place], live, paths)
            stated = fields(one, live)
            told = [path for path in sorted(paths) if path not in stated or not stated[path].is_blank]
            self.kept += [".".join((title(one), *path)) for path in told]
        olds, base = list(map(self._as_held, stored)), self._as_held(in_base) if in_base else new
        if self._keeper.is_autoscaled(one, live):
            # Helm is to see none on either side, since the autoscaler goes on while the hooks run.
            new, base, self.for_helm[place], *olds = map(without_replicas, (new, base, self.for_helm[place], *olds))
        if not is_known_to_helm(one["apiVersion"]):
            merge = partial(self._as_a_custom_resource, olds, new)
            around.last += [(new, merge)] if merge(live) != live else []
        else:
            merge, rest = partial(_as_a_built_in, olds, new), partial(_without_any, olds=olds, new=new)
            # What a failed revision added may be why it failed, and Helm compares only with the last good one.
            if others := [old for old, each in zip(olds, stored, strict=True) if each is not in_base]:
                around.early.append((new, partial(_without_any, olds=others, new=new)))
            # Helm never takes a key out of a Secret that had it as stringData.
            if (others or any("stringData" in old for old in stored)) and rest(live) != live:
                around.last.append((new, rest))
            # Such a list is written first, and Helm then finds no difference in it.
            if _stated(with_ambiguous_lists(live, merge(live), base)) != _stated(live):
                around.first.append((new, lambda now: with_ambiguous_lists(now, merge(now), base)))
        if in_base and (mended := with_ambiguous_lists(base, new, live)) != self._as_held(in_base):
            around.mended[id(in_base)] = mended
        return merge(live)

    def _as_held(self, one: Object) -> Object:
        return comparable(self._dry_runs.placed(one, self._spec.namespace))

    def _as_a_custom_resource(self, olds: list[Object], new: Object, live: Object) -> Object:
        for old in olds or [{}]:
            live = three_way(old, new, live)
        # Helm patches one only where the manifest changed, so an edit would survive it.
        return with_stored_values(live, new, edits(new, live, self._spec.given["ignore_drift"]))

    def _deletions(self, is_spared: Callable[[Object], bool]) -> list[Write]:
        staying, writes = set(map(self._identity, self._render.objects)), []
        for key, versions in self._stored.items():
            live = None if key in staying else self._live(versions[-1])
            # Helm deletes by name what the last good revision had. What a failed one had, it may never have made.
            if not live or (key not in self._in_base and release_of(live) != self._spec.key):
                continue
            if not is_kept_by_an_upgrade(live) and not is_spared(live):
                stored = self._dry_runs.placed(versions[-1], self._spec.namespace) | {"apiVersion": live["apiVersion"]}
                writes.append(Write("delete", stored, live))
                self.around.left_over += [] if key in self._in_base else [stored]
        return writes


def _as_a_built_in(olds: list[Object], new: Object, live: Object) -> Object:
    return three_way({}, new, _without_any(live, olds, new))


def _without_any(live: Object, olds: Sequence[Object], new: Object) -> Object:
    for old in olds:
        live = without(live, old, new)
    return live


def _version(one: Object) -> str:
    return one["metadata"]["resourceVersion"]


def _stated(one: Object) -> Object:
    metadata = {name: value for name, value in one["metadata"].items() if name not in _BY_THE_SERVER}
    return one | {"metadata": metadata, "status": None}


def _with_unknowns(after: Object, merged: Object, live: Object, stable: Object) -> Object:
    """The next render, or the next dry run, gives other values for these."""
    there = fields(stable, live)
    anew = [
        path
        for path, field in fields(stable, after).items()
        if field.stated == UNKNOWN and field.live != (there[path].live if path in there else ABSENT)
    ]
    after = with_stored_values(after, stable, anew)
    if (after["apiVersion"], after["kind"]) != ("v1", "Service"):
        return after

    def allocated(now: Object, *sources: Object) -> Object:
        names = [name for name in ("clusterIP", "clusterIPs", "healthCheckNodePort", "nodePort") if name in now]
        return now | {name: UNKNOWN for name in names if all(now[name] != one.get(name) for one in sources)}

    specs = [one.get("spec") or {} for one in (merged, live)]
    known = [port for spec in specs for port in spec.get("ports") or []]
    ports = (
        {"ports": [allocated(port, *known) for port in after["spec"]["ports"]]} if after["spec"].get("ports") else {}
    )
    return after | {"spec": allocated(after["spec"], *specs) | ports}


def _outdated(pairs: list[tuple[Object, Object]]) -> list[Object]:
    """Claims come first, since they hold their volumes."""
    outdated = [live for one, live in pairs if must_be_made_anew(live, one)]
    volumes = {one["metadata"]["name"] for one in outdated if one["kind"] == VOLUME}
    bound = [live for _, live in pairs if live["kind"] == CLAIM and value_at(live, ("spec", "volumeName")) in volumes]
    return sorted(outdated + [live for live in bound if live not in outdated], key=lambda one: one["kind"] != CLAIM)
