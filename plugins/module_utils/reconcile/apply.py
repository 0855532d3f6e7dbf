"""Carrying a plan out."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter

from ..errors import GroundworkError, NothingWritten, before_any_write, on_a_disk_that_may_fill
from ..waiting import Waiter
from .deletion_order import deletion_needs
from .duplicates import Listing, ensure_unique
from .model import Actual, Change, Desired, EarlyStart, Kind, State
from .parallel import THREADS, in_order
from .plan import Plan, needs_of
from .values import UNKNOWN, has_unknown

DOING = {"create": "creating", "update": "updating", "delete": "deleting", "forget": "forgetting"}
DONE = {"create": "created", "update": "updated", "delete": "deleted", "forget": "forgot"}
LISTED_WITHIN_SECONDS = 120


class Applier:
    def __init__(self, plan: Plan, waiter: Waiter, under_way: dict[str, float], threads: int = THREADS) -> None:
        self._plan = plan
        # By "ACTION KEY".
        self._under_way = under_way
        self._threads = threads
        self._progress = waiter.progress
        self._for_listing = replace(waiter, timeout=min(waiter.timeout, LISTED_WITHIN_SECONDS))
        self._listings: dict[tuple[Kind, str | None], Listing] = {}
        # With those that were begun and failed.
        self.done: list[Change] = []
        self.errors: list[str] = []
        # Deleted to make room. Where an id is a name, deleting one again would hit its replacement.
        self._cleared: set[Actual] = set()
        self._tell_what_ended_meanwhile()

    def start(self, changes: Sequence[Change]) -> None:
        """Create all that needs no long wait first, and finish only the quick kinds."""
        declared, by_key = self._plan.declared, {change.key: change for change in changes}
        ready = {key for key, found in self._plan.current.items() if found.state is State.READY}
        # What a killed run left half made is not ready for others to use.
        ready -= {change.key for change in self._plan.changes if change.action == "update"}
        startable: dict[Change, list[Change]] = {}
        slow: set[Change] = set()
        for key in TopologicalSorter({key: needs_of(desired) for key, desired in declared.items()}).static_order():
            change, needs = by_key.get(key), needs_of(declared[key])
            if not change or change.kind.early_start is EarlyStart.NEVER or has_unknown(declared[key].fields):
                continue
            is_eager = change.kind.early_start is EarlyStart.AT_ONCE and change.action == "create"
            begun = {one.key for one in slow} if is_eager else set()
            if needs <= ready | begun:
                startable[change] = [by_key[need] for need in needs if need in by_key]
                if change.kind.fast and needs <= ready:
                    ready.add(key)
                else:
                    slow.add(change)
        self._run(startable, lambda one: self._create(one) if one in slow else self._converge(one), slow)

    def converge(self, changes: Sequence[Change]) -> None:
        by_key = {change.key: change for change in changes}
        # What needs an unchanged resource still waits for the changes below that one.
        below: dict[str, set[Change]] = {}
        graph = {key: needs_of(desired) for key, desired in self._plan.declared.items()}
        for key in TopologicalSorter(graph).static_order():
            below[key] = {one for need in graph[key] for one in ([by_key[need]] if need in by_key else below[need])}
        self._run({change: list(below[change.key]) for change in changes}, self._converge)

    def prune(self, changes: Sequence[Change], *, wait: bool = True) -> None:
        """Without `wait`, the deletions that no other waits for are only started."""
        self.done += [one for one in changes if self._is_cleared(one.actual) and one not in self.done]
        changes = [change for change in changes if not self._is_cleared(change.actual)]
        needs = deletion_needs(changes)
        awaited = {need for first in needs.values() for need in first}
        last = [] if wait else [change for change in changes if change not in awaited]
        deletions = [change for change in changes if change.action == "delete"]
        self._report(in_order(dict.fromkeys(deletions, ()), partial(self._attempt, self._prepare_deletion)))
        if not self.errors:
            self._run({change: first for change, first in needs.items() if change not in last}, self._delete)
        if not self.errors:
            self._run({change: [] for change in last}, self._start_deletion, last)

    def _is_cleared(self, actual: Actual | None) -> bool:
        return actual is not None and (actual in self._cleared or self._is_cleared(actual.parent))

    def _run(
        self, needs: Mapping[Change, list[Change]], step: Callable[[Change], None], only_begun: Collection[Change] = ()
    ) -> None:
        failures = in_order(needs, lambda one: self._carry_out(step, one, ends=one not in only_begun), self._threads)
        self._report(failures)
        if skipped := sorted(map(self._key, needs.keys() - failures.keys() - set(self.done))):
            self.errors.append(f"skipped, because they must follow what failed: {', '.join(skipped)}")

    def _carry_out(self, step: Callable[[Change], None], change: Change, *, ends: bool = True) -> None:
        action, key = self._action(change), self._key(change)
        if (since := self._under_way.get(f"{action} {key}")) is None:
            self._progress(f"{DOING[action]} {key}")
            since = time.monotonic()
        change.seconds = self._attempt(step, change)
        self.done.append(change)
        if ends:
            self._tell_end(action, key, since)
        else:
            self._under_way[f"{action} {key}"] = since

    def _action(self, change: Change) -> str:
        """To finish what an earlier call has created is still to create it."""
        is_new = change.action == "update" and f"create {self._key(change)}" in self._under_way
        return "create" if is_new else change.action

    def _tell_what_ended_meanwhile(self) -> None:
        left = {f"{self._action(change)} {self._key(change)}" for change in self._plan.changes}
        for begun in sorted(self._under_way.keys() - left):
            action, key = begun.split(" ", 1)
            self._tell_end(action, key, self._under_way[begun])

    def _tell_end(self, action: str, key: str, since: float) -> None:
        self._under_way.pop(f"{action} {key}", None)
        self._progress(f"{DONE[action]} {key} ({time.monotonic() - since:.0f} s)")

    def _attempt(self, step: Callable[[Change], None], change: Change) -> float:
        """Returns how long it took. A request that failed may have been carried out, and others before it were."""
        started = time.monotonic()
        try:
            with on_a_disk_that_may_fill():
                step(change)
        except GroundworkError as error:
            if not isinstance(error, NothingWritten):
                change.seconds, change.failed = round(time.monotonic() - started, 1), True
                self.done.append(change)
            raise
        return round(time.monotonic() - started, 1)

    def _report(self, failures: Mapping[Change, GroundworkError]) -> None:
        self.errors += [f"could not {change.action} {self._key(change)}: {error}" for change, error in failures.items()]

    def _key(self, change: Change) -> str:
        return self._plan.scope.full_key(change.key)

    def _prepare_deletion(self, change: Change) -> None:
        assert change.actual
        change.kind.prepare_deletion(change.actual)

    def _start_deletion(self, change: Change) -> None:
        assert change.actual
        change.kind.start_deletion(change.actual)

    def _create(self, change: Change) -> None:
        # A failed or half-deleted older resource may still hold the name.
        for other in self._plan.changes:
            if other.key == change.key and other.actual and not other.actual.usable:
                with before_any_write():
                    self._carry_out(self._delete, other)
                self._cleared.add(other.actual)
        with before_any_write():
            desired = self._known(change)
        made = change.kind.create(desired, self._plan.current.get(desired.parent or ""))
        listing = self._listings.setdefault((made.kind, desired.parent), Listing())
        self._plan.current[change.key] = ensure_unique(self._plan, change.key, made, listing, self._for_listing)

    def _converge(self, change: Change) -> None:
        if change.action != "create":
            return self._finish(change)
        self._create(change)
        try:
            return self._finish(change)
        except NothingWritten as error:
            raise GroundworkError(str(error)) from None

    def _finish(self, change: Change) -> None:
        with before_any_write():
            desired = self._known(change)
        # Even `settle` may write.
        actual = change.kind.wait_until_ready(self._plan.current[change.key])
        self._plan.current[change.key] = (
            change.kind.update(actual, desired) if change.kind.compare(actual, desired) else actual
        )

    def _delete(self, change: Change) -> None:
        assert change.actual
        (change.kind.disown if change.action == "forget" else change.kind.delete)(change.actual)

    def _known(self, change: Change) -> Desired:
        desired = self._plan.resolved(self._plan.declared[change.key])
        if unknown := [name for name, value in desired.fields.items() if has_unknown(value)]:
            raise GroundworkError(f"{', '.join(unknown)} is still {UNKNOWN}")
        return desired
