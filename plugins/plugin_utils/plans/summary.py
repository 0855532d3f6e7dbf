"""What stands under a plan's totals, and the folding of its lines. The printed plan and plan.md share both."""

from __future__ import annotations

import json
import re
from collections import defaultdict

from ...module_utils.reconcile.entries import Entry
from ...module_utils.reconcile.model import Impact
from ..saved_plans.plan import HostPlan

HEADINGS = {
    Impact.DATA: "Deleted or lost",
    Impact.EXPOSURE: "Opened to the world",
    Impact.PROTECTION: "Less protected",
    Impact.OUTAGE: "Taken out of service",
    Impact.NODES: "Nodes replaced or removed",
    Impact.RESTART: "Restarted",
    Impact.PENDING: "Only pending after this run",
}
TAG_FIELDS = ("tags.", "freeformTags.", "definedTags.")
# Two lines are as quickly read as one that stands for both.
FEWEST_FOLDED = 3
# The fields in which a resource is marked as managed.
_MARKS = re.compile(r"\w*[tT]ags\.|(metadata\.)?(labels|annotations)\.groundwork-|rule_descriptions")


def sections(plan: HostPlan) -> dict[str, list[str]]:
    entries = [(stack, entry) for stack, one in plan["stacks"].items() for entry in one["changes"]]
    # Stacks have parts of the same name.
    label = "{stack} {key}" if len(plan["stacks"]) > 1 else "{key}"
    found = {
        heading: [
            f"{label.format(stack=stack, key=entry['key'])}: {one['text']}"
            for stack, entry in entries
            for one in entry["consequences"]
            if one["impact"] == impact
        ]
        for impact, heading in HEADINGS.items()
    }
    found["Taken over"] = _taken_over(
        {label.format(stack=stack, key=entry["key"]): entry for stack, entry in entries if entry["takes_over"]}
    )
    found["Added by others"] = plan.get("additions", [])
    found["Warnings"] = plan["warnings"]
    found["Notes"] = [*(note for one in plan["stacks"].values() for note in one["notes"]), *plan["notes"]]
    return {heading: list(dict.fromkeys(lines)) for heading, lines in found.items() if lines}


def _taken_over(entries: dict[str, Entry]) -> list[str]:
    """The few that change in any other way must stand out from the many that are only marked."""
    lines, only_marked = [], []
    for key, entry in entries.items():
        fields = [one["field"].partition(".")[0] for one in entry["fields"] if not _MARKS.match(one["field"])]
        # Any other note says from whom, or what else goes with it.
        if fields or entry["objects"] or entry["note"] != f"takes over {entry['id']}":
            lines.append(f"{key}: also changes its {', '.join(dict.fromkeys(fields))}" if fields else key)
        else:
            only_marked.append(key)
    if len(only_marked) < FEWEST_FOLDED:
        return lines + only_marked
    return [*lines, f"({len(only_marked)} resources): only their tags, labels or descriptions change"]


def folded(entries: list[Entry]) -> list[Entry]:
    """One entry stands for all that change only tags, and those alike."""
    alike = defaultdict(list)
    for entry in filter(_changes_only_tags, entries):
        alike[json.dumps(entry["fields"])].append(entry)
    groups = [group for group in alike.values() if len(group) >= FEWEST_FOLDED]
    gone = {id(entry) for group in groups for entry in group}
    return [
        *(group[0] | {"key": f"({len(group)} resources)", "kind": "only", "name": "their tags"} for group in groups),
        *(entry for entry in entries if id(entry) not in gone),
    ]


def _changes_only_tags(entry: Entry) -> bool:
    is_plain = entry["action"] == "update" and not any(
        entry[name] for name in ("note", "consequences", "takes_over", "objects")
    )
    return is_plain and all(field["field"].startswith(TAG_FIELDS) for field in entry["fields"])
