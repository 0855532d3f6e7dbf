"""A small client for the API server."""

import contextlib
import json
import ssl
from http.client import HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class KubeError(HTTPException):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status


class Api:
    def __init__(self, port: int, ca_file: Path, user: str, token: str) -> None:
        self._port = port
        self._context = ssl.create_default_context(cafile=ca_file)
        # The server names the field manager after the User-Agent.
        self.headers = {"Authorization": f"Bearer {token}", "User-Agent": user}

    def connection(self, timeout: float | None = 60) -> HTTPSConnection:
        return HTTPSConnection("127.0.0.1", self._port, context=self._context, timeout=timeout)

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        with contextlib.closing(self.connection()) as connection:
            content = None if body is None else json.dumps(body).encode()
            connection.request(method, path, content, {**self.headers, "Content-Type": kind})
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= 400:
            raise KubeError(response.status, f"{method} {path}: {text}")
        return json.loads(text) if "json" in response.getheader("Content-Type", "") else text

    def get(self, path: str) -> Any:
        try:
            return self.call("GET", path)
        except KubeError as error:
            if error.status == 404:
                return None
            raise
