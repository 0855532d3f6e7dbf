"""A clear word for a controller that lacks the packages with which inputs are read."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from ..module_utils.errors import GroundworkError

MISSING = [package for module, package in (("pydantic", "pydantic"), ("hcl2", "python-hcl2")) if not find_spec(module)]


def require_libraries() -> None:
    if MISSING:
        command = f"{sys.executable} -m pip install {' '.join(MISSING)}"
        raise GroundworkError(f"Python packages are missing. Install them with: {command}")
