"""Subnets."""

from __future__ import annotations

from ipaddress import IPv4Network
from typing import ClassVar

from ...reconcile.model import Change
from .route_table import RouteTable
from .security import SecurityList
from .vcn import InVcn

MAX_SECURITY_LISTS = 5


class Subnet(InVcn):
    label = "subnet"
    noun = "subnet"
    fast = False
    # VNICs outlive their instances and load balancers for a while.
    freed_within = 600
    usual_seconds: ClassVar[dict[str, int]] = {"create": 4}
    uses = (RouteTable, SecurityList)
    editable = ("displayName", "cidrBlock", "routeTableId", "securityListIds")
    shared = ("securityListIds",)
    fixed = ("dnsLabel", "prohibitPublicIpOnVnic")
    shown = ("cidrBlock",)
    outputs = ("id", "cidrBlock", "compartmentId")

    def validate(self, change: Change) -> list[str]:
        found = super().validate(change)
        if desired := change.desired:
            lists = (self.merged(change.actual, desired, ["securityListIds"]) if change.actual else desired.fields)[
                "securityListIds"
            ]
            if len(lists) > MAX_SECURITY_LISTS:
                found.append(f"it would have {len(lists)} security lists, and OCI allows {MAX_SECURITY_LISTS}")
        if change.actual and change.desired:
            old, new = (IPv4Network(fields["cidrBlock"]) for fields in (change.actual.data, change.desired.fields))
            vcn = self.cloud.params["vcn"]
            vcn_block = IPv4Network(vcn["cidr"]) if vcn else old
            if old.network_address != new.network_address:
                found.append(f"cidrBlock: {old} -> {new} can't be changed: OCI resizes a subnet, but never moves it")
            elif not old.subnet_of(vcn_block):
                found.append(
                    f"{old} does not fit in {vcn_block}. Shrink the subnet in one run, and the VCN in the next"
                )
        return found
