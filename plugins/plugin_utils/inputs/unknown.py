"""Names that are neither inputs nor known to be harmless. Each is an error, unless the user lists it as their own."""

from __future__ import annotations

import difflib
import math
from collections.abc import Collection, Iterator
from typing import Any, get_args, get_origin

import yaml
from pydantic import BaseModel

from ..actions import native
from ..models.foreign import ForeignNames
from .given import Given

IGNORE = "groundwork_ignore_inputs"
# How alike two names must be for one to count as a typo of the other.
CLOSE = 0.8
_OFFER = "If a name above is your own and no typo, list it among the host's variables. This line lists them all:\n"


def closest(name: str, known: Collection[str], likeness: float = CLOSE) -> str | None:
    return next(iter(difflib.get_close_matches(name.lower(), known, 1, likeness)), None)


def unswapped(name: str, known: Collection[str]) -> str | None:
    """The known name that this is with two letters exchanged. In a short name, `closest` takes that for a wide gap."""
    swaps = (name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in range(len(name) - 1))
    return next((one for one in swaps if one in known), None)


class UnknownNames:
    """Adds to a host's problems, and keeps one line among them that would let all these names pass."""

    def __init__(self, problems: list[str], listed: list[str]) -> None:
        self._problems, self._listed = problems, listed
        self._offered = dict.fromkeys(listed)

    def is_listed(self, *spellings: str) -> bool:
        return any(name in self._listed for name in spellings)

    def refuse(self, name: str, problem: str) -> None:
        self._problems.append(problem)
        # Ansible tags the names that it has read from a file, and PyYAML can't write those.
        self._offered[native(name)] = None

    def offer_the_line(self) -> None:
        if self._offered.keys() - self._listed:
            names = yaml.safe_dump(list(self._offered), default_flow_style=True, width=math.inf, allow_unicode=True)
            others = [problem for problem in self._problems if not problem.startswith(_OFFER)]
            self._problems[:] = [*others, f"{_OFFER}{IGNORE}: {names.strip()}"]

    def without_unknown_keys(self, name: str, variable: str, kind: Any, entry: Given, foreign: ForeignNames) -> Any:
        """An input's value with only the keys that it takes, at any depth."""
        shapes = dict(_shapes(kind, name)) | dict(foreign.keys)
        where, written = entry.where, name if entry.origin else variable

        def takes(path: str, shown: str, key: Any, value: Any) -> bool:
            inner = f"{path}.{key}"
            if key in shapes[path]:
                return True
            below = inner.removeprefix(name)
            if (unbuilt := foreign.unbuilt.get(inner)) and unbuilt.is_asked_for(value):
                self._problems.append(where + unbuilt.refusal(f"{shown}.{key}", value))
            elif not foreign.knows(inner) and not self.is_listed(inner, variable + below):
                meant = foreign.meant.get(inner) or closest(str(key), shapes[path])
                hint = f"Did you mean {meant}?" if meant else f"They are {', '.join(shapes[path])}"
                self.refuse(written + below, f"{where}{shown}: {key} is not one of its keys. {hint}")
            return False

        def cleaned(path: str, shown: str, value: Any) -> Any:
            if isinstance(value, dict) and path in shapes:
                kept = {key: item for key, item in value.items() if takes(path, shown, key, item)}
                return {key: cleaned(f"{path}.{key}", f"{shown}.{key}", item) for key, item in kept.items()}
            if not any(one.startswith(f"{path}.*") for one in shapes):
                return value
            if isinstance(value, dict):
                return {key: cleaned(f"{path}.*", f"{shown}[{key}]", item) for key, item in value.items()}
            if isinstance(value, list):
                return [cleaned(f"{path}.*", f"{shown}[{index}]", item) for index, item in enumerate(value)]
            return value

        return cleaned(name, written, entry.value)


def _shapes(kind: Any, path: str) -> Iterator[tuple[str, Collection[str]]]:
    """The keys of each model inside a type, by its path."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        yield path, kind.model_fields
        for name, field in kind.model_fields.items():
            yield from _shapes(field.annotation, f"{path}.{name}")
    for inner in get_args(kind):
        yield from _shapes(inner, f"{path}.*" if get_origin(kind) in (dict, list) else path)
