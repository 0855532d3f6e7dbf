"""Git over HTTPS: `git http-backend` behind a password."""

import contextlib
import ssl
import subprocess
import sys
import threading
from base64 import b64encode
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from ..faults import Fault
from .repository import ENV
from .traffic import Traffic, has_commands

LOOKS = {"service=git-upload-pack": "read", "service=git-receive-pack": "offer"}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    traffic: Traffic
    authorization: str

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may hang up, or distrust the certificate.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        traffic, body = self.server.traffic, self._body()
        path, _, query = self.path.partition("?")
        if self.headers.get("Authorization") != self.server.authorization:
            return self._reply(401, {"WWW-Authenticate": 'Basic realm="lab"'})
        if not traffic.find(path.split("/")[1]):
            return self._reply(404, {})
        pushing = path.endswith("/git-receive-pack") and has_commands(body)
        if request := "push" if pushing else LOOKS.get(query):
            traffic.note(request)
        request = "fetch" if path.endswith("/git-upload-pack") else request
        fault = traffic.fault_for(request) if request else Fault()
        if status := 429 if fault.throttle else fault.status:
            return self._reply(status, {"Content-Type": "text/plain"}, fault.message.encode())
        env = ENV | {
            "GIT_PROJECT_ROOT": str(traffic.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "lab",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True, check=False).stdout
        if fault.lose_reply:
            self.close_connection = True
            return self._reply(502, {}) if pushing else None
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self._reply(int(headers.pop("Status", "200")[:3]), headers, content)

    do_POST = do_GET

    def _body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    def _reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def serving(traffic: Traffic, tls: ssl.SSLContext, username: str, password: str) -> Iterator[int]:
    """Serve for the length of the block, which gets the port."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.traffic = traffic
        server.authorization = "Basic " + b64encode(f"{username}:{password}".encode()).decode()
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
