"""An EC2 instance with its root disk, and the disks that are attached to it."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any, ClassVar

from ... import ownership
from ...errors import GroundworkError
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact
from ...reconcile.values import UNKNOWN, has_unknown
from ...waiting import NotYet
from .. import disks
from ..cloud import Cloud, filters
from ..ec2 import Ec2Resource, disown_companion, retag_companion, tagged, unfit_type
from ..errors import AwsError
from ..hidden import digest
from ..partitions import partition_of
from ..quotas import machines
from ..resource import coming, going
from ..store import Store
from ..tags import Tags, as_mapping, managed_tags
from .disk import Disk, encryption_goal, modify
from .key_pair import KeyPair

# cloud-init runs once. This tag has a digest of each fact that it was told, so that a changed one is noticed.
SETUP = "groundwork-setup"
FROM_DELETION = "from deletion"
# cloud-init enlarges the root file system only at a boot.
_RESTARTS_FOR = {"type": "type", "root_disk.size": "larger root disk"}


class Instance(Ec2Resource, Store):
    label = "instance"
    service_lost = "the VM is terminated"
    safeguards = ("protection",)
    listing = ("describe_instances", "Reservations")
    id_field = "InstanceId"
    busy = ("pending", "stopping")
    dying = ("shutting-down",)
    gone = ("terminated",)
    usual_seconds: ClassVar[dict[str, int]] = {"create": 15, "delete": 40}
    uses = (Disk, KeyPair)
    replaced_by = ("subnet", "setup", "encrypted", "kms_key")
    disturbed_by = tuple(_RESTARTS_FOR)
    shared = ("disks", "security_groups", "protection")
    create_only = ("zone", "image", "key_pair", "user_data", "placeholders")
    at_creation: ClassVar[Fields] = {"type": "m6in.xlarge", "encrypted": True, "keep_root_disk": False}
    shown = ("type", "encrypted")
    outputs = ("id", "private_ip", "private_dns")
    output_fields: ClassVar[dict[str, str]] = {"private_ip": "PrivateIpAddress", "private_dns": "PrivateDnsName"}

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # Whether any is to be protected. Asking about that costs a call for each.
        self.protects = False

    def describe(self, **arguments: object) -> list[Fields]:
        return [one for reservation in super().describe(**arguments) for one in reservation["Instances"]]

    def status_of(self, data: Fields) -> str:
        return data["State"]["Name"]

    def trouble(self, data: Fields) -> str:
        return data.get("StateReason", {}).get("Message", "")

    def details(self, actual: Actual) -> Fields:
        id_ = _root(actual.data).get("VolumeId")
        root: Fields = next(iter(self.items("describe_volumes", "Volumes", VolumeIds=[id_])), {}) if id_ else {}
        asks = self.protects or self._was_protected_by_us(actual)
        return {"root": root, "protected": self._is_protected(actual) if asks else None}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data, fields = actual.data, desired.fields
        told = dict(entry.split(":") for entry in self.tags_of(data).get(SETUP, "").split() if entry.count(":") == 1)
        # One that is still starting has no root disk to show.
        root = disks.live_disk(data["root"]) if data["root"] else fields["root_disk"] | {"encrypted": True}
        return {
            "type": data["InstanceType"],
            "subnet": data.get("SubnetId"),
            "security_groups": [group["GroupId"] for group in data["SecurityGroups"]],
            "running": actual.status != "stopped",
            # What was never recorded, as for one that is taken over, is taken to be as desired.
            "setup": {name: told.get(name, value) for name, value in _digests(fields).items()},
            "encrypted": root["encrypted"],
            "kms_key": data["root"].get("KmsKeyId") if data["root"] else fields.get("kms_key"),
            "protection": [FROM_DELETION] if data["protected"] else [],
            "root_disk": {name: root[name] for name in fields["root_disk"]},
            "root_tags": managed_tags(as_mapping(data["root"].get("Tags")), fields["root_tags"]),
            "keep_root_disk": not _root(data).get("DeleteOnTermination", not fields.get("keep_root_disk")),
            "disks": {one["DeviceName"]: one["Ebs"]["VolumeId"] for one in data["BlockDeviceMappings"] if "Ebs" in one},
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        return {"setup": _digests(desired.fields)} | encryption_goal(self.view(actual, desired), desired.fields)

    def state_tags(self, desired: Desired) -> Tags:
        return {SETUP: " ".join(f"{name}:{value}" for name, value in sorted(_digests(desired.fields).items()))}

    def validate_create(self, desired: Desired) -> list[str]:
        fields, partition = desired.fields, partition_of(self.cloud.region)
        if not (owner := fields["image"]["owner"]):
            return [f"Ubuntu's publisher in the partition {partition} is not known. Set vm_image_owner to its account"]
        if not (image := self._image(fields)):
            return [f"no image is named {fields['image']['name']} among those of the account {owner}"]
        return unfit_type(self.cloud, fields["type"], image["Architecture"], fields["zone"])

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        errors = disks.shrinks(desired["root_disk"], changed["root_disk"]) if "root_disk" in changed else []
        if "type" in changed:
            errors += unfit_type(self.cloud, desired["type"], actual.data["Architecture"], desired["zone"])
        return errors

    def validate_delete(self, actual: Actual) -> list[str]:
        if self._was_protected_by_us(actual):
            way = "first apply it with its deletion protection false"
        else:
            way = f"run: aws ec2 modify-instance-attribute --instance-id {actual.id} --no-disable-api-termination"
        try:
            protected = actual.data.get("protected") or self._is_protected(actual)
        except AwsError as error:
            # Only those who protect an instance need the right to ask.
            if not error.is_denial:
                raise
            return []
        return [f"its deletion protection is on. To switch that off, {way}"] if protected else []

    def needs(self, change: Change) -> dict[str, int]:
        if not change.desired:
            return {}
        live = change.actual.data["InstanceType"] if change.actual else self.at_creation["type"]
        need = Counter([machines(change.desired.fields.get("type") or live)])
        need.subtract([machines(live)] if change.actual and change.actual.status != "stopped" else [])
        return {name: count for name, count in need.items() if count}

    def keeps_managed_protection(self, key: str) -> bool:
        managed = [one for one in self.managed() if one.usable and self.cloud.scope.key_of(one) == key]
        return any(self._was_protected_by_us(one) and self._is_protected(one) for one in managed)

    def consequences(self, change: Change) -> list[Consequence]:
        if change.action == "create" and change.replacement:
            return [Consequence(Impact.RESTART, "is replaced by a new VM, with a new private address")]
        is_running = change.actual and change.actual.status != "stopped"
        reasons = [_RESTARTS_FOR[one.field] for one in change.differences if one.field in _RESTARTS_FOR]
        if change.action == "update" and is_running and reasons:
            return [Consequence(Impact.RESTART, f"restarts at once, for its {' and '.join(reasons)}")]
        return []

    def loss(self, change: Change) -> str:
        if change.action != "delete" or not change.actual:
            return ""
        if len(change.actual.data["BlockDeviceMappings"]) > 1:
            return "would be deleted, and its clients and their volumes would lose its address"
        return "would be replaced, and lose its root disk" if change.replacement else ""

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        fields, image = desired.fields, self._image(desired.fields)
        assert image
        user_data = fields["user_data"].text
        for placeholder, value in fields["placeholders"].items():
            user_data = user_data.replace(placeholder, value)
        root = fields["root_disk"] | ({"encrypted": True} if fields.get("encrypted") else {})
        entry = disks.as_mapping_entry(
            image["RootDeviceName"], root, delete_on_termination=not fields["keep_root_disk"]
        )
        entry["Ebs"]["KmsKeyId"] = fields.get("kms_key")
        return self.call(
            "run_instances",
            MinCount=1,
            MaxCount=1,
            ImageId=image["ImageId"],
            InstanceType=fields["type"],
            KeyName=fields["key_pair"],
            SubnetId=fields["subnet"],
            SecurityGroupIds=fields["security_groups"] or None,
            BlockDeviceMappings=[entry],
            DisableApiTermination=bool(fields["protection"]) or None,
            MetadataOptions={"HttpTokens": "required"},
            UserData=user_data,
            TagSpecifications=tagged(instance=tags, volume=fields["root_tags"]),
        )["Instances"][0]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        def change(**attribute: Any) -> None:
            self.call("modify_instance_attribute", InstanceId=actual.id, **attribute)

        if "security_groups" in changed:
            foreign = [
                one["GroupId"]
                for one in actual.data["SecurityGroups"]
                if one["GroupId"] not in changed["security_groups"]
            ]
            change(Groups=desired["security_groups"] + foreign)
        if "protection" in changed:
            change(DisableApiTermination={"Value": bool(desired["protection"])})
        if "keep_root_disk" in changed:
            root = {
                "DeviceName": actual.data["RootDeviceName"],
                "Ebs": {"DeleteOnTermination": not desired["keep_root_disk"]},
            }
            change(BlockDeviceMappings=[root])
        if "root_tags" in changed and actual.data["root"]:
            retag_companion(self.cloud, actual.data["root"], actual.data["root"]["VolumeId"], desired["root_tags"])
        if "disks" in changed:
            for device in going(desired["disks"], changed["disks"]):
                self.call("detach_volume", InstanceId=actual.id, VolumeId=changed["disks"][device], Device=device)
            for device in coming(desired["disks"], changed["disks"]):
                self._attach(actual, device, desired["disks"][device])
            self.cloud.wait(f"the disks of {actual.name}", lambda: self._are_attached(list(desired["disks"].values())))
        restarts = "type" in changed
        if "root_disk" in changed:
            # Before the stop, so that a change that EC2 refuses costs no outage.
            modify(self.cloud, actual.data["root"]["VolumeId"], desired["root_disk"])
            restarts |= desired["root_disk"]["size"] > changed["root_disk"]["size"]
        if restarts:
            self._bring_to(actual, "stopped")
        if "type" in changed:
            change(InstanceType={"Value": desired["type"]})
        if restarts or "running" in changed:
            self._bring_to(actual, "running")

    def disown(self, actual: Actual) -> None:
        disown_companion(self.cloud, actual.data.get("root") or {}, "VolumeId")
        super().disown(actual)

    def send_delete(self, actual: Actual) -> None:
        self.call("terminate_instances", InstanceIds=[actual.id])

    def _was_protected_by_us(self, actual: Actual) -> bool:
        return ownership.entry_mark("protection", FROM_DELETION) in ownership.entry_marks(self.tags_of(actual.data))

    def _is_protected(self, actual: Actual) -> bool:
        reply = self.call("describe_instance_attribute", InstanceId=actual.id, Attribute="disableApiTermination")
        return reply["DisableApiTermination"]["Value"]

    def _image(self, fields: Fields) -> Fields | None:
        named = filters({"name": fields["image"]["name"], "state": "available"})
        images = self.offered("describe_images", "Images", Owners=[fields["image"]["owner"]], Filters=named)
        return max(images, key=lambda image: image["CreationDate"], default=None)

    def _bring_to(self, actual: Actual, status: str) -> None:
        self.call("stop_instances" if status == "stopped" else "start_instances", InstanceIds=[actual.id])

        def reached() -> None:
            if (now := self.wait_until_ready(actual).status) != status:
                raise NotYet(now)

        self.cloud.wait(f"{actual.name} to be {status}", reached)

    def _are_attached(self, volumes: list[str]) -> None:
        for one in self.items("describe_volumes", "Volumes", VolumeIds=volumes) if volumes else ():
            if (states := [attachment["State"] for attachment in one.get("Attachments", [])]) != ["attached"]:
                raise NotYet(f"{one['VolumeId']} is {' and '.join(states) or one['State']}")

    def _attach(self, actual: Actual, device: str, volume: str) -> None:
        """The replaced instance, if it still has the disk, is shut down cleanly first."""
        for one in self.items("describe_volumes", "Volumes", VolumeIds=[volume])[0].get("Attachments", []):
            if one["InstanceId"] == actual.id or one["State"] in ("detaching", "detached"):
                continue
            holder = self.as_actual(self.describe(InstanceIds=[one["InstanceId"]])[0], None)
            if (holder.owner, holder.key) != (actual.owner, actual.key):
                raise GroundworkError(
                    f"its disk {volume} is attached to {holder.id}, which is not the instance that it replaces"
                )
            if holder.usable:
                self._bring_to(holder, "stopped")
                self.call("detach_volume", InstanceId=holder.id, VolumeId=volume, Device=one["Device"])
        self.call("attach_volume", InstanceId=actual.id, VolumeId=volume, Device=device)


def _digests(fields: Fields) -> dict[str, str]:
    return {name: UNKNOWN if has_unknown(fact) else digest(json.dumps(fact)) for name, fact in fields["setup"].items()}


def _root(instance: Fields) -> Fields:
    mappings = instance.get("BlockDeviceMappings", [])
    return next((one["Ebs"] for one in mappings if one["DeviceName"] == instance.get("RootDeviceName")), {})
