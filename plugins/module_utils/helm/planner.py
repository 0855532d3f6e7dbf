"""A release's plan: each write that it takes, what stands in their way, and what they would destroy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from ..errors import GroundworkError, some_of
from ..kube.catalog import Catalog, Read, is_built_in, title
from ..kube.cluster import Object
from ..once import Once
from ..reconcile.differences import Difference
from ..reconcile.model import ObjectChange
from ..reconcile.values import has_unknown
from .binary import HelmFailed
from .consequences import Guards, going
from .desired import DesiredReleases, takes_an_upgrade
from .disclosure import Disclosure
from .dry_runs import Ahead, DryRuns, is_crd
from .hooks import due
from .inventory import Inventory
from .masking import Masking
from .object_plan import ObjectPlan
from .options import Spec
from .records import Record, names_of, recent
from .render import Job, NeedsTheServer, Render
from .uninstall import Uninstaller
from .writes import Write

_SCHEMA = "specifications of the schema"


@dataclass
class ReleasePlan:
    writes: list[Write] = field(default_factory=list)
    # The same, fit to be shown.
    objects: list[ObjectChange] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    # Other people's objects that it takes over or replaces.
    taken: list[str] = field(default_factory=list)
    provisional: bool = False
    # The objects and hooks of a new revision, if it gets one that could be rendered.
    rendered: list[Object] | None = None


class Planner:
    def __init__(
        self,
        catalog: Catalog,
        specs: Mapping[str, Spec],
        inventory: Inventory,
        desired: DesiredReleases,
        masking: Masking,
    ) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._specs = specs
        self._inventory = inventory
        self._desired = desired
        self._masking = masking
        self._once = Once()
        self.guards = Guards(catalog, inventory)
        self.uninstaller = Uninstaller(catalog)
        # By key, how each installed release differs.
        self.compared: dict[str, list[Difference]] = {}

    def of(self, key: str) -> ReleasePlan:
        return self._once(key, partial(self._plan, self._specs[key]))

    def of_removal(self, record: Record) -> ReleasePlan:
        key, revisions, writes = record.key, self._inventory.revisions(record.key), self.uninstaller.writes(record)
        plan = ReleasePlan(writes, self.told(None, revisions, [], writes))
        plan.problems += self._inventory.claim.bystanders(self._catalog, key, going(writes))
        plan.notes += filter(None, [self.uninstaller.note(record)])
        self._weigh_take_over(plan, key, [], self.guards.replaced_by_hooks(key, writes, revisions))
        return plan

    def of_objects(
        self, job: Job, render: Render, revisions: Sequence[Record], ahead: Ahead, read: Read
    ) -> tuple[ReleasePlan, ObjectPlan]:
        spec, guards = job.spec, self.guards
        self._masking.seen[spec.key] += render.everything
        objects = ObjectPlan(self._catalog, job, render, revisions, read)
        # A CRD that moved from templates/ to crds/ is marked as kept before Helm runs.
        in_crds = cache(lambda: set(map(title, self._desired.crds.of(spec, job.chart, job.values))))
        dry_runs = objects.work_out(ahead, lambda one: is_crd(one) and title(one) in in_crds())
        writes = objects.writes
        plan = ReleasePlan(writes, self.told(spec, revisions, render.everything + objects.live, writes))
        if not (obstacles := guards.obstacles(spec.key, writes, objects.live)):
            replaced = guards.replaced_by_hooks(spec.key, [*writes, *self._of_a_rollback(spec, revisions)], revisions)
            self._weigh_take_over(plan, spec.key, guards.taken_over(spec.key, objects.unrecorded), replaced)
        plan.problems = obstacles or plan.problems or self._masked(spec, dry_runs)
        if objects.outdated:
            plan.notes.append(f"recreates, with no install hook: {some_of(map(title, objects.outdated))}")
        if objects.kept:
            plan.notes.append(f"keeps the live {some_of(objects.kept)}")
        if dry_runs.excuses:
            plan.notes.append(f"not validated: {some_of(dry_runs.excuses)}")
        return plan, objects

    def told(
        self, spec: Spec | None, revisions: Sequence[Record], objects: list[Object], writes: Sequence[Write]
    ) -> list[ObjectChange]:
        if not writes:
            return []
        values = self._desired.values(spec) if spec else {}

        def render(given: dict[str, Any]) -> list[Object]:
            # A repair needs no chart, and goes on if it can't be had.
            with suppress(GroundworkError):
                return self._desired.renderer.sketch(self._desired.job(spec, revisions), given) if spec else []
            return []

        disclosure = Disclosure(spec, list(revisions), values, objects, self._masking.referred, render)
        return [disclosure.told(write) for write in writes]

    def _plan(self, spec: Spec) -> ReleasePlan:
        differences = self.compared.get(spec.key)
        revisions = [] if differences is None else recent(self._cluster, self._inventory.revisions(spec.key))
        record = revisions[-1] if revisions else None
        is_upgrade = differences is None or takes_an_upgrade(differences)
        has_crds = is_upgrade or spec.key in self._desired.crds_due
        with self._masking.of(spec.key):
            plan = ReleasePlan()
            if is_upgrade and (problem := self._wrong_version(spec, record)):
                return ReleasePlan(problems=[problem])
            crds = self._crd_writes(spec, record) if has_crds else []
            own = [write.manifest for write in crds if is_crd(write.manifest)]
            if is_upgrade:
                plan = self._upgrade(spec, revisions, own)
            elif record and (drifts := self._desired.repairs.drift(spec, record)):
                dry_runs = DryRuns(self._catalog, self._ahead(spec, own), record.objects)
                plan.writes = self._desired.repairs.writes(spec, drifts, dry_runs)
                plan.objects, plan.problems = self.told(spec, revisions, [], plan.writes), self._masked(spec, dry_runs)
            # An outdated CRD hides fields, and so their drift.
            plan.provisional |= not is_upgrade and any(write.before for write in crds)
            plan.writes[:0], plan.objects[:0] = crds, self.told(spec, revisions, [], crds)
            plan.taken += [title(write.manifest) for write in crds if write.note.startswith("takes over")]
        return plan

    def _masked(self, spec: Spec, dry_runs: DryRuns) -> list[str]:
        return sorted(self._masking.text(spec.key, problem) for problem in dry_runs.problems)

    def _crd_writes(self, spec: Spec, record: Record | None) -> list[Write]:
        return self._desired.crds.writes(spec, record, self._desired.chart_crds(spec, record))

    def _wrong_version(self, spec: Spec, record: Record | None) -> str:
        chart = self._desired.chart(spec, record)
        if spec.source.is_local and spec.version and spec.version.removeprefix("v") != chart.version.removeprefix("v"):
            return f"version is {spec.version}, but the local chart is {chart.version}"
        return ""

    def _upgrade(self, spec: Spec, revisions: Sequence[Record], own_crds: list[Object]) -> ReleasePlan:
        job = self._desired.job(spec, revisions)
        asks, is_unknown = job.habits.asks_the_cluster, has_unknown(job.values) or not self._cluster.exists
        details = {"chart": f"{job.chart.name} {job.chart.version}", "content": job.files.digest}
        apis = self._ahead(spec, own_crds).apis if asks else []
        coming = sorted(set(apis) - set(self._catalog.api_versions())) if apis and self._cluster.exists else apis
        try:
            render = self._desired.renderer.for_this_pass(job, coming)
        except HelmFailed as error:
            # Only a cluster's upgrade changes its version, and no release does.
            may_change = self._earlier if "kubeVersion" in str(error) else asks and self._ahead(spec, []).anything
            if _SCHEMA in str(error) or not (may_change or is_unknown or isinstance(error, NeedsTheServer)):
                raise
            why = "it does not render until what it needs is there" if self._cluster.exists else "no cluster yet"
            return ReleasePlan(notes=[f"not validated: {why}"], details=details, provisional=True)
        has_custom = not all(is_built_in(one["apiVersion"]) for one in render.everything)
        ahead = self._ahead(spec, own_crds, with_crds=has_custom)
        plan, _ = self.of_objects(job, render, revisions, ahead, self._desired.listings.live)
        plan.details, plan.rendered = details, render.everything
        # One that is being removed, or that another Helm is at work on, will be different by then.
        last = self._inventory.latest.get(spec.key)
        is_moving = bool(last and (last.is_pending or not revisions))
        if is_moving:
            self._desired.renderer.forget(job)
        depends = (asks or has_custom) and (ahead.anything or bool(own_crds))
        plan.provisional = is_unknown or is_moving or depends or not render.is_exact
        if revisions and (gone := [one for one in revisions[0].objects if not self._catalog.path(one)]):
            named = some_of(f"{title(one)} of {one['apiVersion']}" for one in gone)
            plan.notes.append(f"first repairs its record, as helm mapkubeapis would, since {named} is no longer served")
        return plan

    @property
    def _earlier(self) -> bool:
        """Whether an earlier task has planned something that is not there yet."""
        params, runtime = self._cluster.params, self._cluster.runtime
        return runtime.only_plans(params) and runtime.follows_changes

    def _ahead(self, spec: Spec, own_crds: list[Object], *, with_crds: bool = True) -> Ahead:
        """Without their CRDs, the plans of the releases that it needs are not waited for."""
        needs, crds = list(spec.needs), list(own_crds)
        for need in needs:
            needs += [further for further in self._specs[need].needs if further not in needs]
        changing = [need for need in needs if self._changes(need)]
        for need in sorted(changing, key=lambda key: self._specs[key].level) if with_crds else []:
            # It fails in its own name.
            with suppress(GroundworkError):
                crds += [one.manifest for one in self.of(need).writes if one.after and is_crd(one.manifest)]
        return Ahead(bool(changing) or self._earlier, crds)

    def _changes(self, key: str) -> bool:
        if self._inventory.overrides.spares(key, names_of(key)):
            return False
        if key in self.compared:
            return any(one.path[0] != "labels" for one in self.compared[key])
        return key not in self._inventory.latest or self._inventory.latest[key].status.startswith("uninstall")

    def _of_a_rollback(self, spec: Spec, revisions: Sequence[Record]) -> list[Write]:
        good = [one for one in revisions if one.status == "deployed" and spec.given["rollback_on_failure"]]
        hooks = [hook for record in good for hook in due(record.hooks, "rollback")]
        return [Write("hook", hook, self._catalog.live(hook, spec.namespace)) for hook in hooks]

    def _weigh_take_over(self, plan: ReleasePlan, key: str, taken: list[Object], replaced: list[Object]) -> None:
        plan.problems += self.guards.trespass(key, taken, replaced)
        plan.taken = [title(one) for one in taken + replaced]
        plan.notes += [f"takes over {', '.join(map(title, taken))}"] if taken else []
        plan.notes += [f"a hook replaces {', '.join(map(title, replaced))}"] if replaced else []
