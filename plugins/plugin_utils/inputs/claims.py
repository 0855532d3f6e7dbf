"""Two hosts with the same identifying inputs are one cluster. Each would build, prune and destroy the other's."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ansible import constants

from ..stacks import STACKS
from .declare import StackInputs
from .gather import Gatherer


def rival_in_this_run(host: str, settings: StackInputs) -> str | None:
    """Each host leaves its name under its claim, which costs a fleet nothing. The first one keeps it."""
    link = Path(constants.DEFAULT_LOCAL_TMP) / f"claim-{hashlib.sha256(settings.claim.encode()).hexdigest()}"
    with suppress(FileExistsError):
        link.symlink_to(host)
    holder = os.fspath(link.readlink())
    return None if holder == host else holder


def rival_among(others: Iterable[tuple[str, Gatherer]], stack: str, settings: StackInputs) -> str | None:
    """Reads the other hosts' inputs. Before a destroy, that is worth its time."""
    for host, gatherer in others:
        theirs = gatherer.settings(stack, STACKS[stack].settings, STACKS[stack].identity)
        if theirs and theirs.claim == settings.claim:
            return host
    return None
