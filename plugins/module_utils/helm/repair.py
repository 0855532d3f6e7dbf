"""Finding a release's drift, and putting its stored objects back. Helm has no part in that, so no hook runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..kube.catalog import CRD, Catalog, Read, title
from ..kube.changed_paths import Path
from ..kube.cluster import Object, Refused
from ..kube.diagnosis import explained
from ..kube.listings import Listings
from ..kube.readiness import has_condition, rolled_out
from ..kube.stuck_pods import StuckPods
from ..waiting import NotYet, Waiter
from .drift import edits, fields, is_ignored, with_stored_values
from .dry_runs import AS_HELM, DryRuns, send
from .options import Spec
from .records import Record, marked
from .writes import Write


@dataclass(frozen=True)
class Drift:
    stored: Object
    # None if the object is gone.
    live: Object | None = None
    paths: tuple[Path, ...] = ()
    restored: Object | None = None


class Repairs:
    def __init__(self, catalog: Catalog, listings: Listings) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._listings = listings

    def drift(self, spec: Spec, record: Record) -> list[Drift]:
        return [found for one in record.objects if (found := self._drift(spec, one, self._listings.live))]

    def writes(self, spec: Spec, drifts: list[Drift], dry_runs: DryRuns) -> list[Write]:
        writes = []
        for drift in drifts:
            stored = marked(dry_runs.placed(drift.stored, spec.namespace), spec.key)
            if drift.live and drift.restored:
                # Not the server's answer, which may hold what a controller wrote since the object was read.
                dry_runs.update(drift.live, drift.restored)
                writes.append(Write("update", stored, drift.live, drift.restored))
            else:
                dry_runs.create(stored)
                writes.append(Write("create", stored, None, stored))
        return writes

    def repair(self, spec: Spec, drifts: list[Drift], dry_runs: DryRuns) -> None:
        wait = Waiter(spec.timeout, self._cluster.runtime.progress).until
        for drift in drifts:
            # Afresh, since a list is written whole.
            now = self._drift(spec, drift.stored, self._catalog.live)
            if now and now.live and now.restored:
                send(self._catalog, now.live, now.restored)
            elif now:
                self._create(marked(dry_runs.placed(now.stored, spec.namespace), spec.key), wait)
        for one in (drift.stored for drift in drifts if spec.given["wait"]):
            if one["kind"] != "Job" or spec.given["wait_for_jobs"]:
                stuck = StuckPods(self._catalog.cluster, [one], spec.namespace)
                with explained(self._catalog.cluster, [one], spec.namespace):
                    wait(f"{title(one)} to be ready", stuck.during(partial(self._check, one, spec.namespace)))

    def _check(self, one: Object, namespace: str) -> None:
        if live := self._catalog.live(one, namespace):
            has_condition(live, "Established") if one["kind"] == CRD else rolled_out(live)

    def _create(self, one: Object, wait: Callable[[str, Callable[[], str]], str]) -> None:
        def place() -> str:
            if not (kind := self._catalog.kind(one["apiVersion"], one["kind"])):
                raise NotYet("not served")
            return kind.path(one["metadata"].get("namespace"))

        try:
            self._cluster.call("POST", wait(f"the kind {one['kind']}", place), one, **AS_HELM)
        except Refused as error:
            # The reply to the first try was lost.
            if error.status != 409:
                raise

    def _drift(self, spec: Spec, one: Object, read: Read) -> Drift | None:
        ignored = spec.given["ignore_drift"]
        if is_ignored(one, (), ignored):
            return None
        if not (live := read(one, spec.namespace)):
            # Under another version of its API, its fields can't be compared.
            served = self._catalog.served_as(one)
            is_there = served and served["apiVersion"] != one["apiVersion"] and read(served, spec.namespace)
            return None if is_there or _ends_by_itself(one) else Drift(one)
        if not (found := edits(one, live, ignored)):
            return None
        # The server drops unknown fields and rounds quantities, so ask what putting the object back would change.
        for whole in (False, True):
            restored = with_stored_values(live, one, found, whole=whole)
            try:
                after = fields(one, send(self._catalog, live, restored, dryRun="All"))
            except Refused:
                continue
            paths = [path for path, value in found.items() if path not in after or after[path].live != value]
            if not paths:
                return None
            return Drift(one, live, tuple(paths), with_stored_values(live, one, paths, whole=whole))
        return Drift(one, live, tuple(found), with_stored_values(live, one, found))


def _ends_by_itself(one: Object) -> bool:
    return one["kind"] == "Job" and (one.get("spec") or {}).get("ttlSecondsAfterFinished") is not None
