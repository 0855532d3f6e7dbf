"""The run's side of `fence.py`."""

from __future__ import annotations

import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from ..errors import GroundworkError
from . import fence

_PORTS = {"http": 80, "https": 443, "socks5": 1080}


@contextmanager
def fenced(server: str, proxy: str, require: Callable[[], None]) -> Iterator[str]:
    """The URL of a proxy that leads on to `proxy`, or else to the server, until `require` raises. It may be empty."""
    onward = urlsplit(proxy or server)
    # A proxy that speaks TLS has a certificate for its own name.
    if onward.scheme not in (("http", "socks5") if proxy else _PORTS):
        yield ""
        return
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        place = listener.fileno(), onward.hostname, onward.port or _PORTS[onward.scheme], "proxy" if proxy else "server"
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        ours, its = socket.socketpair()
        with its:
            command, ends = [sys.executable, "-I", "-S", fence.__file__, *map(str, place)], its.fileno()
            relay = subprocess.Popen(command, stdin=ends, stdout=ends, stderr=subprocess.DEVNULL, pass_fds=place[:1])
    threading.Thread(target=_answer, args=(ours, require), daemon=True).start()
    try:
        login, at, _ = onward.netloc.rpartition("@")
        yield f"{onward.scheme}://{login}{at}{address}" if proxy else f"http://{address}"
    finally:
        relay.kill()
        relay.wait()


def _answer(relay: socket.socket, require: Callable[[], None]) -> None:
    with relay, suppress(OSError):
        while relay.recv(1):
            try:
                require()
            except GroundworkError:
                relay.sendall(fence.NO)
            else:
                relay.sendall(fence.YES)
