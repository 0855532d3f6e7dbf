"""A stand-in for as much of AWX's REST API as the awx.awx modules of playbooks/awx.yml call. It runs no job."""

import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.awx import rules

ROOT = "/api/v2"
PROJECT_URL = "https://git.example.com/platform/clusters.git"
TEMPLATES = ("job_templates", "workflow_job_templates", "projects", "inventory_sources")


class Api:
    def __init__(self, checkout):
        """`checkout` is what an update of a project at PROJECT_URL would fetch."""
        self.held, self.writes = {}, []
        self.token = secrets.token_hex(8)
        self.add("organizations", name="Default")
        self.add("checkouts", git=PROJECT_URL, folder=str(checkout))

    def __enter__(self):
        self._server = HTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"CONTROLLER_HOST": url, "CONTROLLER_OAUTH_TOKEN": self.token}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, endpoint, **fields):
        id_ = len(self.held) + 1
        self.held[id_] = fields | {"id": id_, "endpoint": endpoint}
        return self.held[id_]

    def all(self, endpoint, **fields):
        endpoints = TEMPLATES if endpoint == "unified_job_templates" else (endpoint,)
        found = [one for one in self.held.values() if one["endpoint"] in endpoints]
        return [one for one in found if all(str(one.get(name)) == str(value) for name, value in fields.items())]

    def one(self, endpoint, **fields):
        [found] = self.all(endpoint, **fields)
        return found

    def answer(self, method, target, body):
        address = urlsplit(target)
        endpoint, id_, related = [*address.path.removeprefix(ROOT).strip("/").split("/"), None, None][:3]
        if method != "GET":
            self.writes.append((method, address.path))
        if related:
            return self._related(method, self.held[int(id_)], related, body)
        if method == "GET" and id_:
            return 200, self._shown(self.held[int(id_)])
        if method == "GET":
            return 200, self._page(self.all(endpoint, **dict(parse_qsl(address.query))))
        if rule := rules.BY_KIND.get(endpoint):
            rule((self.held[int(id_)] if id_ else {}) | body, self.held)
        if method == "POST":
            return 201, self._shown(self.add(endpoint, **body))
        self.held[int(id_)].update(body)
        return 200, self._shown(self.held[int(id_)])

    def _related(self, method, owner, name, body):
        if name == "survey_spec":
            if method == "POST":
                rules.survey_spec(body)
                owner[name] = body
            return 200, owner.get(name, {})
        if name == "create_approval_template":
            approval = self.add("workflow_approval_templates", **body)
            owner["unified_job_template"] = approval["id"]
            return 201, self._shown(approval)
        members = owner.setdefault(name, [])
        if method == "GET":
            return 200, self._page([self.held[id_] for id_ in members])
        (members.remove if body.get("disassociate") else members.append)(body["id"])
        return 204, None

    def _page(self, found):
        return {"count": len(found), "next": None, "results": list(map(self._shown, found))}

    def _shown(self, one):
        related = {"survey_spec": f"{_url(one)}survey_spec/"}
        if "unified_job_template" in one:
            related["unified_job_template"] = _url(self.held[one["unified_job_template"]])
        about = {"url": _url(one), "type": one["endpoint"].removesuffix("s"), "related": related}
        return one | about | {"summary_fields": {}, "scm_revision": ""}


def _url(one):
    return f"{ROOT}/{one['endpoint']}/{one['id']}/"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        api, content = self.server.api, self.rfile.read(int(self.headers.get("Content-Length") or 0))
        try:
            is_known = self.headers["Authorization"] == f"Bearer {api.token}"
            status, reply = api.answer(self.command, self.path, json.loads(content or "{}")) if is_known else (401, {})
        except rules.Refused as error:
            status, reply = 400, {"__all__": [str(error)], "error": str(error)}
        self.send_response(status)
        self.send_header("X-API-Product-Name", "AWX")
        self.send_header("X-API-Product-Version", "24.6.1")
        self.end_headers()
        self.wfile.write(b"" if reply is None else json.dumps(reply).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
