"""The file that says whose each file of a directory is. Repositories store this format."""

from __future__ import annotations

import json
import posixpath
from dataclasses import dataclass
from typing import Any

from ..errors import GroundworkError
from .paths import fault_in

FORMAT = 1


@dataclass(frozen=True)
class Claim:
    owner: str
    part: str
    guarded: bool


Ledger = dict[str, Claim]


def dump(ledger: Ledger) -> bytes | None:
    owners: dict[str, Any] = {}
    for path, claim in ledger.items():
        owners.setdefault(claim.owner, {}).setdefault(claim.part, {})[path] = {"guarded": claim.guarded}
    text = json.dumps({"format": FORMAT, "owners": owners}, indent=2, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode() if ledger else None


def load(what: str, content: bytes) -> Ledger:
    try:
        stored = json.loads(content.decode("utf-8-sig"))
        if stored["format"] > FORMAT:
            raise GroundworkError(f"{what} has format {stored['format']}, from a newer groundwork.platform. Upgrade")
        claims = [
            (path, Claim(owner, part, facts["guarded"]))
            for owner, parts in stored["owners"].items()
            for part, files in parts.items()
            for path, facts in files.items()
        ]
        if len(dict(claims)) == len(claims) and all(_is_sound(path, claim) for path, claim in claims):
            return dict(claims)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise GroundworkError(
        f"{what} is damaged. It lists the files that are ours: restore it from the history, or delete it and adopt them"
    )


def _is_sound(path: str, claim: Claim) -> bool:
    return path == posixpath.normpath(path) != "." and not fault_in(path) and isinstance(claim.guarded, bool)
