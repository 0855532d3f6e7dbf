"""Comparing what is there with what is wanted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .values import UNKNOWN


@dataclass(frozen=True)
class Difference:
    path: tuple[str, ...]
    old: Any
    new: Any
    # Our own bookkeeping: a plan shows it only when nothing else differs.
    minor: bool = False

    @property
    def field(self) -> str:
        return ".".join(self.path)


# Where a plan can't tell which fields will change, it allows a change to any.
UNKNOWN_CONTENT = Difference(("content",), "as it is", UNKNOWN)


def differences(have: Any, want: Any, path: tuple[str, ...] = ()) -> list[Difference]:
    """Mappings are compared key by key. Lists are sets: old is what goes, and new is what comes."""
    if isinstance(want, dict) and isinstance(have, dict):
        keys = {**want, **have}
        return [found for key in keys for found in differences(have.get(key), want.get(key), (*path, key))]
    if isinstance(want, list):
        had, wanted = dict.fromkeys(have or []), dict.fromkeys(want)
        going = [item for item in had if item not in wanted]
        coming = [item for item in wanted if item not in had]
        return [Difference(path, going, coming)] if going or coming else []
    return [] if have == want else [Difference(path, have, want)]


def stated(have: Any, want: Any) -> Any:
    """The part of `have` that `want` speaks of, which leaves out the defaults that a server fills in."""
    if isinstance(want, dict) and isinstance(have, dict):
        return {key: stated(have.get(key), item) for key, item in want.items()}
    return have
