"""A VPC and its subnets."""

from __future__ import annotations

from ...reconcile.model import Actual, Change, Desired, Fields
from ..blockers import delete_once_free
from ..ec2 import SEARCH_LAG_SECONDS, Ec2Resource, tagged
from ..quotas import VPCS
from ..tags import Tags

DNS_ATTRIBUTES = {"dns_support": "DnsSupport", "dns_hostnames": "DnsHostnames"}


class Vpc(Ec2Resource):
    label = "VPC"
    listing = ("describe_vpcs", "Vpcs")
    id_field = "VpcId"
    deleted_by_id = True
    second_look_seconds = SEARCH_LAG_SECONDS
    fixed = ("cidr",)
    shown = ("cidr",)

    def needs(self, change: Change) -> dict[str, int]:
        return {VPCS.unit: 1} if change.action == "create" else {}

    def details(self, actual: Actual) -> Fields:
        def enabled(name: str) -> bool:
            return self.call("describe_vpc_attribute", VpcId=actual.id, Attribute=f"enable{name}")[f"Enable{name}"][
                "Value"
            ]

        return {field: enabled(name) for field, name in DNS_ATTRIBUTES.items()}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return actual.data | {"cidr": actual.data["CidrBlock"]}

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call_once("create_vpc", CidrBlock=desired.fields["cidr"], TagSpecifications=tagged(vpc=tags))["Vpc"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        for field, name in DNS_ATTRIBUTES.items():
            if field in changed:
                self.call("modify_vpc_attribute", VpcId=actual.id, **{f"Enable{name}": {"Value": desired[field]}})

    def send_delete(self, actual: Actual) -> None:
        delete_once_free(self.cloud, {"vpc-id": actual.id}, lambda: self.call("delete_vpc", VpcId=actual.id))
