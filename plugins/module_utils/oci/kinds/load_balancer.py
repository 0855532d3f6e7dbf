"""Load balancers, with their backend sets and listeners. Backends belong to whoever added them."""

from __future__ import annotations

from typing import Any

from ...errors import GroundworkError
from ...reconcile.differences import stated
from ...reconcile.model import Fields, Found, Want
from ...waiting import NotYet
from ..resource import Resource

SERVICE = "load_balancer"


class LoadBalancer(Resource):
    label = "load balancer"
    service = SERVICE
    noun = "load_balancer"
    shared = ("networkSecurityGroupIds", "backendSets", "listeners")
    replaced_by = ("isPrivate", "subnetIds")
    shown = ("isPrivate", "backendSets", "listeners")
    outputs = ("id", "ip_address")

    def listing(self, parent: Found | None) -> list[Fields]:
        return self.cloud.pages(SERVICE, "list_load_balancers", self.cloud.compartment, detail="full")

    def output(self, found: Found, name: str) -> Any:
        if name == "ip_address":
            return next((address["ipAddress"] for address in found.data.get("ipAddresses") or []), None)
        return super().output(found, name)

    def send_create(self, body: Fields, parent: Found | None) -> Fields:
        # Backend sets and listeners go inline: added later, they would queue for about 20 s each.
        response = self.cloud.call_with_token(SERVICE, "create_load_balancer", body)
        request = self.cloud.call(SERVICE, "get_work_request", response.headers["opc-work-request-id"]).data
        return body | {"id": request["loadBalancerId"], "lifecycleState": "CREATING"}

    def send_update(self, have: Found, body: Fields, etag: str | None) -> Any:
        return self.cloud.once(SERVICE, "update_load_balancer", body, have.id, if_match=etag)

    def settle(self, found: Found) -> Found:
        """Its state is ACTIVE even while changes are queued, such as those of a run that was killed."""

        def probe() -> None:
            queued = [one for one in self._requests(found) if one["lifecycleState"] in ("ACCEPTED", "IN_PROGRESS")]
            if queued:
                raise NotYet(f"{queued[0]['type']} is {queued[0]['lifecycleState']}")

        self.cloud.wait(f"load balancer {found.name}", probe)
        return super().settle(found)

    def failure(self, found: Found) -> str:
        return " ".join(_errors(request) for request in self._requests(found) if request["lifecycleState"] == "FAILED")

    def finish(self, response: Any) -> None:
        def probe() -> None:
            request = self.cloud.call(SERVICE, "get_work_request", response.headers["opc-work-request-id"]).data
            if request["lifecycleState"] == "FAILED":
                raise GroundworkError(f"{request['type']} failed. {_errors(request)}")
            if request["lifecycleState"] != "SUCCEEDED":
                raise NotYet(f"{request['type']} is {request['lifecycleState']}")

        if response:
            self.cloud.wait("the load balancer's work request", probe)

    def update_entries(self, have: Found, want: Want, changed: set[str]) -> None:
        wanted, live = want.fields, have.data
        if changed & {"shapeName", "shapeDetails"}:
            shape = {"shapeName": wanted["shapeName"], "shapeDetails": wanted["shapeDetails"]}
            self._write("update_load_balancer_shape", have.id, shape)
        if "networkSecurityGroupIds" in changed:
            self._write("update_network_security_groups", self.merged(have, want, ["networkSecurityGroupIds"]), have.id)
        for name, backend_set in wanted["backendSets"].items():
            self._write_backend_set(have, name, backend_set, live["backendSets"].get(name))
        # Before the new ones, which may need their ports.
        for name in self.outdated(have, want, "listeners"):
            self._remove("delete_listener", have, name)
        for name, listener in wanted["listeners"].items():
            self._write_listener(have, name, listener, live["listeners"].get(name))
        for name in self.outdated(have, want, "backendSets"):
            self._remove("delete_backend_set", have, name)

    def _write_backend_set(self, have: Found, name: str, wanted: Fields, live: Fields | None) -> None:
        if live is None:
            self._write("create_backend_set", {"name": name, **wanted}, have.id)
        elif live["policy"] != wanted["policy"]:
            # This call replaces the backends, so send back those that are there at this moment.
            live = self.settle(have).data["backendSets"][name]
            backends = [_unnamed(backend) for backend in live["backends"]]
            self._write("update_backend_set", _unnamed(live) | wanted | {"backends": backends}, have.id, name)
        elif stated(live, wanted) != wanted:
            # UpdateHealthChecker requires these even for TCP.
            checker = {"returnCode": 200, "responseBodyRegex": ""} | _unnamed(live["healthChecker"])
            self._write("update_health_checker", checker | wanted["healthChecker"], have.id, name)

    def _write_listener(self, have: Found, name: str, wanted: Fields, live: Fields | None) -> None:
        if live is None:
            self._write("create_listener", {"name": name, **wanted}, have.id)
        elif stated(live, wanted) != wanted:
            self._write("update_listener", _unnamed(live) | wanted, have.id, name)

    def _write(self, call: str, *args: Any) -> None:
        self.finish(self.cloud.call_with_token(SERVICE, call, *args))

    def _remove(self, call: str, have: Found, name: str) -> None:
        self.finish(self.cloud.call_unless_gone(SERVICE, call, have.id, name))

    def _requests(self, found: Found) -> list[Fields]:
        return self.cloud.pages(SERVICE, "list_work_requests", found.id)


def _unnamed(data: Fields) -> Fields:
    return {key: value for key, value in data.items() if key != "name" and value is not None}


def _errors(request: Fields) -> str:
    return " ".join(error["message"] for error in request.get("errorDetails") or [])
