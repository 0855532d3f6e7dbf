"""One writer at a time: a lease, kept in the target itself and timed by that server's clock."""

from __future__ import annotations

import hashlib
import json
import os
import re
import secrets
import socket
import threading
import time
import uuid
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import ClassVar

from .errors import GroundworkError
from .operation import Runtime
from .waiting import NotYet, TimedOut, Waiter

# Targets store these names and this format.
RECORD = "groundwork-lease"
HOLDER = "groundwork-holder"
FORMAT = 1

# Seconds after a renewal at which the next is due, the holder stops writing, and others may take over.
RENEW_SECONDS = 40
WRITE_SECONDS = 80
LEASE_SECONDS = 110
TICK_SECONDS = 0.5
# How long a read may lag behind a write.
LAG_SECONDS = 20
# How far the time in a renewal may be from the server's.
DRIFT_SECONDS = 5

Entries = dict[str, str]


class Denied(GroundworkError):
    """The login lacks a right."""


@dataclass(frozen=True)
class Reading:
    # The reply's Date header.
    date: str
    # Names this one state of the lease to `renew` and `delete`. None if there is no lease.
    version: str | None = None
    entries: Entries | None = None


class Store(ABC):
    """Where one lease is kept. Any write may have been carried out although it says that it was not."""

    place: str
    rights: ClassVar[str]
    # Whether a renewal changes the version, so that whoever saw the lease expire can no longer delete it.
    compares_and_swaps: ClassVar[bool] = True
    # One that does not must keep the Date header of its last reply.
    date = ""

    @abstractmethod
    def read(self) -> Reading: ...

    @abstractmethod
    def create(self, entries: Entries) -> str | None:
        """Its version, or None if the name is taken."""

    @abstractmethod
    def renew(self, version: str, entries: Entries) -> str | None:
        """Its next version, or None if that one is gone."""

    @abstractmethod
    def delete(self, version: str) -> bool:
        """False if that version is gone."""

    def close(self) -> None:  # noqa: B027
        """Let go of any connection. A later call opens a new one."""


def name_for(owner: str, within: str = "") -> str:
    """Valid for a launch template, a bucket and a Kubernetes object."""
    words = "-".join(re.findall("[a-z0-9]+", owner.lower()[:32]))
    return f"{RECORD}-{words}-{_digest(owner + within)[:12]}"


@dataclass(frozen=True)
class Record:
    who: str
    token: str
    machine: str
    pid: int
    since: int
    renewed: int

    @property
    def entries(self) -> Entries:
        """Two, since a tag's value holds 256 characters."""
        fields = asdict(self)
        return {HOLDER: fields.pop("who")[:256], RECORD: json.dumps({"format": FORMAT} | fields)}

    def is_dead(self, now: int) -> bool:
        return now - self.renewed >= LEASE_SECONDS or (self.machine == _machine() and not _runs(self.pid))

    def __str__(self) -> str:
        return f"held by {self.who} since {time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime(self.since))} UTC"


class Lease:
    """For one use: `take`, `require` before each write, and `release`."""

    def __init__(self, store: Store, who: str, runtime: Runtime) -> None:
        self._store, self._runtime = store, runtime
        self._record = Record(who, secrets.token_hex(8), _machine(), os.getpid(), 0, 0)
        self._version: str | None = None
        # By this machine's clock, and never later than the record says.
        self._renewed = self._server_ahead = 0.0
        self._lost = ""
        self._trouble = "this machine was asleep, or the server did not answer"
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def take(self, timeout: float) -> bool:
        """True if it had to wait for a live holder."""
        try:
            waited = self._outwait(timeout, taking=True)
        except Denied as error:
            raise GroundworkError(
                f"Can't take the lock, {self._store.place}: {str(error).rstrip('.')}. It needs {self._store.rights}."
                " To run without a lock, set groundwork_lock=false."
            ) from None
        finally:
            if not self._version:
                self._store.close()
        self._keeper.start()
        return waited

    def await_free(self, timeout: float) -> bool:
        """The same, but it takes nothing."""
        try:
            return self._outwait(timeout, taking=False)
        except Denied:
            return False
        finally:
            self._store.close()

    def require(self) -> None:
        if self._has_lapsed() and self._store.compares_and_swaps:
            # A late renewal still shows that nobody else has had it.
            deadline = _clock() + RENEW_SECONDS
            while self._has_lapsed() and not self._lost and _clock() < deadline:
                time.sleep(TICK_SECONDS / 5)
        self._lose_if_lapsed()
        if self._lost:
            raise GroundworkError(
                f"This run has lost its lock, {self._store.place}, and stopped writing: {self._lost}. Run again."
            )

    def release(self) -> None:
        self._released.set()
        try:
            if self._version:
                self._keeper.join()
                Waiter(LAG_SECONDS, self._runtime.progress).until("the lock to be released", self._delete)
        except GroundworkError as error:
            self._runtime.progress(
                f"could not release the lock, {self._store.place}, which is free in {LEASE_SECONDS} s: {error}"
            )
        finally:
            self._version = None
            self._store.close()

    def _outwait(self, timeout: float, *, taking: bool) -> bool:
        holders: list[Record] = []
        place, progress = self._store.place, self._runtime.progress

        def probe() -> None:
            try:
                holder = Waiter(LAG_SECONDS, progress).until("the lock", lambda: self._live_holder(taking=taking))
            except TimedOut:
                # That is how OCI refuses a login that has no right to buckets.
                raise Denied("its name is taken, and no holder can be seen") from None
            if holder:
                holders.append(holder)
                raise NotYet(str(holder))

        try:
            Waiter(timeout, progress).until("the lock", probe)
        except TimedOut:
            raise GroundworkError(
                f"Another run is writing here: the lock, {place}, is {holders[-1]}. If that run has died, the lock is"
                f" free within {LEASE_SECONDS} s. To wait {'longer' if timeout else 'for it'}, set"
                " groundwork_lock_timeout to a number of seconds."
            ) from None
        return bool(holders)

    def _live_holder(self, *, taking: bool) -> Record | None:
        asked = _clock()
        now, version, record = self._read()
        if version and record:
            if record.token == self._record.token:
                # The reply to this run's create was lost.
                self._record, self._version, self._renewed = record, version, asked - (now - record.renewed)
                return None
            if not record.is_dead(now):
                return record
            if self._store.delete(version):
                self._runtime.progress(f"cleared the lock of a run that has died, {record}")
        if taking:
            self._record = replace(self._record, since=now, renewed=now)
            self._version, self._renewed = self._store.create(self._record.entries), asked
            if not self._version:
                raise NotYet("its name is taken")
        return None

    def _read(self) -> tuple[int, str | None, Record | None]:
        reading = self._store.read()
        now, entries = _seconds(reading.date), reading.entries or {}
        self._server_ahead = now - _clock()
        if not reading.version:
            return now, None, None
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            fields = json.loads(entries[RECORD])
            if fields.pop("format") == FORMAT:
                return now, reading.version, Record(entries[HOLDER], **fields)
        raise GroundworkError(
            f"The lock, {self._store.place}, is not one that this version can read. If no run is writing, delete it."
        )

    def _keep(self) -> None:
        due = self._renewed + RENEW_SECONDS
        while not self._released.wait(TICK_SECONDS):
            # A worker that outlived its playbook must not keep the next run out.
            self._runtime.exit_if_abandoned()
            if _clock() >= due and not self._lost:
                try:
                    self._renew()
                except GroundworkError as error:
                    self._trouble = str(error).rstrip(".")
                due = max(self._renewed + RENEW_SECONDS, _clock() + RENEW_SECONDS / 10)

    def _renew(self) -> None:
        assert self._version
        asked = _clock()
        if not self._store.compares_and_swaps:
            # Such a version is this run's for as long as it exists, so a read is needed only if the clocks have parted.
            guess = int(asked + self._server_ahead)
            if self._extend(self._version, guess, asked) and abs(_seconds(self._store.date) - guess) <= DRIFT_SECONDS:
                return
        now, version, record = self._read()
        if record and record.token != self._record.token:
            self._lost = f"it is {record}"
        elif self._extend(version or self._version, now, asked):
            return
        elif record:
            self._trouble = f"the server did not take the renewal, which needs {self._store.rights}"
        else:
            self._lost = "it was deleted"

    def _extend(self, version: str, now: int, asked: float) -> bool:
        if renewed := self._store.renew(version, replace(self._record, renewed=now).entries):
            if not self._store.compares_and_swaps:
                self._lose_if_lapsed()
            self._version, self._renewed = renewed, asked
        return bool(renewed)

    def _delete(self) -> None:
        assert self._version
        if not self._store.delete(self._version):
            _, version, record = self._read()
            if record and record.token == self._record.token:
                self._version = version
                raise NotYet("it is still there")

    def _has_lapsed(self) -> bool:
        return _clock() - self._renewed > WRITE_SECONDS

    def _lose_if_lapsed(self) -> None:
        if self._has_lapsed() and not self._lost:
            self._lost = f"it could not be renewed for {WRITE_SECONDS} s ({self._trouble})"


def _seconds(date: str) -> int:
    return int(parsedate_to_datetime(date).timestamp())


def _clock() -> float:
    """Unlike `time.monotonic`, it goes on while the machine sleeps. macOS's CLOCK_MONOTONIC does so too."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


def _machine() -> str:
    """The same for processes that can see each other's ids."""
    try:
        kernel = f"{Path('/proc/sys/kernel/random/boot_id').read_text()} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        kernel = str(uuid.getnode())
    return _digest(f"{socket.gethostname()} {kernel}")[:16]


def _runs(pid: int) -> bool:
    # In a container, an orphan may stay a zombie for good.
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0] != b"Z"
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
