"""What the user `groundwork` asked of the API server, read from its audit log."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

USER = "groundwork"
WRITE_VERBS = {"create", "update", "patch", "delete", "deletecollection"}
POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived", "ResponseStarted"],
    "rules": [
        # A deletion may say that it is a dry run in its body. No other bodies are logged.
        {"level": "Request", "users": [USER], "verbs": ["delete", "deletecollection"]},
        {"level": "Metadata", "users": [USER]},
        {"level": "None"},
    ],
}


@dataclass(frozen=True)
class Request:
    verb: str
    path: str
    dry_run: bool
    status: int
    query: str = ""


def _request(line: bytes) -> Request:
    event = json.loads(line)
    url = urlsplit(event["requestURI"])
    dry_run = parse_qs(url.query).get("dryRun") or event.get("requestObject", {}).get("dryRun")
    return Request(event["verb"], url.path, bool(dry_run), event.get("responseStatus", {}).get("code", 0), url.query)


def requests_in(audit_path: Path | str, offset: int = 0) -> list[Request]:
    with Path(audit_path).open("rb") as log:
        log.seek(offset)
        return [_request(line) for line in log if line.endswith(b"\n")]


def writes_in(audit_path: Path | str, offset: int = 0) -> list[Request]:
    return [each for each in requests_in(audit_path, offset) if each.verb in WRITE_VERBS and not each.dry_run]
