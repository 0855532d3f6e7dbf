"""The two forms of defined tags."""

from __future__ import annotations

from typing import Any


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
