"""Comparing nested data path by path. Unlike in the core's comparison, a list's order matters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

Path = tuple[str, ...]


class _Absent:
    def __repr__(self) -> str:
        return "(none)"


ABSENT: Any = _Absent()


def same(one: Any, other: Any) -> bool:
    """As JSON in Go sees it: every number is a float, and true is not 1."""
    if isinstance(one, bool) or isinstance(other, bool):
        return one is other
    if isinstance(one, int | float) and isinstance(other, int | float):
        return float(one) == float(other)
    return one == other


def value_at(data: Any, path: Sequence[str]) -> Any:
    for step in path:
        data = data.get(step) if isinstance(data, dict) else None
    return data


def changed_paths(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Each leaf that differs. What is added or removed is told leaf by leaf too, so that each is masked on its own."""
    for container in (dict, list):
        sides = [side for side in (old, new) if side is not ABSENT]
        if all(isinstance(side, container) for side in sides) and any(sides):
            before, after = (_keyed(side) for side in (old, new))
            for key in after | before:
                yield from changed_paths(before.get(key, ABSENT), after.get(key, ABSENT), (*path, key))
            return
    if not same(old, new):
        yield path, old, new


def _keyed(side: Any) -> dict[str, Any]:
    if isinstance(side, list):
        return {str(index): item for index, item in enumerate(side)}
    return {} if side is ABSENT else side
