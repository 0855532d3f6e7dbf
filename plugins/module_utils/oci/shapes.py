"""Checking shape names at the plan, since a wrong one would otherwise show only after the image import."""

from __future__ import annotations

import difflib
from collections.abc import Collection

from .cloud import Cloud


def unknown_shapes(cloud: Cloud, shapes: Collection[str]) -> list[str]:
    if not shapes:
        return []
    offered = {one["shape"].lower(): one["shape"] for one in cloud.pages("compute", "list_shapes", cloud.compartment)}
    problems = []
    for shape in sorted(set(shapes) - set(offered.values())):
        close = [offered[name] for name in difflib.get_close_matches(shape.lower(), offered)]
        hint = f". The closest are {', '.join(close)}" if close else ""
        problems.append(f"this compartment is offered no shape {shape}{hint}")
    return problems
