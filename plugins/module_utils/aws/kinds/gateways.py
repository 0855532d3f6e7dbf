"""The ways out of a VPC: an internet gateway, a NAT gateway, and an Elastic IP for that or for an instance."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from ...reconcile.model import Actual, Change, Desired, Fields
from ...waiting import NotYet
from ..blockers import delete_once_free
from ..ec2 import SEARCH_LAG_SECONDS, Ec2Resource, tagged
from ..quotas import ADDRESSES
from ..tags import Tags
from .subnet import Subnet
from .vpc import Vpc


class InternetGateway(Ec2Resource):
    label = "internet gateway"
    listing = ("describe_internet_gateways", "InternetGateways")
    id_field = "InternetGatewayId"
    second_look_seconds = SEARCH_LAG_SECONDS
    uses = (Vpc,)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"vpc": next((one["VpcId"] for one in actual.data.get("Attachments", [])), None)}

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        return [f"it is attached to {changed['vpc']}, and can't be moved"] if changed.get("vpc") else []

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call_once("create_internet_gateway", TagSpecifications=tagged(internet_gateway=tags))[
            "InternetGateway"
        ]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        self.call("attach_internet_gateway", InternetGatewayId=actual.id, VpcId=desired["vpc"])

    def send_delete(self, actual: Actual) -> None:
        for one in actual.data.get("Attachments", []):
            ids = {"InternetGatewayId": actual.id, "VpcId": one["VpcId"]}
            detach = partial(self.call, "detach_internet_gateway", **ids)
            delete_once_free(self.cloud, {"vpc-id": one["VpcId"]}, detach, only_public=True)
        self.call("delete_internet_gateway", InternetGatewayId=actual.id)


class Address(Ec2Resource):
    label = "Elastic IP"
    service_lost = "its address is given up, and can't be chosen again"
    listing = ("describe_addresses", "Addresses")
    id_field = "AllocationId"
    second_look_seconds = SEARCH_LAG_SECONDS
    uses = (InternetGateway,)
    outputs = ("id", "public_ip")
    output_fields = {"public_ip": "PublicIp"}  # noqa: RUF012

    def needs(self, change: Change) -> dict[str, int]:
        return {ADDRESSES.unit: 1} if change.action == "create" else {}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"instance": actual.data.get("InstanceId") or None}

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call_once("allocate_address", Domain="vpc", TagSpecifications=tagged(elastic_ip=tags))

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        self.call("associate_address", AllocationId=actual.id, InstanceId=desired["instance"], AllowReassociation=True)

    def send_delete(self, actual: Actual) -> None:
        if actual.data.get("InstanceId"):
            self.call("disassociate_address", AssociationId=actual.data["AssociationId"])
        elif actual.data.get("AssociationId"):
            raise NotYet(f"it is still on {actual.data.get('NetworkInterfaceId')}")
        self.call("release_address", AllocationId=actual.id)


class NatGateway(Ec2Resource):
    label = "NAT gateway"
    service_lost = "no traffic leaves through it any more"
    fast = False
    usual_seconds: ClassVar[dict[str, int]] = {"create": 100, "delete": 60}
    listing = ("describe_nat_gateways", "NatGateways")
    filters_argument = "Filter"
    id_field = "NatGatewayId"
    failed = ("failed",)
    uses = (Subnet, Address, InternetGateway)
    fixed = ("subnet", "address")

    def trouble(self, data: Fields) -> str:
        return data.get("FailureMessage", "")

    def view(self, actual: Actual, desired: Desired) -> Fields:
        addresses: list[Any] = [one.get("AllocationId") for one in actual.data.get("NatGatewayAddresses", [])]
        expected = desired.fields["address"]
        # A new one does not list its address yet, and others may add a second.
        return {
            "subnet": actual.data["SubnetId"],
            "address": expected if expected in addresses or not any(addresses) else addresses[0],
        }

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call(
            "create_nat_gateway",
            SubnetId=desired.fields["subnet"],
            AllocationId=desired.fields["address"],
            TagSpecifications=tagged(natgateway=tags),
        )["NatGateway"]

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_nat_gateway", NatGatewayId=actual.id)
