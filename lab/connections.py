"""Connections that are used again, since a TLS handshake costs both sides more than most requests do."""

import contextlib
import select
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from http.client import HTTPConnection, HTTPResponse

IDLE_SECONDS = 30  # Well short of when a server would hang up, perhaps just as a request leaves.


class Connections:
    def __init__(self, connect: Callable[[], HTTPConnection]) -> None:
        self._connect = connect
        self._idle: deque[tuple[HTTPConnection, float]] = deque()
        weakref.finalize(self, _close, self._idle)

    @contextlib.contextmanager
    def request(self, method: str, target: str, headers: dict[str, str], body: bytes | None) -> Iterator[HTTPResponse]:
        connection = self._take()
        with contextlib.ExitStack() as stack:
            stack.callback(connection.close)
            connection.request(method, target, body, headers)
            yield (response := connection.getresponse())
            if response.isclosed() and connection.sock:  # It was read to its end.
                stack.pop_all()
                self._idle.append((connection, time.monotonic()))

    def _take(self) -> HTTPConnection:
        with contextlib.suppress(IndexError):
            while True:
                connection, since = self._idle.pop()
                hung_up = select.poll()
                hung_up.register(connection.sock, select.POLLIN)
                if time.monotonic() < since + IDLE_SECONDS and not hung_up.poll(0):
                    return connection
                connection.close()
        return self._connect()


def _close(idle: deque[tuple[HTTPConnection, float]]) -> None:
    for connection, _ in idle:
        connection.close()
