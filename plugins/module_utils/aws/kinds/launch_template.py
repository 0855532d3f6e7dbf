"""A node pool's launch template. A change makes a new default version."""

from __future__ import annotations

import base64
from functools import partial
from typing import ClassVar

from ... import ownership
from ...reconcile.differences import differences
from ...reconcile.model import Actual, Change, Desired, Fields
from ...waiting import NotYet
from .. import node_disks
from ..cloud import Cloud, filters
from ..disks import DISKS, disk_problems
from ..ec2 import Ec2Resource, tagged
from ..hidden import Script
from ..node_user_data import does_the_same, user_data
from ..scaling_groups import AUTOSCALER
from ..sweeps import sweep
from ..tags import Tags, as_mapping
from ..utilities import transformation

METADATA = {"endpoint": "HttpEndpoint", "tokens": "HttpTokens", "hop_limit": "HttpPutResponseHopLimit"}
# A page of the account's templates is asked for where it may save this many calls.
TEMPLATES_FOR_A_PAGE = 10


class LaunchTemplate(Ec2Resource):
    label = "launch template"
    listing = ("describe_launch_templates", "LaunchTemplates")
    id_field = "LaunchTemplateId"
    deleted_by_id = True
    name_field = "LaunchTemplateName"
    name_filter = "launch-template-name"
    disturbed_by = ("image", "disk", "device", "security_groups", "metadata", "user_data", "node_tags")
    # The user data comes from `boot`, and may need the cluster's address.
    create_only = ("boot", "brought_groups", "vpc")
    shown = ("image", "device")
    outputs = ("id", "version")
    output_fields: ClassVar[dict[str, str]] = {"version": "DefaultVersionNumber"}
    details_are_for_comparing = True

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # The keys of those whose pool keeps its nodes, unless the template changes.
        self.in_steady_use: set[str] = set()
        # The existing security groups of all pools, so that one call finds them.
        self.brought_groups: set[str] = set()
        # The versions that this call has made, by their template. A version never changes.
        self._written: dict[str, Fields] = {}

    def details(self, actual: Actual) -> Fields:
        version = actual.data["DefaultVersionNumber"]
        known = self._written.get(actual.id) or self.cloud.remember((self, "defaults"), self._defaults).get(actual.id)
        if not known or known["VersionNumber"] != version:
            which = {"LaunchTemplateId": actual.id, "Versions": [str(version)]}
            known = self.call("describe_launch_template_versions", **which)["LaunchTemplateVersions"][0]
        return {"LaunchTemplateData": known["LaunchTemplateData"]}

    def _defaults(self) -> dict[str, Fields]:
        ids = {one.id for one in self.find(None)}
        ask = partial(self.call, "describe_launch_template_versions", Versions=["$Default"], MaxResults=200)
        pages = (len(ids) + TEMPLATES_FOR_A_PAGE - 1) // TEMPLATES_FOR_A_PAGE if len(ids) > 2 else 0
        return sweep(ask, "LaunchTemplateVersions", "NextToken", "LaunchTemplateId", ids, pages)

    def outputs_changed_by(self, changed: set[str]) -> tuple[str, ...]:
        return ("version",) if changed - {"tags"} else ()

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data["LaunchTemplateData"]
        specified = {one["ResourceType"]: as_mapping(one["Tags"]) for one in data.get("TagSpecifications", [])}
        tags, desired_tags = specified.get("instance", {}), desired.fields["node_tags"]
        script = Script(base64.b64decode(data.get("UserData", "")).decode(errors="replace"))
        if ownership.OWNER not in tags:
            # A version that somebody else made. Its further tags and its wrapping are no reason for new nodes.
            tags = ownership.select(tags, desired_tags.__contains__)
            script = user_data(boot) if does_the_same(script, boot := desired.fields["boot"]) else script
        # The autoscaler reads its tags from the Auto Scaling group, so they wait for the next new nodes.
        tags = ownership.select(tags, lambda name: not name.startswith(AUTOSCALER))
        tags |= ownership.select(desired_tags, lambda name: name.startswith(AUTOSCALER))
        return node_disks.live(data, desired.fields["device"]) | {
            "image": data.get("ImageId"),
            "security_groups": data.get("SecurityGroupIds", []),
            "metadata": {name: data.get("MetadataOptions", {}).get(field) for name, field in METADATA.items()},
            "user_data": script,
            "node_tags": ownership.select(tags, lambda name: name != ownership.OWNER),
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        """A disk on the wrong device moves only when the nodes are replaced for another reason."""
        live = self.view(actual, desired)
        disk = node_disks.desired_disk(desired.fields["disk"], live["disk"])
        derived = {"disk": disk, "image": desired.fields.get("image"), "user_data": user_data(desired.fields["boot"])}
        expected = desired.fields | derived | {"device": live["device"]}
        stays = desired.key in self.in_steady_use and not any(differences(live[name], expected[name]) for name in live)
        return derived | {"device": live["device"] if stays else desired.fields["device"]}

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        device = desired.fields["device"]
        if not actual or "image" in desired.fields or (expected := self.goal(actual, desired))["device"] == device:
            return []
        asked = "size, type and encryption" if expected["disk"].get("encrypted") else "size and type"
        return [
            f"its nodes keep their data on {device}, which lacks the {asked} that the inputs ask for: those are on"
            f" {expected['device']}. The next change that replaces the nodes corrects that, as a new disk size does"
        ]

    def validate(self, change: Change) -> list[str]:
        if change.action == "create" and change.desired:
            change.details["encrypted"] = "encrypted" in node_disks.desired_disk(change.desired.fields["disk"], None)
        encryption = next((one for one in change.differences if one.field == "disk.encrypted"), None)
        if encryption and change.takes_over:
            return [
                f"its disks are {'' if encryption.old else 'not '}encrypted. Set enable_ebs_encryption to"
                f" {str(bool(encryption.old)).lower()} for the adoption (for the module, disk.encrypted)"
            ]
        return super().validate(change)

    def validate_create(self, desired: Desired) -> list[str]:
        return _unfit_disk(node_disks.desired_disk(desired.fields["disk"], None)) + self._unfit_groups(desired.fields)

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        found = _unfit_disk(desired["disk"]) if "disk" in changed else []
        return found + self._unfit_groups(desired) if changed else []

    def _unfit_groups(self, fields: Fields) -> list[str]:
        def vpcs() -> dict[str, str]:
            which = filters({"group-id": sorted(self.brought_groups)})
            return dict(self.items("describe_security_groups", "SecurityGroups[].[GroupId, VpcId]", Filters=which))

        ids = fields["brought_groups"]
        found = self.cloud.remember((self, "groups"), vpcs) if ids else {}
        return [
            f"its security_group_ids has {id_}, which is not in the cluster's VPC"
            for id_ in ids
            if id_ not in found or found[id_] != fields.get("vpc", found[id_])
        ]

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        data = self._data(desired.fields | {"disk": node_disks.desired_disk(desired.fields["disk"], None)})
        made = self.call(
            "create_launch_template",
            LaunchTemplateName=desired.name,
            LaunchTemplateData=data,
            TagSpecifications=tagged(launch_template=tags),
        )["LaunchTemplate"]
        self._written[made[self.id_field]] = {"VersionNumber": made["DefaultVersionNumber"], "LaunchTemplateData": data}
        return made

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        data = self._data(desired)
        made = self.call("create_launch_template_version", LaunchTemplateId=actual.id, LaunchTemplateData=data)
        version = made["LaunchTemplateVersion"]["VersionNumber"]
        self._written[actual.id] = {"VersionNumber": version, "LaunchTemplateData": data}
        self.call("modify_launch_template", LaunchTemplateId=actual.id, DefaultVersion=str(version))

        def seen() -> None:
            if (self.fetch(actual) or {}).get("DefaultVersionNumber") != version:
                raise NotYet("it is not the default yet")

        # The node group is given the version that is read back.
        self.cloud.wait(f"version {version} of {actual.name}", seen)

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_launch_template", LaunchTemplateId=actual.id)

    def _data(self, fields: Fields) -> Fields:
        tags = fields["node_tags"] | {ownership.OWNER: self.cloud.scope.owner}
        data = {
            "ImageId": fields.get("image"),
            "BlockDeviceMappings": node_disks.mappings(fields["device"], fields["disk"]),
            "SecurityGroupIds": fields["security_groups"] or None,
            "MetadataOptions": {field: fields["metadata"][name] for name, field in METADATA.items()},
            "Monitoring": {"Enabled": True},
            "UserData": base64.b64encode(user_data(fields["boot"]).text.encode()).decode() or None,
            "TagSpecifications": tagged(instance=tags, volume=tags, network_interface=tags),
        }
        return transformation.scrub_none_parameters(data)


def _unfit_disk(disk: Fields) -> list[str]:
    """EC2 takes any template, and refuses only the nodes."""
    kind = disk.get("type")
    return disk_problems("its os_disk_", kind, disk["size"], disk.get("iops", 0)) if kind in DISKS else []
