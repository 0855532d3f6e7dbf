"""Judging a plan before the first write."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

from ..errors import GroundworkError
from ..redaction import MASK
from .differences import UNKNOWN_CONTENT, Difference
from .entries import Entry, FieldEntry, ObjectEntry
from .lessening import lessenings
from .model import Change, Consequence, Impact, ObjectChange, State
from .object_lines import title_of
from .parallel import side_by_side
from .plan import Plan
from .report import describe, object_entry
from .values import UNKNOWN, plain

# A killed run's work may go on, and this field with it.
_STATUS = ("status",)
_LESSENING = (Impact.OUTAGE, Impact.PROTECTION)


def vet(plan: Plan, *, allow_delete: Collection[str], destroying: bool) -> None:
    """Add to the plan's refusals what the cloud would refuse, and each loss that `allow_delete` does not list."""
    changes = [change for change in plan.changes if change.action != "forget"]
    errors = side_by_side(partial(change.kind.validate, change) for change in changes)
    for change, found in zip(changes, errors, strict=True):
        for error in found:
            plan.refuse(change.key, error)
        key = plan.scope.full_key(change.key)
        already_going = change.actual is not None and change.actual.state is State.DYING
        loss = "" if destroying or already_going or key in allow_delete else change.kind.loss(change)
        if loss:
            is_replaced = change.action == "delete" and change.replacement
            forced = f", forced by {describe(change.differences)}" if is_replaced else ""
            plan.refuse(change.key, f"{loss}{forced}. To allow that, list {key} in groundwork_allow_delete")


def weigh(plan: Plan, *, destroying: bool) -> list[str]:
    """Give each change its consequences, and return the notices of what is desired. Only a plan needs either."""
    changes = [change for change in plan.changes if change.action != "forget"]
    for change, found in zip(changes, side_by_side(partial(_consequences, one) for one in changes), strict=True):
        # That all stops is the point of a destroy, and must not bury the data that it deletes.
        change.consequences = [one for one in found if not (destroying and one.impact in _LESSENING)]
    return [
        f"{plan.scope.full_key(key)}: {notice}"
        for key, desired in plan.declared.items()
        for notice in desired.kind.notices(plan.resolved(desired), plan.current.get(key))
    ]


def _consequences(change: Change) -> list[Consequence]:
    try:
        loss = change.kind.loss(change)
    except GroundworkError as error:
        # Where a loss needs `allow_delete`, `vet` has failed on this. A destroy must go on.
        loss = f"may lose data, which could not be checked: {error}"
    return [*([Consequence(Impact.DATA, loss)] if loss else []), *change.kind.consequences(change), *lessenings(change)]


def stop_at_failed_starts(plan: Plan, planned: list[Entry]) -> None:
    """What an earlier call of this run started may have failed since. That is told, and not made once more."""
    new = {entry["key"] for entry in planned if entry["action"] == "create"}
    known = {entry["id"] for entry in planned}
    errors = []
    for change in plan.changes:
        key, actual = plan.scope.full_key(change.key), change.actual
        if key in new and actual and actual.state is State.FAILED and actual.id not in known:
            try:
                change.kind.wait_until_ready(actual)
            except GroundworkError as error:
                errors.append(f"could not create {key}: {error}")
    if errors:
        raise GroundworkError("\n".join(errors))


def check_against_plan(plan: Plan, changes: Iterable[Change], planned: list[Entry]) -> None:
    """Refuse what an earlier plan did not show: the cloud has changed since."""
    shown = {(entry["key"], entry["action"]): entry for entry in planned}
    going = {(entry["id"], entry["action"]) for entry in planned}
    for change in changes:
        key = plan.scope.full_key(change.key)
        if change.phase == "prune":
            assert change.actual
            covered = (change.actual.id, change.action) in going or change.actual.state is State.DYING
        elif (key, "create") in shown:
            # What one call started, the next one finishes.
            covered = True
        else:
            fields = {entry["field"] for entry in _fields_of(shown.get((key, "update")))}
            covered = change.action == "update" and (UNKNOWN_CONTENT.field in fields or _within(change, fields))
        if not covered:
            detail = f" ({describe(change.differences)})" if change.differences else ""
            plan.refuse(change.key, f"this {change.action}{detail} was not in the plan. Run again to make a new plan")


def recheck(plan: Plan, planned: list[Entry], revisions: dict[str, object]) -> None:
    """Refuse to overwrite what another run wrote between the plan and the lock. Less to do than planned is fine."""
    check_against_plan(plan, plan.changes, planned)
    shown = {(entry["key"], entry["action"]): entry for entry in planned}
    for change in plan.changes:
        key = plan.scope.full_key(change.key)
        major = [one for one in change.differences if not one.minor and one.path != _STATUS]
        if change.action != "update" or not major:
            continue
        fields = _fields_of(shown.get((key, "update")))
        is_rewritten = revisions.get(change.key) not in (None, revision_of(change))
        if (key, "create") in shown:
            plan.refuse(change.key, f"was made since the plan ({describe(major)}). Run again to make a new plan")
        elif moved := [one for one in major if is_rewritten or _has_moved(one, fields)]:
            plan.refuse(change.key, f"was changed since the plan ({describe(moved)}). Run again to make a new plan")


def _fields_of(entry: Entry | None) -> list[FieldEntry]:
    return entry["fields"] if entry else []


def revision_of(change: Change) -> object:
    is_settling = any(one.path == _STATUS for one in change.differences)
    return change.kind.revision(change.actual) if change.actual and not is_settling else None


def _has_moved(difference: Difference, fields: list[FieldEntry]) -> bool:
    def items(value: Any) -> set[str]:
        return {json.dumps(item, sort_keys=True) for item in (value if isinstance(value, list) else [value])}

    olds = [field["old"] for field in fields if field["field"] == difference.field]
    # The plan has been redacted since.
    if not olds or MASK in str(olds):
        return False
    return not items(plain(difference.old)) <= set().union(*map(items, olds))


def objects_beyond(objects: list[ObjectChange], planned: list[ObjectEntry]) -> list[str]:
    """The writes and fields that a plan did not show. `planned` is the `objects` of its entry."""
    return entries_beyond(list(map(object_entry, objects)), planned)


def entries_beyond(objects: list[ObjectEntry], planned: list[ObjectEntry]) -> list[str]:
    # Several may go by one name, if it is masked or each render makes it anew. Each of the plan's allows one write.
    allowed = defaultdict(list)
    for one in planned:
        allowed[_write_of(one)].append(one)
    problems = []
    for one in objects:
        title, alike = title_of(one), allowed[_write_of(one)]
        same = next((other for other in alike if other["seal"] == one["seal"]), None)
        if not alike:
            problems.append(f"run the hook {title}" if one["action"] == "hook" else f"{one['action']} {title}")
        elif same is None:
            problems.append(f"write other content to {title}")
        else:
            alike.remove(same)
            # The seal stands for the new values. A field more means that somebody edited the object since.
            shown = {field["field"] for field in same["fields"]}
            more = [field["field"] for field in one["fields"] if field["field"] not in shown]
            if more and not (same["estimated"] or one["estimated"]):
                problems.append(f"change {', '.join(more)} of {title}")
    return problems


def _write_of(one: ObjectEntry) -> tuple[str, ...]:
    return one["action"], one["api_version"].rpartition("/")[0], one["kind"], one["namespace"], one["name"]


def check_against_earlier_calls(plan: Plan, keep: Iterable[str], allow_delete: Collection[str]) -> None:
    staying = plan.declared.keys() | {change.key for change in plan.held}
    for key in keep:
        full_key = plan.scope.full_key(key)
        if key not in staying and full_key not in allow_delete and not plan.overrides.spares(key):
            plan.refuse(
                key,
                "an earlier task of this run listed it, and this one, for the same owner and part, would delete it."
                f" List all in one task, give each task its own part, or list {full_key} in allow_delete",
            )


def _within(change: Change, fields: set[str]) -> bool:
    # A mapping's key, too, may have been known only after apply.
    open_ended = tuple(field.removesuffix(UNKNOWN) for field in fields if field.endswith(f".{UNKNOWN}"))
    return all(one.minor or one.field in fields or one.field.startswith(open_ended) for one in change.differences)
