"""Replies to reads, kept in a file so that the tasks of one plan need not wait for them one after another."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..reconcile.parallel import Once


class Reply(NamedTuple):
    data: Any
    next_page: str | None
    headers: dict[str, str]


class Replies:
    def __init__(self, path: str | None = None) -> None:
        self._by_request: dict[str, str] = json.loads(Path(path).read_text()) if path else {}
        self._once = Once()

    def get(self, request: object) -> Reply | None:
        kept = self._by_request.get(repr(request))
        return Reply(*json.loads(kept)) if kept else None

    def record(self, request: object, send: Callable[[], Any]) -> Reply | None:
        """Sent once, however many parts ask. Each gets a copy of its own."""
        response = self._once(repr(request), send)
        self._by_request.setdefault(repr(request), json.dumps([response.data, response.next_page, {}]))
        return self.get(request)

    def save(self, folder: str) -> str:
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
            json.dump(self._by_request, file)
        return file.name
