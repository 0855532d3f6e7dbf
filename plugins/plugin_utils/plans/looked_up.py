"""The stacks that --tags leaves out, though a chosen one builds on them. Their plans are made and not carried out."""

from __future__ import annotations

from collections.abc import Collection

from ...module_utils.operation import Result
from ...module_utils.reconcile.report import totals
from ...module_utils.reconcile.values import has_unknown


def vet_looked_up(results: dict[str, list[Result]], chosen: Collection[str]) -> tuple[list[str], list[str]]:
    """Refusals, and notes on what stays undone."""
    refusals, notes = [], []
    for stack, parts in results.items():
        # A refused plan may have found what is not ours, such as another's cluster of the same name.
        refusals += [f"{stack}, which is only looked up: {one}" for part in parts for one in part.get("refusals", [])]
        handed = {user: value for part in parts for user, value in part.get("hands_on", {}).items() if user in chosen}
        if waiting := [user for user, value in handed.items() if has_unknown(value)]:
            refusals.append(f"{stack} has yet to make what {', '.join(waiting)} needs. Run {stack} too")
        if changes := [change for part in parts for change in part.get("changes", [])]:
            notes.append(f"{stack} is only looked up. This run leaves it with {totals(changes)}.")
    return refusals, notes
