"""An EBS volume that outlives the instance it is attached to."""

from __future__ import annotations

from ...reconcile.model import Actual, Change, Desired, Fields
from ...waiting import NotYet
from .. import disks
from ..cloud import Cloud
from ..ec2 import Ec2Resource, tagged
from ..store import Store
from ..tags import Tags


class Disk(Ec2Resource, Store):
    label = "disk"
    listing = ("describe_volumes", "Volumes")
    id_field = "VolumeId"
    busy = ("creating",)
    failed = ("error",)
    data_at_risk = "its data"
    fixed = ("zone", "encrypted", "kms_key")
    create_only = ("device", "refuse_growth")
    shown = ("size", "encrypted")

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data
        return disks.live_disk(data) | {"zone": data["AvailabilityZone"], "kms_key": data.get("KmsKeyId")}

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        return encryption_goal(self.view(actual, desired), desired.fields)

    def takes_the_name(self, actual: Actual, desired: Desired) -> bool:
        # An instance's disks all have its name.
        return any(one["Device"] == desired.fields["device"] for one in actual.data.get("Attachments", []))

    def validate(self, change: Change) -> list[str]:
        if any(one.field == "size" for one in change.differences):
            change.note = "what is on it does not grow with it"
        return super().validate(change)

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        live = disks.live_disk(actual.data)
        if desired["size"] > live["size"] and (reason := desired.get("refuse_growth")):
            return [f"it has {live['size']} GiB, and is not enlarged to {desired['size']}: {reason}"]
        return disks.shrinks(desired, live)

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        place = {"AvailabilityZone": desired.fields["zone"], "TagSpecifications": tagged(volume=tags)}
        return self.call(
            "create_volume", **place, **disks.as_volume(desired.fields) | {"KmsKeyId": desired.fields.get("kms_key")}
        )

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        modify(self.cloud, actual.id, desired)

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_volume", VolumeId=actual.id)


def encryption_goal(live: Fields, desired: Fields) -> Fields:
    """An account may encrypt every volume, so an encrypted one is never drift."""
    return {"encrypted": live["encrypted"]} if desired.get("encrypted") is False else {}


def modify(cloud: Cloud, id_: str, desired: Fields) -> None:
    changeable = {name: value for name, value in desired.items() if name in ("type", "size", "iops")}
    cloud.call("ec2", "modify_volume", VolumeId=id_, **disks.as_volume(changeable))

    def shown() -> None:
        live = disks.live_disk(cloud.items("ec2", "describe_volumes", "Volumes", VolumeIds=[id_])[0])
        if not changeable.items() <= live.items():
            raise NotYet("modifying")

    cloud.wait(f"the change to {id_}", shown)
