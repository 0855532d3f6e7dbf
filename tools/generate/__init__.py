"""The files that are derived from the declarations. Each module here that has `files` adds some."""

import importlib
import pkgutil
from collections.abc import Iterator
from pathlib import Path


def generated() -> Iterator[tuple[Path, str]]:
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            yield from getattr(importlib.import_module(f"{__name__}.{found.name}"), "files", tuple)()
