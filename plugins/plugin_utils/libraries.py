"""A clear word for a controller that lacks the packages with which inputs are read."""

from __future__ import annotations

from ..module_utils.errors import GroundworkError, bulleted
from ..module_utils.needs import lack_of

BASICS = ("ansible-core", "pydantic", "python-hcl2")
MISSING = [lack for name in BASICS if (lack := lack_of(name))]


def require_libraries() -> None:
    if MISSING:
        raise GroundworkError(bulleted("No input can be read, and nothing was changed:", MISSING))
