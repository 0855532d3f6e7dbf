"""Text that one task hands to a later one through the run's private folder, so that no result holds it."""

from __future__ import annotations

import re
import secrets
from pathlib import Path

from .errors import GroundworkError
from .files import write_private
from .operation import Runtime

HANDOVER = "groundwork_handover"


def private_file(runtime: Runtime, text: str) -> Path | None:
    """It goes when the playbook ends. An ordinary module has no such folder, and gets None."""
    if not runtime.scratch:
        return None
    path = Path(runtime.scratch) / f"handover-{secrets.token_hex(16)}"
    write_private(path, text)
    return path


def hand_over(runtime: Runtime, text: str) -> dict[str, str] | None:
    path = private_file(runtime, text)
    return {HANDOVER: path.name} if path else None


def taken(runtime: Runtime, reference: dict[str, str]) -> str:
    # A name and never a path: values may come from a Git repository, and must not name the controller's files.
    name = str(reference[HANDOVER])
    path = Path(runtime.scratch or "") / name
    if not (runtime.scratch and re.fullmatch(r"handover-[0-9a-f]{32}", name) and path.is_file()):
        raise GroundworkError(f"{HANDOVER} holds only in the playbook that made it, and on a local connection")
    return path.read_text(encoding="utf-8")
