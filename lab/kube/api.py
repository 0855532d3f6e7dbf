"""A small client for the API server."""

import copy
import json
import ssl
from datetime import UTC, datetime
from http.client import HTTPException, HTTPSConnection
from typing import Any, Self

from ..connections import Connections

Json = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def holds(item: Json, condition: str) -> bool:
    conditions = item.get("status", {}).get("conditions") or []
    return any((each["type"], each["status"]) == (condition, "True") for each in conditions)


class KubeError(HTTPException):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status

    @property
    def message(self) -> str:
        """The server's own words."""
        try:
            return json.loads(str(self).split(": ", 2)[2])["message"]
        except (ValueError, LookupError):
            return str(self)


class Api:
    def __init__(self, port: int, ca_pem: str, user: str, token: str) -> None:
        self._port = port
        self._context = ssl.create_default_context(cadata=ca_pem)
        self._connections = Connections(self.connection)
        # The server names the field manager after the User-Agent.
        self.headers = {"Authorization": f"Bearer {token}", "User-Agent": user}

    def named(self, manager: str) -> Self:
        """The same user as another field manager."""
        other = copy.copy(self)
        other.headers = self.headers | {"User-Agent": manager}
        return other

    def connection(self, timeout: float | None = 60) -> HTTPSConnection:
        return HTTPSConnection("127.0.0.1", self._port, context=self._context, timeout=timeout)

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        return self._send(method, path, body, kind)

    def apply(self, path: str, body: Json, dry_run: bool = False, force: bool = True) -> Json:
        """Server-side, refusing unknown fields. A body with no metadata is named after the path."""
        body = {"metadata": {"name": path.rpartition("/")[2]}, **body}
        query = f"fieldManager={self.headers['User-Agent']}&force={str(force).lower()}&fieldValidation=Strict"
        return self._send("PATCH", f"{path}?{query}{'&dryRun=All' * dry_run}", body, "application/apply-patch+yaml")

    def _send(self, method: str, path: str, body: Json | None, kind: str) -> Any:
        content = None if body is None else json.dumps(body).encode()
        with self._connections.request(method, path, {**self.headers, "Content-Type": kind}, content) as response:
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

    def items(self, path: str) -> list[Json]:
        """Those of a kind that is not served are none."""
        return (self.get(path) or {}).get("items", [])
