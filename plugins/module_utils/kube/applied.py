"""Telling from a live object's managedFields that a server-side apply would change nothing, which saves its dry run."""

from __future__ import annotations

import json
from typing import Any

from .changed_paths import ABSENT, changed_paths
from .cluster import Object


def is_applied(body: Object, live: Object, manager: str) -> bool:
    """True if all that it states is there, and it still states all that the manager holds. False if in any doubt."""
    own = (manager, "Apply", body["apiVersion"], None)
    return any(
        tuple(map(entry.get, ("manager", "operation", "apiVersion", "subresource"))) == own
        and _holds(body, live, entry.get("fieldsV1") or {})
        for entry in live["metadata"].get("managedFields") or []
    )


def _holds(stated: Any, live: Any, held: dict[str, Any]) -> bool:
    # Without steps below it, a value may be atomic: an apply would then remove what others added to it.
    steps = held.keys() - {"."}
    if steps and isinstance(stated, dict) and isinstance(live, dict):
        return steps <= {f"f:{name}" for name in stated} and all(
            _holds(value, live.get(name, ABSENT), held.get(f"f:{name}", {})) for name, value in stated.items()
        )
    if steps and all(step.startswith("k:") for step in steps) and isinstance(stated, list) and isinstance(live, list):
        keys = {step: json.loads(step[2:]).items() for step in steps}
        found = [[step for step, key in keys.items() if key <= item.items()] for item in live]
        # An apply also puts the items in its own order.
        return (
            len(stated) == len(live) == len(steps)
            and all(len(some) == 1 for some in found)
            and all(_holds(one, there, held[step]) for one, there, [step] in zip(stated, live, found, strict=True))
        )
    return not any(changed_paths(stated, live))
