"""Writing a file that may hold a secret."""

from __future__ import annotations

import fcntl
import os
import tempfile
from pathlib import Path


def write_private(path: Path, content: str | bytes) -> None:
    """Whole or not at all, and never readable by others."""
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        Path(name).replace(path)
    except OSError as error:
        # A write that fails names no file.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        Path(name).unlink(missing_ok=True)


def append_line(path: Path, line: str) -> None:
    """The same for one more line."""
    path.touch(0o600)
    with path.open("a+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        size = file.seek(0, os.SEEK_END)
        # A writer that was killed may have left half a line.
        is_whole = not size or os.pread(file.fileno(), 1, size - 1) == b"\n"
        rest = ("" if is_whole else "\n").encode() + line.encode() + b"\n"
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(size)
            raise
