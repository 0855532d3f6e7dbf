"""What the stacks' filters share."""

from __future__ import annotations

from typing import Any


def stated(value: Any) -> Any:
    """To a module, an option that is null is not the same as one that is left out."""
    if isinstance(value, dict):
        return {name: stated(item) for name, item in value.items() if item is not None}
    return list(map(stated, value)) if isinstance(value, list | tuple) else value
