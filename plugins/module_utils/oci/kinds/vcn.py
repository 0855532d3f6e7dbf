"""The VCN, and the base of all that lives in one."""

from __future__ import annotations

from ... import ownership
from ...reconcile.model import Actual, Change, Desired, Fields
from ..cloud import Cloud
from ..resource import Resource
from ..work_requests import wait_for_work_request

ISOLATED = ownership.entry_mark("closed", "internet")


class Vcn(Resource):
    label = "VCN"
    service = "network"
    noun = "vcn"
    fast = True
    fixed = ("dnsLabel",)
    shown = ("cidrBlock",)
    outputs = ("id", "cidrBlocks", "compartmentId")

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # For each desired gateway to the internet, the input that it is only the default of.
        self.ways_out: list[str | None] = []

    def own_entries(self, desired: Desired) -> set[str]:
        return set() if self.ways_out else {ISOLATED}

    def validate(self, change: Change) -> list[str]:
        found = super().validate(change)
        marks = ownership.entry_marks(change.actual.data.get("freeformTags") or {}) if change.actual else set()
        if ISOLATED in marks and (name := next(filter(None, self.ways_out), None)):
            found.append(f"it has no way to the internet, and would get one, since {name} is not set. Set it")
        return found

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # The first block is managed. Others may have added more.
        blocks = actual.data["cidrBlocks"]
        return {"cidrBlock": desired.fields["cidrBlock"] if desired.fields["cidrBlock"] in blocks else blocks[0]}

    def body(self, fields: Fields, actual: Actual | None) -> Fields:
        if actual is None:
            fields["cidrBlocks"] = [fields.pop("cidrBlock")]
        return fields

    def update_entries(self, actual: Actual, desired: Desired, changed: set[str]) -> None:
        if "cidrBlock" in changed:
            move = {"originalCidrBlock": actual.data["cidrBlocks"][0], "newCidrBlock": desired.fields["cidrBlock"]}
            wait_for_work_request(self.cloud, self.cloud.call_with_token("network", "modify_vcn_cidr", actual.id, move))


class InVcn(Resource):
    service = "network"
    parent = Vcn
    fast = True

    def listing(self, parent: Actual | None) -> list[Fields]:
        assert parent
        return self.cloud.pages("network", self.list_call, compartment_id=self.cloud.compartment, vcn_id=parent.id)

    def placement(self, parent: Actual | None) -> Fields:
        assert parent
        return super().placement(parent) | {"vcnId": parent.id}
