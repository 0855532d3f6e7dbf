"""The VCN, and the base of all that lives in one."""

from __future__ import annotations

from ...reconcile.model import Fields, Found, Want
from ..resource import Resource
from ..work_requests import wait_for_work_request


class Vcn(Resource):
    label = "VCN"
    service = "network"
    noun = "vcn"
    fixed = ("dnsLabel",)
    shown = ("cidrBlock",)
    outputs = ("id", "cidrBlocks", "compartmentId")

    def view(self, have: Found, want: Want) -> Fields:
        # Ours is the first block. Others may have added more.
        blocks = have.data["cidrBlocks"]
        return {"cidrBlock": want.fields["cidrBlock"] if want.fields["cidrBlock"] in blocks else blocks[0]}

    def body(self, fields: Fields, have: Found | None) -> Fields:
        if have is None:
            fields["cidrBlocks"] = [fields.pop("cidrBlock")]
        return fields

    def update_entries(self, have: Found, want: Want, changed: set[str]) -> None:
        if "cidrBlock" in changed:
            move = {"originalCidrBlock": have.data["cidrBlocks"][0], "newCidrBlock": want.fields["cidrBlock"]}
            wait_for_work_request(self.cloud, self.cloud.call_with_token("network", "modify_vcn_cidr", have.id, move))


class InVcn(Resource):
    service = "network"
    parent = Vcn

    def listing(self, parent: Found | None) -> list[Fields]:
        assert parent
        return self.cloud.pages("network", self.list_call, compartment_id=self.cloud.compartment, vcn_id=parent.id)

    def placement(self, parent: Found | None) -> Fields:
        assert parent
        return super().placement(parent) | {"vcnId": parent.id}
