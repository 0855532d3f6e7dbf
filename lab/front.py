"""A proxy in front of one of the real servers, since those take no faults themselves."""

import json
import re
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from .connections import Connections
from .faults import Call, Fault, Faults
from .leases import LEASE

OWN_HEADERS = ("connection", "content-length", "date", "host", "server", "transfer-encoding")
BODILESS = (204, 304)
KUBE_PATH = re.compile(r"(?:/api/v1|/apis/[^/]+/[^/]+)(?:/namespaces/[^/]+(?=/))?/([^/]+)")


class Front(ThreadingHTTPServer):
    request_queue_size = 128
    ahead = 0.0

    def __init__(self, connect: Callable[[], HTTPConnection], tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.forward, self.faults = Connections(connect).request, Faults()
        # The headers that sign a replay in, where the client's own may have expired by then.
        self.somebody: dict[str, str] = {}
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def skip(self, seconds: float) -> None:
        """Let this much time pass at once, as far as its replies tell."""
        self.ahead += seconds

    def describe(self, method: str, target: str, agent: str) -> tuple[str, str, bool] | None:
        """The service, the operation and whether it writes. None for a client that is not under test."""
        raise NotImplementedError

    def refusal(self, status: int, message: str) -> tuple[dict[str, str], dict[str, Any]]:
        raise NotImplementedError

    def replay(self, method: str, target: str, headers: dict[str, str], body: bytes) -> bool:
        headers = {name.title(): value for name, value in headers.items()} | self.somebody
        with self.forward(method, target, headers, body) as response:
            return response.status < 300

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may be killed in the middle of a request.
            super().handle_error(request, client_address)


class KubeFront(Front):
    def describe(self, method: str, target: str, agent: str) -> tuple[str, str, bool] | None:
        if agent == "argocd":
            return None
        resource = KUBE_PATH.match(urlsplit(target).path)
        is_write = method != "GET" and "dryRun" not in target
        operation = f"{method} {resource[1] if resource else 'discovery'}"
        return "kubernetes" if agent == "groundwork" else "helm", operation, is_write

    def refusal(self, status: int, message: str) -> tuple[dict[str, str], dict[str, Any]]:
        # An API server that is overloaded, or shutting down, says when to ask again.
        headers = {"Retry-After": "0"} if status in (429, 503) else {}
        return headers, {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": status, "message": message}


class VaultFront(Front):
    def describe(self, method: str, target: str, agent: str) -> tuple[str, str, bool]:
        path = urlsplit(target).path.removeprefix("/v1/")
        return "vault", f"{method} {path}", method not in ("GET", "LIST") and path != "sys/capabilities-self"

    def refusal(self, status: int, message: str) -> tuple[dict[str, str], dict[str, Any]]:
        return {}, {"errors": [message]}


class _Handler(BaseHTTPRequestHandler):
    server: Front
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = 2**16  # A reply that leaves in one piece wakes its client once.

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name.lower() not in OWN_HEADERS}
        request, fault = (self.command, self.path, headers, body), None
        if about := self.server.describe(self.command, self.path, self.headers.get("User-Agent", "")):
            text = f"{self.command} {self.path} {body.decode(errors='replace')}"
            fault = self.server.faults.take(Call(*about, text, partial(self.server.replay, *request), LEASE in text))
        fault = fault or Fault()
        if status := 429 if fault.throttle else fault.status:
            more, content = self.server.refusal(status, fault.message)
            self._send(status, more | {"Content-Type": "application/json"}, iter([json.dumps(content).encode()]))
            return
        with self.server.forward(*request) as response:
            if fault.after:
                fault.after()
            if fault.lose_reply:
                self.close_connection = True
                return
            kept = {name: value for name, value in response.getheaders() if name.lower() not in OWN_HEADERS}
            self._send(response.status, kept, iter(response.read1, b""))

    do_DELETE = do_LIST = do_PATCH = do_POST = do_PUT = do_GET

    def _send(self, status: int, headers: dict[str, str], chunks: Iterator[bytes]) -> None:
        """In chunks, since a watch has no end."""
        self.send_response(status)
        for name, value in (headers | ({} if status in BODILESS else {"Transfer-Encoding": "chunked"})).items():
            self.send_header(name, value)
        self.end_headers()
        if status not in BODILESS:
            pass_on = self.wfile.flush if re.search(r"[?&]watch=", self.path) else lambda: None
            pass_on()
            for chunk in chunks:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
                pass_on()
            self.wfile.write(b"0\r\n\r\n")

    def date_time_string(self, timestamp: float | None = None) -> str:
        return super().date_time_string(time.time() + self.server.ahead)

    def log_message(self, format: str, *args: Any) -> None:
        pass
