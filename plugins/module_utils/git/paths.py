"""Paths inside a repository."""

from __future__ import annotations

import posixpath
import re

LEDGER = ".groundwork-files"


def fault_in(path: str) -> str:
    """What is wrong with a relative path, if anything."""
    parts = posixpath.normpath(path).split("/")
    if not path.isprintable() or "\\" in path:
        return "holds a backslash or a control character"
    if parts[0] in ("", ".."):
        return "is absolute, or leads out with .."
    # The other spellings are the same folder on Windows or macOS.
    if any(re.fullmatch(r"(\.git|git~1)[. ]*(:.*)?", part, re.IGNORECASE) for part in parts):
        return "enters .git"
    return f"is the name of the ledger, {LEDGER}" if LEDGER in parts else ""


def joined(directory: str, path: str) -> str:
    return posixpath.normpath(f"{directory}/{path}")


def folders_of(path: str) -> list[str]:
    return [path[: slash.start()] for slash in re.finditer("/", path)]
