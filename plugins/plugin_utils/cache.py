"""What is slow to make and the same in each run: the bytecode, of which Ansible keeps none, and the HCL grammar."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from ansible import constants

from ..module_utils.files import write_private


def private_folder(path: Path) -> Path | None:
    """What is in it gets executed, so it is not used if anybody else could write there."""
    try:
        path.mkdir(0o700, exist_ok=True)
        status = path.lstat()
    except OSError:
        return None
    return path if status.st_uid == os.geteuid() and not status.st_mode & 0o077 else None


FOLDER = private_folder(Path(constants.ANSIBLE_HOME, "groundwork-cache"))
_PLUGINS = f"{__name__.rsplit('.', 2)[0]}."


class _Loader(SourceFileLoader):
    """Python's own, but a __pycache__ in the collection would fail `ansible-galaxy collection verify`."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(_PLUGINS)):
            return None
        file = Path(path[0], f"{name.rpartition('.')[2]}.py")
        return spec_from_file_location(name, file, loader=cls(name, str(file))) if file.is_file() else None

    def get_data(self, path: str) -> bytes:
        return super().get_data(_moved(path))

    def set_data(self, path: str, data: Any, **_: Any) -> None:
        # On a full disk, Python before 3.12.8 keeps the part that fits, and each later import fails.
        with suppress(OSError):
            write_private(Path(_moved(path)), data)


def _moved(path: str) -> str:
    return f"{FOLDER}/{hashlib.sha256(os.fsencode(path)).hexdigest()}.pyc" if path.endswith(".pyc") else path


def keep_bytecode() -> None:
    if FOLDER:
        sys.meta_path.insert(0, _Loader)
