"""The one exception that users see, as a message and never as a traceback."""

from __future__ import annotations

import errno
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class GroundworkError(Exception):
    """A failure whose text says what went wrong and, where there is one, the way out."""


class NothingWritten(GroundworkError):
    """A change failed before its first write. After any other failure, it is reported as partly made."""


@contextmanager
def before_any_write() -> Iterator[None]:
    try:
        yield
    except GroundworkError as error:
        raise NothingWritten(str(error)) from None


@contextmanager
def on_a_disk_that_may_fill() -> Iterator[None]:
    """A run writes private files at many places, and any of them may be the one that does not fit."""
    try:
        yield
    except OSError as error:
        # The last is how tempfile says that each folder that it knows is full.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT) and "No usable temporary directory" not in str(error):
            raise
        file = error.filename2 or error.filename or "a temporary file"
        raise GroundworkError(f"Can't write {file}: {error.strerror}. Make room, and run again.") from None


def bulleted(heading: str, problems: Iterable[str]) -> str:
    return "\n".join([heading, *(f"  - {problem}" for problem in problems)])


def abridged(items: Sequence[str], most: int = 8, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def some_of(names: Iterable[str]) -> str:
    return abridged(sorted(names), 5)


def root_cause(error: BaseException) -> str:
    """The system's own words, from under an HTTP library's layers."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
