"""A release's values: merging them as Helm does, and telling of their changes without giving a secret away."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Any

from ..errors import GroundworkError
from ..kube.changed_paths import ABSENT, Path, changed_paths
from ..kube.go_yaml import check_size, read_mappings
from ..reconcile.differences import Difference
from ..reconcile.values import UNKNOWN

HIDDEN = "(hidden)"
# Nobody can say which of an old release's values were secret, so text is hidden unless its name is one of these.
_HARMLESS = re.compile(
    r"(image|repository|registry|tag|version|(image)?pullpolicy|type|cpu|memory|size|storage(class(name)?)?"
    r"|host(name)?|(log)?level|(ingress)?classname|region|schedule)",
    re.IGNORECASE,
)
_SENSITIVE = re.compile(r"pass|secret|token|key|cred|auth|licen[sc]e|salt|(^|\.)pin$", re.IGNORECASE)
# A URL with a user or a query, or a connection string.
_CREDENTIALS = re.compile(r"[?=;\n]|@(?!sha256:)|/p/")
# Shorter text is too likely to be part of an error's own words.
_SHORTEST_MASKED = 6


def merged_values(given: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for layer in given if isinstance(given, list) else [given]:
        if isinstance(layer, str) and "\n" not in layer and ": " not in layer:
            documents = read_mappings(layer)
        elif isinstance(layer, dict | None):
            documents = [layer or {}]
        else:
            raise GroundworkError("each entry of values is a mapping or a file's name. For YAML text, use from_yaml")
        for document in documents:
            check_size("values", document)
            values = _merged(values, _as_json(document))
    return values


def _as_json(document: dict[str, Any]) -> dict[str, Any]:
    try:
        # Keys become text, and so does a date that Ansible made of unquoted text.
        return json.loads(json.dumps(document, default=str, allow_nan=False))
    except (TypeError, ValueError):
        raise GroundworkError("values holds a key or a number that JSON can't. Put it in quotes") from None


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge. Anything else replaces, and a null stays, to take away the chart's own default."""
    both = [key for key, value in over.items() if isinstance(value, dict) and isinstance(base.get(key), dict)]
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def value_differences(old: Any, new: Any, shown: Collection[str], secrets: Collection[str]) -> list[Difference]:
    def told(path: Path, value: Any, other: Any) -> Any:
        if value is ABSENT:
            return None
        if isinstance(value, str) and value.startswith(UNKNOWN):
            return UNKNOWN
        is_secret = any(isinstance(side, str) and side in secrets for side in (value, other))
        return HIDDEN if is_secret or not _may_show(path, value, shown) else "null" if value is None else value

    return [
        Difference(("values", *path), told(path, before, after), told(path, after, before))
        for path, before, after in changed_paths(old, new)
    ]


def hidden_texts(values: Any, shown: Collection[str]) -> set[str]:
    """What must not appear in an error."""
    texts = set()
    for path, _, value in changed_paths(ABSENT, values):
        text, sensitive = str(value), _SENSITIVE.search(".".join(path))
        if not _may_show(path, value, shown) and (sensitive or len(text) >= _SHORTEST_MASKED):
            # A parser that trips over a password quotes only a piece of it.
            texts |= {text, *(re.findall(rf"\w{{{_SHORTEST_MASKED},}}", text) if sensitive else ())}
    return texts


def _may_show(path: Path, value: Any, shown: Collection[str]) -> bool:
    dotted = ".".join(path)
    if isinstance(value, bool) or value in (None, "", [], {}):
        return True
    if isinstance(value, dict | list):
        return False
    if any(fnmatchcase(dotted, pattern) for pattern in shown):
        return True
    if _SENSITIVE.search(dotted):
        return False
    return not isinstance(value, str) or bool(_HARMLESS.fullmatch(path[-1]) and not _CREDENTIALS.search(value))
