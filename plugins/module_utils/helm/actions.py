"""Carrying out a release's plan: its CRDs, then an install, an upgrade or a repair, and going back after a failure."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from ..errors import GroundworkError, bulleted, some_of
from ..kube.catalog import Catalog, is_built_in, title
from ..kube.cluster import Object
from ..kube.secrets import require_known
from ..kube.stuck_pods import StuckPods
from ..reconcile.entries import Entry
from ..reconcile.model import ObjectChange
from ..reconcile.vet import objects_beyond
from .around_helm import AroundHelm, stating
from .binary import HelmFailed, HelmInterrupted
from .desired import DesiredReleases
from .diagnosis import diagnose, pods_ready
from .drift import with_live_values
from .dry_runs import Ahead, DryRuns
from .hooks import due
from .kept import Keeper
from .manifests import identity, write_chart
from .masking import Masking
from .object_plan import ObjectPlan
from .options import Spec
from .planner import Planner, ReleasePlan
from .records import UNFINISHED, Record, added_since, history, latest_of, recent
from .render import Job, Render
from .writes import Write

_NAME_IS_TAKEN = re.compile("cannot re-?use a name that is still in use")


class Actions:
    """`entry` is the release's change in the plan. Nothing beyond it is written."""

    def __init__(self, catalog: Catalog, desired: DesiredReleases, planner: Planner, masking: Masking) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._desired = desired
        self._helm = desired.helm
        self._planner = planner
        self._uninstaller = planner.uninstaller
        self._masking = masking
        # The releases for which something may have been written.
        self.begun: set[str] = set()
        # By release, the UIDs of the objects that its first try found. Timestamps count only whole seconds.
        self._found_first: dict[str, set[str]] = {}

    def apply_crds(self, spec: Spec, record: Record | None, crds: list[Object], entry: Entry) -> None:
        if writes := self._desired.crds.writes(spec, record, crds):
            self._check_against_plan(entry, spec, [], writes)
            self.begun.add(spec.key)
            self._desired.crds.apply(spec, writes)

    def repair(self, spec: Spec, record: Record, entry: Entry) -> None:
        repairs, dry_runs = self._desired.repairs, DryRuns(self._catalog, Ahead(anything=True), record.objects)
        drifts = repairs.drift(spec, record)
        self._check_against_plan(entry, spec, [record], repairs.writes(spec, drifts, dry_runs))
        self.begun.add(spec.key)
        repairs.repair(spec, drifts, dry_runs)

    def upgrade(self, spec: Spec, labels: dict[str, str], entry: Entry) -> Record:
        """Or install. Returns the new revision."""
        before = history(self._cluster, spec.key)
        tries = iter([before])

        def attempt() -> Record:
            # After an interruption, what is left to do is worked out again.
            if (records := next(tries, None)) is not None:
                return self._upgrade_once(spec, records, labels, entry)
            return self._upgrade_once(spec, history(self._cluster, spec.key), labels, entry | {"provisional": True})

        try:
            return self._helm.persisting(attempt)
        except HelmFailed as error:
            after = history(self._cluster, spec.key)
            if not after or (before and after[-1].revision == before[-1].revision):
                raise
            # Before any rollback, which takes the pods and so the evidence away.
            lines = diagnose(self._cluster, after[-1])
            if spec.given["rollback_on_failure"]:
                lines.append(self._undo(spec, before, after))
            raise HelmFailed(bulleted(str(error), lines)) from None

    def _upgrade_once(self, spec: Spec, before: list[Record], labels: dict[str, str], entry: Entry) -> Record:
        revisions = recent(self._cluster, before)
        self._mend_apis(revisions)
        job, renderer = self._desired.job(spec, revisions), self._desired.renderer
        require_known(job.values)
        render = planned = renderer.for_this_pass(job)
        if entry["provisional"] and planned.was_planned and job.habits.asks_the_cluster:
            render = renderer.afresh(job)
        self._masking.seen[spec.key] += render.everything
        # Helm itself refuses to install over other people's objects, unless they are hooks.
        hooks = due(render.hooks, "install")
        is_plain = not (revisions or hooks or entry["provisional"] or self._cluster.params["adopt"])
        is_as_planned = all(one["action"] == "create" for one in entry["objects"]) and render.was_planned
        if is_plain and is_as_planned:
            self.begun.add(spec.key)
            return self._run_helm(job, render, render.everything, before, labels, AroundHelm(self._catalog, None))
        plan, objects = self._vetted(job, render, revisions, entry)
        if entry["provisional"] and planned.was_planned and render.could_give(planned.everything):
            # It is as foreseen after all. Only what a new CRD makes of a custom resource was not.
            _require_planned([one for one in plan.objects if is_built_in(one.api_version)], entry)
        elif not entry["provisional"]:
            _require_planned(plan.objects, entry)
        if spec.key not in self.begun:
            self._found_first[spec.key] = {one.before["metadata"]["uid"] for one in plan.writes if one.before}
        self.begun.add(spec.key)
        self._uninstaller.make_room(objects.outdated, spec)
        given, around = list(objects.for_helm.values()), objects.around
        if around.follows_helm or given != render.everything or any(one.is_unfinished for one in before[-1:]):
            labels = labels | {UNFINISHED: str(revisions[0].revision if revisions else 1)}
        with around.helm():
            return self._run_helm(job, render, given, before, labels, around)

    def _vetted(
        self, job: Job, render: Render, revisions: Sequence[Record], entry: Entry
    ) -> tuple[ReleasePlan, ObjectPlan]:
        """Only now is all that it needs there, so only now is it sure what the chart renders."""
        plan, objects = self._planner.of_objects(job, render, revisions, Ahead(), self._catalog.live)
        problems, key = plan.problems, entry["key"]
        if key not in self._cluster.params["allow_delete"] and (lost := self._planner.guards.loss(plan.writes)):
            problems.append(f"the upgrade would delete {lost}. To allow that, list {key} in groundwork_allow_delete")
        if not problems and plan.taken and not entry["takes_over"]:
            problems.append(
                f"it would take over {some_of(plan.taken)}, which the plan did not show. Run again to make a new plan"
            )
        if problems:
            raise GroundworkError("; ".join(problems))
        return plan, objects

    def _check_against_plan(self, entry: Entry, spec: Spec, revisions: list[Record], writes: list[Write]) -> None:
        if not entry["provisional"]:
            _require_planned(self._planner.told(spec, revisions, [], writes), entry)

    def _run_helm(
        self,
        job: Job,
        render: Render,
        objects: list[Object],
        before: list[Record],
        labels: dict[str, str],
        around: AroundHelm,
    ) -> Record:
        spec, given = job.spec, job.spec.given
        texts = map(render.manifest.text_of, objects)
        chart = write_chart(self._cluster.folder, job.files, job.chart.version, texts, render.notes)
        switches = {self._helm.wait_flag: given["wait"], "--wait-for-jobs": given["wait_for_jobs"]}
        switches["--take-ownership"] = self._cluster.params["adopt"]
        flags = [*(flag for flag, on in switches.items() if on), *self._helm.apply_flags]
        flags += [self._helm.values_file(job.values), "--labels=" + ",".join(map("=".join, labels.items()))]
        flags += ["--disable-openapi-validation"]
        flags += ["--install", "--reset-values", f"--history-max={given['max_history']}"] if before else []
        try:
            self._write("upgrade" if before else "install", spec, objects, chart, *flags)
        except HelmFailed as error:
            if _NAME_IS_TAKEN.search(str(error)):
                # So it is not this run's to undo.
                raise GroundworkError("somebody else has just installed it. Run again to make a new plan") from None
            own = added_since(self._cluster, spec.key, before)
            # Otherwise a pending one is another Helm's.
            _close([one for one in own if isinstance(error, HelmInterrupted) or not one.is_pending], render)
            raise
        own = added_since(self._cluster, spec.key, before)
        # Helm only warns if it could not write that it is done.
        if any(record.is_pending for record in own):
            _close(own, render)
            raise HelmInterrupted("Helm could not record the release as deployed")
        around.finish()
        _close(own, render)
        return own[-1] if own else latest_of(self._cluster, spec.key)

    def _write(self, verb: str, spec: Spec, objects: list[Object], *arguments: str) -> None:
        seen = partial(pods_ready, self._catalog, objects, spec.namespace)
        stuck = StuckPods(self._cluster, objects, spec.namespace)
        self._helm.write(verb, spec.key, spec.timeout, *arguments, seen=seen, meanwhile=stuck.clear)

    def _mend_apis(self, revisions: Sequence[Record]) -> None:
        """Helm can't upgrade from, or go back to, a manifest with an API that is no longer served."""
        for record in revisions:
            served = [now for one in record.objects if (now := self._catalog.served_as(one))]
            if served != record.objects:
                record.restate(record.manifest.joined(served), {})

    def _undo(self, spec: Spec, before: list[Record], after: list[Record]) -> str:
        good, failed = [one for one in after if one.status == "deployed"][-1:], after[-1]
        if before and not good:
            # It has been there since an earlier run, and may hold data by now.
            return "it has no good revision to roll back to"
        try:
            if older := some_of(map(title, self._would_lose(spec, before, after, good))):
                return f"it was not {'rolled back' if good else 'uninstalled'}, since {older} was there before it"
            if good:
                self._roll_back(spec, good[0])
                return f"it was rolled back to revision {good[0].revision}"
            self._uninstaller.uninstall(failed, is_undo=True)
        except GroundworkError as error:
            return f"undoing it failed too: {error}"
        return "it was uninstalled again"

    def _would_lose(self, spec: Spec, before: list[Record], after: list[Record], good: list[Record]) -> list[Object]:
        """What undoing it deletes, and this run did not make: what it took over, or an earlier try's data."""
        failed, since = after[-1], before[-1].revision if before else 0
        began = min(one.secret["metadata"]["creationTimestamp"] for one in after if one.revision > since)
        staying, tried = (
            {identity(one, failed.namespace) for record in records for one in record.objects}
            for records in (good, recent(self._cluster, before))
        )
        added = {key: one for one in failed.objects if (key := identity(one, failed.namespace)) not in staying}
        lives = {key: live for key, one in added.items() if (live := self._uninstaller.own(failed, one))}
        found = self._found_first.get(spec.key, set())
        return [
            live
            for key, live in lives.items()
            if (live["metadata"]["uid"] in found or live["metadata"]["creationTimestamp"] < began)
            and (key not in tried or self._planner.guards.loss([Write("delete", live, live)]))
        ]

    def _roll_back(self, spec: Spec, good: Record) -> None:
        """Helm goes back to what the record says, so for that long the record has the live values that are kept."""
        stored = good.objects
        keeper = Keeper(self._catalog, spec.namespace, spec.given["ignore_drift"], stored, stored)
        pairs = [(one, self._catalog.live(one, spec.namespace)) for one in stored]
        kept = [with_live_values(one, live, keeper.paths(one, live)) if live else one for one, live in pairs]
        waiting = [self._helm.wait_flag] if spec.given["wait"] else []
        flags = [*waiting, *self._helm.apply_flags, f"--history-max={spec.given['max_history']}"]
        with stating(self._catalog, good, kept):
            self._write("rollback", spec, kept, str(good.revision), *flags)


def _close(records: list[Record], render: Render) -> None:
    """Finish what Helm has just recorded. It is to hold what the chart says, and not the live values that Helm got."""
    for record in records:
        if record.is_pending:
            record.mark("failed", f"Interrupted while {record.status}")
        if record.is_unfinished:
            record.restate(render.manifest.joined(render.objects), {UNFINISHED: None})


def _require_planned(objects: list[ObjectChange], entry: Entry) -> None:
    if beyond := objects_beyond(objects, entry["objects"]):
        raise GroundworkError(f"it would {some_of(beyond)}, which the plan did not show. Run again to make a new plan")
