"""The values that no input switches, from the files in data/."""

from __future__ import annotations

from pathlib import Path
from string import Template
from typing import Any

from ...module_utils.kube.go_yaml import documents
from ...module_utils.reconcile.values import map_leaves


def fixed_values(name: str, **words: str) -> dict[str, Any]:
    """Each $word is filled in after the file is read, so whatever it holds stays text."""
    (values,) = documents((Path(__file__).parent / "data" / f"{name}.yml").read_text())
    return map_leaves(values, lambda leaf: Template(leaf).substitute(words) if isinstance(leaf, str) else leaf)


def at(path: str, value: Any) -> dict[str, Any]:
    """The value under a path of keys, written with slashes."""
    for key in reversed(path.split("/")):
        value = {key: value}
    return value
