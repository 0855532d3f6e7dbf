"""Where a call's clone lies, and taking turns with the other hosts of a playbook."""

from __future__ import annotations

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..operation import Params, Runtime
from ..waiting import NotYet, Waiter
from .address import checked_branch, checked_url
from .binary import Git
from .branch import Branch


@contextmanager
def opened(params: Params, runtime: Runtime, *, writing: bool) -> Iterator[Branch]:
    """The branch, freshly read. Its clone serves the later passes too."""
    url, name = checked_url(params["url"]), checked_branch(params["branch"])
    with TemporaryDirectory(dir=runtime.scratch) as private, ExitStack() as held:
        shared = Path(runtime.scratch or private)
        clone = shared / _file_name(url, name, params["owner"], params["part"])
        git = Git(url, clone, Path(private), params, runtime)
        # Writers that took no turns would all fetch and push again for each one that wins.
        for path in [shared / _file_name(url, name), clone] if writing else [clone]:
            held.enter_context(_locked(path, Waiter(params["wait_timeout"], runtime.progress), runtime))
        branch = Branch(git, name)
        branch.refresh(runtime.replies if params["phase"] == "plan" else None)
        yield branch


def _file_name(*identity: str | None) -> str:
    return f"git-{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"


@contextmanager
def _locked(path: Path, waiter: Waiter, runtime: Runtime) -> Iterator[None]:
    def lock() -> None:
        runtime.exit_if_abandoned()
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise NotYet("another host is at work on it") from None

    with path.with_suffix(".lock").open("w") as file:
        waiter.until("a turn at the branch", lock)
        yield
