"""A VPC endpoint."""

from __future__ import annotations

from typing import Any, ClassVar
from uuid import uuid4

from ...reconcile.model import Actual, Change, Desired, Fields
from ...reconcile.values import UNKNOWN
from ..cloud import Cloud, filters
from ..ec2 import Ec2Resource, tagged
from ..errors import AwsError, Cause
from ..resource import coming, going
from ..tags import Tags
from .route_table import RouteTable
from .security_group import SecurityGroup
from .subnet import Subnet
from .vpc import Vpc

_LISTS = {"subnets": "SubnetIds", "security_groups": "SecurityGroupIds", "route_tables": "RouteTableIds"}


class Endpoint(Ec2Resource):
    label = "endpoint"
    service_lost = "the VPC no longer reaches its service privately"
    fast = False
    deleted_by_id = True
    usual_seconds: ClassVar[dict[str, int]] = {"create": 60, "delete": 120}
    listing = ("describe_vpc_endpoints", "VpcEndpoints")
    id_field = "VpcEndpointId"
    failed = ("failed", "rejected", "expired")
    uses = (Vpc, Subnet, SecurityGroup, RouteTable)
    fixed = ("vpc",)
    replaced_by = ("service", "type")
    shared = tuple(_LISTS)
    # The zone of each subnet, or None for one that is given by its id.
    create_only = ("zones",)
    shown = ("type",)

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # Those that are desired, so that one call asks about all.
        self._services: set[str] = set()

    def declare(self, key: str, name: str, fields: Fields, tags: Any = None, **relations: Any) -> Desired:
        self._services.add(fields["service"])
        return super().declare(key, name, fields, tags, **relations)

    def trouble(self, data: Fields) -> str:
        return data.get("LastError", {}).get("Message", "")

    def goes_before(self, actual: Actual, other: Actual) -> bool:
        # Or the NAT gateway, which goes after the route tables, would wait for every endpoint.
        return not isinstance(other.kind, RouteTable) or other.id in actual.data.get("RouteTableIds", [])

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data
        return {
            "vpc": data["VpcId"],
            "service": self._short(data["ServiceName"]),
            "type": data["VpcEndpointType"],
            "subnets": data.get("SubnetIds", []),
            "security_groups": [group["GroupId"] for group in data.get("Groups", [])],
            "route_tables": data.get("RouteTableIds", []),
            "private_dns": data.get("PrivateDnsEnabled", False),
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        """What the service offers is asked only if a subnet is to be added."""
        fields, there = desired.fields, actual.data.get("SubnetIds", [])
        if not coming(fields["subnets"], there):
            return {}
        lacking = self._lacking(fields)
        return {"subnets": [one for n, one in enumerate(fields["subnets"]) if one in there or n not in lacking]}

    def validate(self, change: Change) -> list[str]:
        is_placed = change.action == "create" or any(one.field == "subnets" for one in change.differences)
        if change.desired and is_placed and (lacking := self._lacking(fields := change.desired.fields)):
            zones, there = ", ".join(lacking.values()), change.actual.data["SubnetIds"] if change.actual else []
            if len(lacking) == len(fields["subnets"]) and not set(there) & set(fields["subnets"]):
                others = ", ".join(self._offer(fields)["AvailabilityZones"])
                return [f"AWS has none in {zones}. Leave this endpoint out, or give it a subnet in one of {others}"]
            change.add_notes(f"not in {zones}, where AWS has none")
        return super().validate(change)

    def validate_create(self, desired: Desired) -> list[str]:
        if not (service := self._offer(desired.fields).get("ServiceName")):
            return [f"{self.cloud.region} has no {desired.fields['type']} endpoint for {desired.fields['service']}"]
        can_clash = desired.fields.get("private_dns") and desired.fields["vpc"] != UNKNOWN
        others = self.matching({"vpc-id": desired.fields["vpc"], "service-name": service}) if can_clash else []
        return [
            f"{one.id} already answers to the name of {service} in this VPC. Leave this endpoint out"
            for one in (self.as_actual(data, None) for data in others if self._is_there(data))
            if one.usable and one.data.get("PrivateDnsEnabled")
        ]

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        lacking = self._lacking(desired.fields)
        subnets = [one for n, one in enumerate(desired.fields["subnets"]) if n not in lacking]
        fields = desired.fields | {"subnets": subnets}
        return self.call(
            "create_vpc_endpoint",
            VpcId=fields["vpc"],
            ServiceName=self._offer(fields)["ServiceName"],
            VpcEndpointType=fields["type"],
            PrivateDnsEnabled=fields.get("private_dns"),
            TagSpecifications=tagged(vpc_endpoint=tags),
            # The one create whose token the SDK does not fill in.
            ClientToken=str(uuid4()),
            **{argument: fields[name] or None for name, argument in _LISTS.items()},
        )["VpcEndpoint"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        arguments = {"PrivateDnsEnabled": desired["private_dns"]} if "private_dns" in changed else {}
        for name in changed.keys() & _LISTS.keys():
            arguments[f"Add{_LISTS[name]}"] = coming(desired[name], changed[name]) or None
            arguments[f"Remove{_LISTS[name]}"] = going(desired[name], changed[name]) or None
        self.call("modify_vpc_endpoint", VpcEndpointId=actual.id, **arguments)

    def send_delete(self, actual: Actual) -> None:
        check_items("ec2:DeleteVpcEndpoints", self.call("delete_vpc_endpoints", VpcEndpointIds=[actual.id]))

    def _short(self, service: str) -> str:
        return service.partition(f".{self.cloud.region}.")[2] or service

    def _offer(self, fields: Fields) -> Fields:
        """The beginning of a service's name differs by partition, and in China even by service and type."""
        names = [f"{to}.{self.cloud.region}.{one}" for one in sorted(self._services) for to in ("com.amazonaws", "*")]
        listed = self.offered(
            "describe_vpc_endpoint_services", "ServiceDetails", Filters=filters({"service-name": names})
        )
        fitting = (
            one
            for one in listed
            if self._short(one["ServiceName"]) == fields["service"]
            and {"ServiceType": fields["type"]} in one["ServiceType"]
        )
        return min(fitting, key=lambda one: "amazonaws" not in one["ServiceName"], default={})

    def _lacking(self, fields: Fields) -> dict[int, str]:
        """The zones that lack the service, by their subnets' places in the list."""
        if not fields["subnets"] or not (offered := self._offer(fields).get("AvailabilityZones")):
            return {}
        places = list(zip(fields["subnets"], fields["zones"], strict=True))
        ids = sorted(subnet for subnet, zone in places if not zone and subnet != UNKNOWN)
        each, named = "Subnets[].[SubnetId, AvailabilityZone]", filters({"subnet-id": ids})
        found = dict(self.offered("describe_subnets", each, Filters=named)) if ids else {}
        zones = (zone or found.get(subnet) for subnet, zone in places)
        return {n: zone for n, zone in enumerate(zones) if zone and zone not in offered}


def check_items(call: str, reply: Fields) -> None:
    """Some of EC2's calls succeed, and list what they failed at."""
    for failure in reply.get("Unsuccessful", []):
        error = failure["Error"]
        cause = Cause.MISSING if "NotFound" in error["Code"] else Cause.REFUSED
        raise AwsError(call, error["Message"], error["Code"], cause)
