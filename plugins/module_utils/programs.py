"""Running helm, git or flux: with a deadline, with progress lines, and never for a playbook that has died."""

from __future__ import annotations

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from .errors import GroundworkError
from .operation import Runtime
from .signals import stopped_with_run
from .waiting import REPORT_EVERY_SECONDS, TimedOut

FIRST_REPORT_SECONDS = 5.0
# Helm takes a moment to mark a release as failed when it is told to stop.
STOP_SECONDS = 10
_CLOSE_ON_EXEC = 1


def after(seconds: float) -> Callable[[float], bool]:
    return lambda waited: waited >= seconds


def run(
    command: Sequence[str],
    runtime: Runtime,
    *,
    what: str,
    is_overdue: Callable[[float], bool],
    environment: Mapping[str, str],
    folder: Path | None = None,
    stdin: bytes = b"",
    seen: Callable[[], str] = str,
    own_session: bool = False,
) -> subprocess.CompletedProcess[bytes]:
    """`what` follows "waiting for". A program in a session of its own has no terminal on which it could prompt."""
    runtime.exit_if_abandoned()
    # Files and not pipes, which a credential helper's daemon or a shared SSH connection could hold open.
    with _buffer() as given, _buffer() as output, _buffer() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                env=environment,
                cwd=folder,
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=own_session,
            )
        except OSError as error:
            raise GroundworkError(f"{command[0]} could not be run: {error.strerror}") from None
        # A wait with a timeout polls, and would add up to 50 ms to each call.
        ended = threading.Thread(target=process.wait, daemon=True)
        ended.start()
        try:
            with stopped_with_run(process.pid) if own_session else nullcontext():
                _await(ended, runtime, what, is_overdue, seen)
        finally:
            _stop(process.pid, ended, os.killpg if own_session else os.kill)
        return subprocess.CompletedProcess(command, process.returncode, _whole(output), _whole(errors))


def _buffer() -> IO[bytes]:
    """In memory where the system can, since Helm ends with 0 even if its output did not fit on the disk."""
    with suppress(AttributeError, ImportError):
        # Some builds of Python lack os.memfd_create.
        from ctypes import CDLL

        if (descriptor := CDLL(None).memfd_create(b"groundwork", _CLOSE_ON_EXEC)) >= 0:
            return os.fdopen(descriptor, "w+b")
    return TemporaryFile()


def _whole(file: IO[bytes]) -> bytes:
    file.seek(0)
    content = file.read()
    # If a full disk has cut it short, this fails too.
    os.write(file.fileno(), b"\n")
    return content


def _await(
    ended: threading.Thread, runtime: Runtime, what: str, is_overdue: Callable[[float], bool], seen: Callable[[], str]
) -> None:
    started, next_report = time.monotonic(), FIRST_REPORT_SECONDS
    while True:
        ended.join(0.5)
        if not ended.is_alive():
            return
        runtime.exit_if_abandoned()
        if is_overdue(waited := time.monotonic() - started):
            raise TimedOut(f"gave up after {waited:.0f} s waiting for {what}, and stopped it")
        if waited >= next_report:
            runtime.progress(f"waiting for {': '.join(filter(None, [what, seen()]))} ({waited:.0f} s)")
            next_report = waited + REPORT_EVERY_SECONDS


def _stop(pid: int, ended: threading.Thread, send: Callable[[int, int], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        if ended.is_alive():
            with suppress(ProcessLookupError):
                send(pid, number)
            ended.join(STOP_SECONDS)
