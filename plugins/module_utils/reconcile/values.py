"""Values that are not known yet, and values as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

UNKNOWN = "(known after apply)"


@dataclass(frozen=True)
class Ref:
    """An output of another resource of the same part."""

    key: str
    output: str = "id"


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: map_leaves(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_leaves(item, change) for item in value]
    return change(value)


def has_unknown(value: Any) -> bool:
    return any(UNKNOWN in str(leaf) for leaf in leaves(value))


def plain(value: Any) -> Any:
    """The value for a result: a kind's own small classes, such as a rule, become their text."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, float) and leaf.is_integer():
            return int(leaf)
        return leaf if isinstance(leaf, str | int | float | None) else str(leaf)

    return map_leaves(value, convert)
