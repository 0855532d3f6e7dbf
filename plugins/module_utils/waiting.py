"""Waiting for a real condition, with a deadline and a word about what is going on."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from .errors import GroundworkError

T = TypeVar("T")

FIRST_REPORT_SECONDS = 2
REPORT_EVERY_SECONDS = 30


class NotYet(Exception):
    """Raised by a probe, with what it saw."""


class TimedOut(GroundworkError):
    pass


@dataclass(frozen=True)
class Waiter:
    timeout: float
    progress: Callable[[str], None]
    longest_pause: float = 3

    def until(self, what: str, probe: Callable[[], T]) -> T:
        """Call the probe until it returns."""
        started = time.monotonic()
        next_report: float = FIRST_REPORT_SECONDS
        while True:
            try:
                return probe()
            except NotYet as seen:
                waited = time.monotonic() - started
                if waited >= self.timeout:
                    raise TimedOut(f"gave up after {waited:.0f} s waiting for {what}; last seen: {seen}") from None
                if waited >= next_report:
                    self.progress(f"waiting for {what}: {seen} ({waited:.0f} s)")
                    next_report = waited + REPORT_EVERY_SECONDS
            # A tenth of the wait so far: quick things are seen at once, and slow ones cost few requests.
            time.sleep(min(max(waited / 10, 0.1), self.longest_pause, self.timeout - waited))
