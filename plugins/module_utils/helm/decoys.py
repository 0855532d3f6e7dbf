"""What a chart makes of a secret, in whatever way. A render with other secrets shows where that is."""

from __future__ import annotations

import string
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from os.path import commonprefix
from typing import Any

from ..kube.changed_paths import Path
from ..kube.places import without_flag
from ..reconcile.values import leaves, map_leaves
from .values import as_text

_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_NEXT = str.maketrans("".join(_ALPHABETS), "".join(one[1:] + one[0] for one in _ALPHABETS))

# An object's kind, its name, and the lines of each field.
Outline = tuple[str, str, list[tuple[Path, list[str]]]]


@dataclass
class Derived:
    # For each line that depends on a secret, what the other render has in that field.
    lines: dict[tuple[Path, str], list[str]] = field(default_factory=dict)
    # For each such name of an object or a key, the beginning that does not depend on one.
    names: dict[str, str] = field(default_factory=dict)
    # A chart that does not render with other secrets may have made anything of them.
    is_unknown: bool = False


def derived(sides: list[Any], secrets: Collection[str], render: Callable[[Any], list[Outline]]) -> Derived:
    """`sides` are the new values and the old."""
    found, tried = Derived(), set[str]()
    for values in sides:
        own = {_secret_in(one, secrets) for one in leaves(values)} - {""}
        if own - tried:
            tried |= own
            # A chart may insist on a key's length.
            decoys = (render(map_leaves(values, partial(_decoy, secrets, more))) for more in ("1", ""))
            real = render(values)
            decoy = next(filter(None, decoys), []) if real else []
            found.is_unknown |= not decoy
            _compare(real, decoy, found)
    return found


def _secret_in(value: Any, secrets: Collection[str]) -> str:
    text = as_text(value)
    return next((one for one in (text, without_flag(text)) if one in secrets and not isinstance(value, bool)), "")


def _decoy(secrets: Collection[str], more: str, value: Any) -> Any:
    """A secret differs in every letter and digit, and a text is longer by `more`. It keeps its shape."""
    if not (secret := _secret_in(value, secrets)):
        return value
    if isinstance(value, int | float):
        return value + int("1" * len(str(abs(int(value)))))
    return value.removesuffix(secret) + secret.translate(_NEXT) + ("" if secret.endswith(("\n", "=")) else more)


def _compare(real: list[Outline], decoy: list[Outline], found: Derived) -> None:
    """An object or a field that only one of them has is the chart's own text, and tells only that it was chosen."""
    is_alike = [one[0] for one in real] == [one[0] for one in decoy]
    for (_, name, fields), (_, other_name, others) in _pairs(real, decoy, 2, is_alike=is_alike):
        names = [(name, other_name)]
        for (path, lines), (other_path, instead) in _pairs(fields, others, 1, is_alike=len(fields) == len(others)):
            found.lines |= {(path, line): instead for line in {*lines} - {*instead}}
            names += zip(*([step.strip("[]") for step in one] for one in (path, other_path)), strict=False)
        found.names |= {one: commonprefix([one, other]) for one, other in names if one != other}  # noqa: RUF071


def _pairs(real: list[Any], decoy: list[Any], length: int, *, is_alike: bool) -> Iterator[tuple[Any, Any]]:
    """By their first members. If the lists are alike, the rest go by their order, since a secret renamed them."""
    mine, others = ({one[:length]: one for one in side} for side in (real, decoy))
    yield from ((one, others[key]) for key, one in mine.items() if key in others)
    if is_alike:
        renamed = [mine[key] for key in mine if key not in others], [others[key] for key in others if key not in mine]
        yield from zip(*renamed, strict=False)
