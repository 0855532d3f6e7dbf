"""The work requests of the core services."""

from __future__ import annotations

from typing import Any

from ..errors import GroundworkError
from ..redaction import without_tokens
from ..waiting import NotYet
from .cloud import Cloud


def wait_for_work_request(cloud: Cloud, response: Any) -> None:
    request = response.headers["opc-work-request-id"]

    def probe() -> None:
        status = cloud.call("work_requests", "get_work_request", request).data["status"]
        if status in ("FAILED", "CANCELED"):
            raise GroundworkError(f"its work request ended {status}. {_errors(cloud, request)}")
        if status != "SUCCEEDED":
            raise NotYet(status)

    cloud.wait(f"work request {request}", probe)


def why_it_failed(cloud: Cloud, resource_id: str, status: str = "FAILED") -> str:
    requests = cloud.pages("work_requests", "list_work_requests", cloud.compartment, resource_id=resource_id)
    return " ".join(_errors(cloud, request["id"]) for request in requests if request["status"] == status)


def _errors(cloud: Cloud, request: str) -> str:
    errors = cloud.pages("work_requests", "list_work_request_errors", request)
    return without_tokens(" ".join(error["message"] for error in errors))
