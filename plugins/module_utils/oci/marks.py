"""How a resource says that it is ours, and which of its entries we put there. These formats are stored in the cloud."""

from __future__ import annotations

import hashlib
from typing import Any

from ..reconcile.model import Scope

OWNER = "groundwork-owner"
KEY = "groundwork-key"
# Lists our entries in fields that others also write: tags, listeners, attachments and the like.
ENTRIES = "groundwork-entries"
# A tag's value holds 256 characters, so each entry is listed by a digest of six.
MAX_ENTRIES = 36


def owner_tags(scope: Scope, key: str) -> dict[str, str]:
    return {OWNER: scope.owner, KEY: scope.full_key(key)}


def rule_description(scope: Scope) -> str:
    return f"{OWNER}={scope.owner}"


def entry_mark(field: str, entry: Any) -> str:
    return hashlib.sha256(f"{field}:{entry}".casefold().encode()).hexdigest()[:6]


def entry_marks(tags: dict[str, str]) -> set[str]:
    return set(tags.get(ENTRIES, "").split())


def select(entries: Any, keep: Any) -> Any:
    """The entries of a mapping or a list for which `keep(name)` holds."""
    if isinstance(entries, dict):
        return {name: value for name, value in entries.items() if keep(name)}
    return [entry for entry in entries if keep(entry)]


def flat_tags(defined: dict[str, dict[str, Any]] | None) -> dict[str, str]:
    """Defined tags as NAMESPACE.KEY, the way people write them."""
    return {f"{space}.{key}": value for space, tags in (defined or {}).items() for key, value in tags.items()}


def nested_tags(flat: dict[str, str]) -> dict[str, dict[str, str]]:
    nested: dict[str, dict[str, str]] = {}
    spelling: dict[str, str] = {}
    for name, value in flat.items():
        space, _, key = name.partition(".")
        nested.setdefault(spelling.setdefault(space.casefold(), space), {})[key] = value
    return nested


def respell(entries: dict[str, Any], like: dict[str, Any]) -> dict[str, Any]:
    """OCI takes a defined tag's name in any letter case, and answers in the case of its definition."""
    spelling = {name.casefold(): name for name in like}
    return {spelling.get(name.casefold(), name): value for name, value in entries.items()}
