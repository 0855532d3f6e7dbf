"""What each part's resources may stand on, and what the stack needs on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

STANDS_ON = {"controllers": ("flux/git", "flux/objects")}


def libraries(settings: Mapping[str, Any]) -> list[str]:
    return ["kubernetes"]
