"""A Helm release, as a kind of resource."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..errors import GroundworkError, NothingWritten
from ..kube import labels
from ..kube.additions import added_to
from ..kube.catalog import Catalog
from ..kube.cluster import Object
from ..kube.diagnosis import explained
from ..kube.readiness import check_all
from ..kube.stuck_pods import StuckPods
from ..reconcile.differences import Difference
from ..reconcile.entries import Entry
from ..reconcile.model import Actual, Change, Consequence, Desired, Kind, Scope, State
from ..reconcile.report import as_entry
from ..waiting import Waiter
from .actions import Actions
from .consequences import impacts_of
from .desired import UPGRADES, DesiredReleases, patches_label, takes_an_upgrade
from .inventory import Inventory
from .masking import Masking
from .namespace import Namespace
from .namespace_labels import NamespaceLabels
from .options import Spec
from .pending import outlast_pending
from .planner import Planner, ReleasePlan
from .records import LEVEL, PATCHES, SOURCE, Record, history, latest_of, names_of


class Release(Kind):
    label = "release"
    service_lost = "is uninstalled"
    uses = (Namespace, NamespaceLabels)
    may_stay_missing = True
    outputs = ("id", "chart", "version", "revision")

    def __init__(self, catalog: Catalog, scope: Scope, specs: Sequence[Spec]) -> None:
        self._catalog = catalog
        self._cluster = cluster = catalog.cluster
        self._scope = scope
        self._specs = {spec.key: spec for spec in specs}
        self.inventory = Inventory(cluster, scope, self._specs)
        self._claim = self.inventory.claim
        self._masking = Masking(self.inventory, self._specs)
        self._desired = DesiredReleases(catalog, scope, self.inventory, self._masking)
        self._planner = Planner(catalog, self._specs, self.inventory, self._desired, self._masking)
        self._actions = Actions(catalog, self._desired, self._planner, self._masking)
        self.generated = self._desired.generated
        self._plans: dict[Change, ReleasePlan] = {}

    def find(self, parent: Actual | None) -> list[Actual]:
        return [self._found(record) for record in self.inventory.latest.values()]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        if actual.data.get("just_written"):
            return []
        with self._masking.of(desired.key):
            found = self._planner.compared[desired.key] = self._desired.differences(
                self._specs[desired.key], actual.data["record"]
            )
        return found

    def validate(self, change: Change) -> list[str]:
        if change.actual and (found := self._claim.validate(change, change.actual.data["record"].secret)):
            return found
        # With `planned`, an earlier call has done this.
        if self._cluster.params["planned"] is not None:
            return []
        try:
            with self._masking.of(change.key):
                record = change.actual.data["record"] if change.actual and not change.desired else None
                plan = self._plans[change] = (
                    self._planner.of_removal(record) if record else self._planner.of(change.key)
                )
        except GroundworkError as error:
            return [str(error)]
        change.objects, change.details, change.provisional = plan.objects, plan.details, plan.provisional
        change.takes_over |= bool(plan.taken)
        change.add_notes(*map(self._names_masked(change), plan.notes))
        return plan.problems

    def loss(self, change: Change) -> str:
        record, params = change.actual.data["record"] if change.actual else None, self._cluster.params
        # What came since the plan is lost too. An upgrade is vetted again just before it.
        is_due = record and not change.desired and change not in self._plans and params["phase"] != "apply"
        writes = self._planner.uninstaller.writes(record) if record and is_due else self._plan_of(change).writes
        verb = "uninstall" if not change.desired else "upgrade" if record else "install"
        reasons = [f"the {verb} would delete {lost}"] if (lost := self._planner.guards.loss(writes)) else []
        if lost := self.generated.loss(self._catalog, self._specs.get(change.key), record):
            reasons.append(lost)
        # That is how another inventory's list looks, or one that was given the wrong cluster.
        is_guarded = params["state"] == "present" and params["releases"] and not params["allow_replace_all"]
        if is_guarded and not change.desired and change.actual and change.actual.usable and self.inventory.keeps_none:
            reasons.append("the list keeps none of the releases that it finds, so this one may be another list's")
        return "; ".join(map(self._names_masked(change), reasons))

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        return self._desired.crds.notices(self._specs[desired.key], actual.data["record"]) if actual else []

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        spec = self._specs[desired.key]
        live = partial(self._desired.listings.live, namespace=spec.namespace)
        return added_to(actual.data["record"].objects, live, spec.given["ignore_drift"])

    def consequences(self, change: Change) -> list[Consequence]:
        shown = self._names_masked(change)
        return [replace(one, text=shown(one.text)) for one in impacts_of(self._plan_of(change).writes)]

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        self.inventory.signposts.put_up()
        return self._write(self._specs[desired.key], None, [])

    def wait_until_ready(self, actual: Actual) -> Actual:
        record = actual.data["record"]
        if not record.is_pending:
            return actual
        return self._found(outlast_pending(self._cluster, record, self._specs[record.key].timeout))

    def update(self, actual: Actual, desired: Desired) -> Actual:
        return self._write(self._specs[desired.key], actual.data["record"], self._planner.compared[desired.key])

    def rank(self, actual: Actual) -> int:
        return actual.data["record"].number(LEVEL, 0)

    def delete(self, actual: Actual) -> None:
        with self._masking.of(actual.name):
            self._planner.uninstaller.uninstall(actual.data["record"])
        self.inventory.signposts.take_down(actual.name)

    def disown(self, actual: Actual) -> None:
        # Of every revision, or a rollback would make it managed again. The latest is the last.
        for record in history(self._cluster, actual.name):
            labels.disown(self._cluster, record.path, record.secret)
        self.inventory.signposts.take_down(actual.name)

    def content(self, desired: Desired) -> Any:
        spec = self._specs[desired.key]
        patches = {"patches": spec.given["patches"]} if spec.given["patches"] else {}
        return {"source": self._desired.charts.fingerprint(spec.source), "values": spec.values} | patches

    def is_confidential(self, desired: Desired) -> bool:
        return True

    def other_names(self, key: str) -> tuple[str, ...]:
        return names_of(key)

    def may_use(self, actual: Actual, other: Actual) -> bool:
        # A namespace with a release that stays is never to be deleted.
        return other.kind is self and super().may_use(actual, other)

    def output(self, actual: Actual, name: str) -> Any:
        record = actual.data["record"]
        facts = {"chart": record.chart["name"], "version": record.chart["version"], "revision": record.revision}
        return facts.get(name, actual.id)

    def revision(self, actual: Actual) -> object:
        return self.output(actual, "revision")

    def outputs_changed_by(self, changed: set[str]) -> tuple[str, ...]:
        return ("revision", *changed & {"chart", "version"}) if changed & UPGRADES else ()

    def coming(self) -> dict[str, list[Object]]:
        """By key, what each release that the plan installs, upgrades or removes will consist of."""
        rendered = {change.key: plan.rendered if change.desired else [] for change, plan in self._plans.items()}
        return {key: objects for key, objects in rendered.items() if objects is not None}

    def masked(self, key: str, text: str) -> str:
        """For a sentence, in which each name follows KIND/."""
        name = self._desired.names_masked(self._specs.get(key), self.inventory.revisions(key))
        return re.sub(r"(\b[A-Z]\w+/)([^\s,;]+)", lambda found: found[1] + name(found[2]), text)

    def _found(self, record: Record, **more: bool) -> Actual:
        owner, key = self.inventory.marks.get(record.key, (None, None))
        # A failed release is upgraded, never deleted and made again: it may hold data.
        state = State.DYING if record.status.startswith("uninstall") else State.READY
        found = Actual(self, record.key, record.key, owner, key, {"record": record, **more}, None, state, record.status)
        return self._claim.screened(found, record.secret, desired=record.key in self._specs)

    def _plan_of(self, change: Change) -> ReleasePlan:
        return self._plans.get(change) or ReleasePlan()

    def _names_masked(self, change: Change) -> Callable[[str], str]:
        return partial(self.masked, change.key)

    def _write(self, spec: Spec, record: Record | None, differences: list[Difference]) -> Actual:
        try:
            return self._converge(spec, record, differences)
        except GroundworkError as error:
            if spec.key in self._actions.begun:
                raise
            raise NothingWritten(str(error)) from None

    def _converge(self, spec: Spec, record: Record | None, differences: list[Difference]) -> Actual:
        marks, entry = self._desired.labels(spec) | patches_label(spec, record), self._entry(spec.key)
        is_upgrade, changed = not record or takes_an_upgrade(differences), {one.path[0] for one in differences}
        with self._masking.of(spec.key):
            has_crds = is_upgrade or spec.key in self._desired.crds_due
            crds = self._desired.chart_crds(spec, record) if has_crds else []
            self._actions.apply_crds(spec, record, crds, entry)
            # After the CRDs, which a new mark would say are done. Before an upgrade, so that a rollback leaves it
            # managed.
            if record:
                self._mark(record, marks, is_upgrade=is_upgrade)
            if is_upgrade:
                latest = self._actions.upgrade(spec, marks | self._claim.labels, entry)
            else:
                if record and changed & {"drift", "crds"}:
                    self._actions.repair(spec, record, entry)
                latest = latest_of(self._cluster, spec.key)
            # Helm writes no annotations.
            self._claim.put_on(latest.path, latest.secret)
            if has_crds:
                self._desired.crds.mark(spec, latest, crds)
            is_ready = partial(check_all, self._catalog, spec.given["ready"], spec.namespace, latest.objects)
            wait = Waiter(spec.timeout, self._cluster.runtime.progress).until
            stuck = StuckPods(self._cluster, latest.objects if is_upgrade else [], spec.namespace)
            with explained(self._cluster, latest.objects, spec.namespace):
                wait(f"{spec.key} to be ready", stuck.during(is_ready))
        return self._found(latest, just_written=True)

    def _mark(self, record: Record, marks: dict[str, str], *, is_upgrade: bool) -> None:
        if self._claim.differences(record.secret):
            # Every revision, or a rollback would give it back. The latest is the last, so a killed run is finished.
            for revision in history(self._cluster, record.key):
                self._claim.put_on(revision.path, revision.secret)
        if is_upgrade:
            # They say what this revision was made from.
            marks = {name: value for name, value in marks.items() if name not in (SOURCE, PATCHES)}
        if not marks.items() <= record.labels.items():
            self._actions.begun.add(record.key)
            record.label(marks)

    def _entry(self, key: str) -> Entry:
        """Its change in the plan, be that this call's or an earlier one's."""
        planned = self._cluster.params["planned"]
        own = (as_entry(self._scope, change) for change in list(self._plans) if change.key == key)
        full_key = self._scope.full_key(key)
        entries = (one for one in (own if planned is None else planned) if one["phase"] == "apply")
        unplanned = as_entry(self._scope, Change("update", self, key, key))
        return unplanned | next((one for one in entries if one["key"] == full_key), unplanned)
