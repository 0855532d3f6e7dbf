"""Waiting for a real condition, with a deadline and a word about what is going on."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from math import inf
from typing import TypeVar

from .errors import GroundworkError

T = TypeVar("T")

FIRST_REPORT_SECONDS = 2
REPORT_EVERY_SECONDS = 30
# Between two looks at a cloud's work: near its expected end, and long after it.
SHORTEST_PAUSE_SECONDS, IDLE_PAUSE_SECONDS = 0.4, 10


@dataclass
class Forecast:
    """How long a cloud's work should take. A wrong one costs a pause at most."""

    seconds: float
    since: float = field(default_factory=lambda: time.monotonic())
    # Shared by waits that end at about the same time. One polls, and the others look once it has ended.
    queue: threading.Lock = field(default_factory=threading.Lock)
    percent: float = 0
    # The seconds that the percentage implies. It is trusted only while it grows.
    measured: float = 0
    # What was accepted for deletion does not fail at once, as a new resource may.
    may_fail_at_once: bool = True

    def correct(self, percent: float) -> None:
        self.measured = (time.monotonic() - self.since) * 100 / percent if percent > self.percent else 0
        self.percent = percent

    @property
    def left(self) -> float:
        return self.since + (self.measured or self.seconds) - time.monotonic()

    def pause(self) -> float:
        near = min(max(abs(self.left) / 5, SHORTEST_PAUSE_SECONDS), IDLE_PAUSE_SECONDS)
        far = min(self.left / (2 if self.measured else 10), REPORT_EVERY_SECONDS)
        # What ends or fails at once is seen soon, whatever was expected.
        age = time.monotonic() - self.since
        return min(max(near, far), (age + 1) / 2 if self.may_fail_at_once else inf, 2 * age)


class Forecaster:
    """For the waits of one kind of resource."""

    def __init__(self, usual_seconds: Mapping[str, float], under_way: Mapping[str, float]) -> None:
        self._usual, self._under_way = usual_seconds, under_way
        self._queues: dict[str, threading.Lock] = {}

    def __call__(self, action: str, key: str | None = None) -> Forecast:
        since = self._under_way.get(f"{action} {key}", time.monotonic())
        queue = self._queues.setdefault(action, threading.Lock())
        return Forecast(self._usual.get(action, 0), since, queue, may_fail_at_once=action != "delete")


class NotYet(Exception):
    """Raised by a probe, with what it saw. `more` costs requests, so it is asked only for a line that is shown."""

    def __init__(self, seen: object, forecast: Forecast | None = None, more: Callable[[], str] = str) -> None:
        super().__init__(seen)
        self.forecast, self._more = forecast, more

    def in_full(self) -> str:
        with suppress(GroundworkError):
            return ", ".join(filter(None, [str(self), self._more()]))
        return str(self)


def after_its_turn(forecast: Forecast, status: str, probe: Callable[[], T]) -> Callable[[], T]:
    """For work that was just seen under way: the probe is first called when it has its turn in the queue."""
    seen = [NotYet(status, forecast)]

    def later() -> T:
        if seen:
            raise seen.pop()
        return probe()

    return later


class TimedOut(GroundworkError):
    pass


@dataclass(frozen=True)
class Waiter:
    timeout: float
    progress: Callable[[str], None]
    longest_pause: float = 3

    def until(self, what: str, probe: Callable[[], T]) -> T:
        """Call the probe until it returns."""
        started, is_first = time.monotonic(), False
        next_report: float = FIRST_REPORT_SECONDS
        with ExitStack() as place:
            while True:
                try:
                    return probe()
                except NotYet as error:
                    seen, forecast, waited = error, error.forecast, time.monotonic() - started
                if (left := self.timeout - waited) <= 0:
                    raise TimedOut(f"gave up after {waited:.0f} s waiting for {what}; last seen: {seen.in_full()}")
                if waited >= next_report:
                    self.progress(f"waiting for {what}: {seen.in_full()} ({waited:.0f} s)")
                    next_report = waited + REPORT_EVERY_SECONDS
                if forecast and not is_first:
                    patience = max(forecast.left, 0) + REPORT_EVERY_SECONDS
                    if is_first := forecast.queue.acquire(timeout=min(patience, left)):
                        place.callback(forecast.queue.release)
                    continue
                # A tenth of the wait so far: quick things are seen at once, and slow ones cost few requests.
                pause = min(max(waited / 10, 0.1), self.longest_pause)
                time.sleep(min(max(pause, forecast.pause() if forecast else 0), left))
