"""What each part's resources may stand on, and what the stack needs on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

STANDS_ON = {
    "releases": ("app_platform/basics",),
    "mesh": ("app_platform/basics", "app_platform/releases"),
}


def libraries(settings: Mapping[str, Any]) -> list[str]:
    return ["kubernetes"]
