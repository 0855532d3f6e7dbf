"""A way to the API server for Helm, which closes once the run has lost its lease.

Helm knows of no lease. After a machine has slept, it would go on over the work of the run that took over. So it gets
this relay as its proxy, which asks the run before it passes anything on. The relay sees only TLS. It is a process of
its own, because a Helm that is told to stop outlives the run, and needs its server to close the release's record.
"""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

CONNECT_SECONDS = 30
# How long it may outlive the run.
LAST_SECONDS = 20
YES, NO = b"y", b"n"
_asking = threading.Lock()
_answers: SimpleQueue[bytes] = SimpleQueue()


def main(listener: int, host: str, port: int, *, is_proxy: bool) -> None:
    """It asks on its standard output. Once its input has ended, it serves until Helm has hung up."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_accept, args=(socket.socket(fileno=listener), (host, port), is_proxy), daemon=True).start()
    with suppress(OSError):
        while answer := os.read(0, 1):
            _answers.put(answer)
    _answers.put(b"")
    for _ in range(LAST_SECONDS * 2):
        time.sleep(0.5)
        # This thread, and the one that accepts.
        if threading.active_count() == 2:
            return


def _accept(listener: socket.socket, onward: tuple[str, int], is_proxy: bool) -> None:
    while True:
        threading.Thread(target=_serve, args=(listener.accept()[0], onward, is_proxy)).start()


def _serve(client: socket.socket, onward: tuple[str, int], is_proxy: bool) -> None:
    try:
        with client, socket.create_connection(onward, CONNECT_SECONDS) as server:
            server.settimeout(None)
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if not is_proxy and client.recv(7, socket.MSG_PEEK | socket.MSG_WAITALL) == b"CONNECT":
                with client.makefile("rb", buffering=0) as request:
                    while request.readline(8192).strip():
                        pass
                client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            replies = threading.Thread(target=_pass_on, args=(server, client, False))
            replies.start()
            _pass_on(client, server, True)
            replies.join()
    except OSError:
        pass  # Helm sees the connection end, and says so.


def _pass_on(source: socket.socket, target: socket.socket, must_ask: bool) -> None:
    with suppress(OSError):
        while (data := source.recv(65536)) and (not must_ask or _may_write()):
            target.sendall(data)
    for end in (source, target):
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)


def _may_write() -> bool:
    with _asking:
        try:
            os.write(1, b"?")
        except OSError:
            return True
        if not (answer := _answers.get()):
            _answers.put(answer)
        return answer != NO


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]), is_proxy=sys.argv[4] == "proxy")
