"""What both servers share: where the repositories are, a log, and what is to go wrong."""

import secrets
import threading
from collections import Counter
from pathlib import Path

from ..faults import Call, Fault, Faults
from .repository import Repository


def has_commands(data: bytes) -> bool:
    """A client that has nothing to push, or only pretends to, sends just flush packets."""
    return bool(data.strip(b"0"))


class Traffic:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._lock = threading.Lock()
        self.root = repository.path.parent
        # "read" and "offer" for each look at the branches, to fetch or to push, and "push" for each that is sent.
        self.requests: list[str] = []
        self.faults = Faults()
        self.due: Counter[str] = Counter()

    def find(self, name: str) -> Path | None:
        path = (self.root / name.strip("/")).resolve()
        return path if path.parent == self.root and path.is_dir() else None

    def note(self, request: str) -> None:
        with self._lock:
            self.requests.append(request)
            if self._take(f"commit before {request}"):
                self._repository.commit({f"others/{secrets.token_hex(4)}.txt": "Somebody was quicker.\n"})

    def fault_for(self, request: str) -> Fault:
        """Asked once for each request, before it is served."""
        fault = self.faults.take(Call("git", request, request == "push", "")) or Fault()
        if fault.after:
            fault.after()
        with self._lock:
            return Fault(lose_reply=True) if request == "push" and self._take("lost reply") else fault

    def _take(self, fault: str) -> bool:
        due = self.due[fault] > 0
        self.due[fault] -= due
        return due
