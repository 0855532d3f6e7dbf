"""Follow a collection in a thread, across restarts of the API server."""

import contextlib
import json
import socket
import threading
from collections.abc import Callable
from http.client import HTTPException

from .api import Api, Json, KubeError

# The object or its namespace went away, or somebody was faster. If it still matters, another event follows.
OVERTAKEN = {403, 404, 409, 422}


class Watch:
    def __init__(self, api: Api, path: str, handle: Callable[[Json], None]) -> None:
        self._api, self._path, self._handle = api, path, handle
        self._stopping = threading.Event()
        self._socket: socket.socket | None = None
        self._thread = threading.Thread(target=self._run, name=f"watch {path}", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while not self._stopping.is_set():
            with contextlib.suppress(OSError, HTTPException, json.JSONDecodeError):
                self._follow()
            self._stopping.wait(0.2)

    def _follow(self) -> None:
        with contextlib.closing(self._api.connection(timeout=None)) as connection:
            # Version 0 begins with all that the cache has. With none, the server waits for its cache to reach
            # etcd's latest version, which for a quiet kind it never does on etcd 3.4.
            connection.request("GET", f"{self._path}?watch=true&resourceVersion=0", headers=self._api.headers)
            self._socket = connection.sock
            for line in connection.getresponse():
                event = json.loads(line)
                if event.get("type") in ("ADDED", "MODIFIED"):
                    try:
                        self._handle(event["object"])
                    except KubeError as error:
                        if error.status not in OVERTAKEN:
                            raise

    def stop(self) -> None:
        self._stopping.set()
        while self._thread.is_alive():
            if self._socket:
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # Beneath TLS, which the thread is using.
            self._thread.join(0.05)
