"""A subnet."""

from __future__ import annotations

from ...reconcile.model import Actual, Desired, Fields
from ..blockers import delete_once_free
from ..ec2 import Ec2Resource, tagged
from ..tags import Tags
from .vpc import Vpc
from .vpc_block import VpcBlock


class Subnet(Ec2Resource):
    label = "subnet"
    listing = ("describe_subnets", "Subnets")
    id_field = "SubnetId"
    deleted_by_id = True
    failed = ("failed", "failed-insufficient-capacity")
    uses = (Vpc, VpcBlock)
    fixed = ("vpc", "cidr", "zone")
    shown = ("cidr",)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data
        return {
            "vpc": data["VpcId"],
            "cidr": data["CidrBlock"],
            "zone": data["AvailabilityZone"],
            "public_ip": data["MapPublicIpOnLaunch"],
        }

    def takes_the_name(self, actual: Actual, desired: Desired) -> bool:
        # Two subnets of one role in one zone have one name.
        return super().takes_the_name(actual, desired) and actual.data["CidrBlock"] == desired.fields["cidr"]

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        fields = desired.fields
        return self.call_once(
            "create_subnet",
            VpcId=fields["vpc"],
            CidrBlock=fields["cidr"],
            AvailabilityZone=fields["zone"],
            TagSpecifications=tagged(subnet=tags),
        )["Subnet"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        self.call("modify_subnet_attribute", SubnetId=actual.id, MapPublicIpOnLaunch={"Value": desired["public_ip"]})

    def send_delete(self, actual: Actual) -> None:
        delete_once_free(self.cloud, {"subnet-id": actual.id}, lambda: self.call("delete_subnet", SubnetId=actual.id))
