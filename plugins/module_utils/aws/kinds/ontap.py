"""FSx for NetApp ONTAP: a file system, a storage VM in it, and a volume in that."""

from __future__ import annotations

from abc import ABC
from typing import Any, ClassVar

from ...errors import GroundworkError
from ...reconcile.model import Fields, Found, Want
from ..resource import Resource, coming, going
from ..tags import Tags, as_list
from .iam import CallerPolicy
from .secret import PasswordHolder, Secret


class FsxResource(Resource, ABC):
    service = "fsx"
    quick = False
    busy = ("creating", "pending", "updating")
    failed = ("failed",)
    holds = "its files"
    listing: ClassVar[tuple[str, str]]
    parent_filter: ClassVar[str]

    def listed(self, parent: Found | None) -> list[Fields]:
        assert parent
        below = [{"Name": self.parent_filter, "Values": [parent.id]}]
        return list(map(self._with_tags, self.items(*self.listing, Filters=below)))

    def fetch(self, found: Found) -> Fields | None:
        return next(map(self._with_tags, self.items(*self.listing, **{f"{self.id_field}s": [found.id]})), None)

    def status_of(self, data: Fields) -> str:
        # It stays AVAILABLE during an update. Optimizing, which takes hours, is not waited for.
        actions = [
            one for one in data.get("AdministrativeActions", []) if one["AdministrativeActionType"].endswith("_UPDATE")
        ]
        updating = any(one["Status"] in ("PENDING", "IN_PROGRESS") for one in actions)
        return "UPDATING" if updating and data["Lifecycle"] in ("AVAILABLE", "CREATED") else data["Lifecycle"]

    def trouble(self, data: Fields) -> str:
        failed = [one for one in data.get("AdministrativeActions", [])[:1] if one["Status"] == "FAILED"]
        reasons = [data.get("LifecycleTransitionReason"), *(one.get("FailureDetails") for one in (data, *failed))]
        return "; ".join(one["Message"] for one in reasons if one and one.get("Message"))

    def update(self, have: Found, want: Want) -> Found:
        after = super().update(have, want)
        if self.compare(after, want) and (reason := self.trouble(after.data)):
            raise GroundworkError(f"FSx did not make the change: {reason}")
        return after

    def others_below(self, kind: type[FsxResource], have: Found) -> list[str]:
        """Such as the volumes that Trident makes. FSx would refuse only after ours had gone."""
        below = [
            one
            for one in kind(self.cloud).look(have)
            if not one.data.get("OntapConfiguration", {}).get("StorageVirtualMachineRoot")
        ]
        names = [one.name for one in below if one.owner != have.owner]
        return [f"it has what is not ours: {kind.label} {', '.join(names)}. Delete that first"] if names else []

    def send_tags(self, have: Found, tags: Tags) -> None:
        self.call("tag_resource", ResourceARN=have.data["ResourceARN"], Tags=as_list(tags))

    def send_untag(self, have: Found, names: list[str]) -> None:
        self.call("untag_resource", ResourceARN=have.data["ResourceARN"], TagKeys=names)

    def _with_tags(self, data: Fields) -> Fields:
        return data | {"Tags": self.items("list_tags_for_resource", "Tags", ResourceARN=data["ResourceARN"])}


class Ontap(FsxResource, PasswordHolder):
    label = "ONTAP file system"
    listing = ("describe_file_systems", "FileSystems")
    id_field = "FileSystemId"
    uses = (Secret, CallerPolicy)
    fixed = ("deployment_type", "subnets", "preferred_subnet", "security_groups")
    shared = ("route_tables",)
    create_only = ("secret",)
    shown = ("deployment_type", "capacity")

    def listed(self, parent: Found | None) -> list[Fields]:
        return [one for one in self.items(*self.listing) if one["FileSystemType"] == "ONTAP"]

    def details(self, found: Found) -> Fields:
        """FSx does not report its security groups, but its interfaces do."""
        ids = found.data.get("NetworkInterfaceIds")
        interfaces = (
            self.cloud.items("ec2", "describe_network_interfaces", "NetworkInterfaces", NetworkInterfaceIds=ids)
            if ids
            else []
        )
        return {"groups": {group["GroupId"] for one in interfaces for group in one["Groups"]}}

    def view(self, have: Found, want: Want) -> Fields:
        ontap, groups = have.data["OntapConfiguration"], have.data["groups"]
        return self.password_view(have) | {
            "deployment_type": ontap["DeploymentType"],
            "subnets": have.data["SubnetIds"],
            "preferred_subnet": ontap.get("PreferredSubnetId") or have.data["SubnetIds"][0],
            "security_groups": [one for one in want.fields["security_groups"] if one in groups or not groups],
            "route_tables": ontap.get("RouteTableIds", []),
            "capacity": have.data["StorageCapacity"],
            "throughput": ontap["ThroughputCapacity"],
        }

    def objections_to_changing(self, have: Found, wanted: Fields, changed: Fields) -> list[str]:
        if "capacity" in changed and wanted["capacity"] * 10 < changed["capacity"] * 11:
            least = -(-changed["capacity"] * 11 // 10)
            return [f"its capacity of {changed['capacity']} GiB only grows, and by at least 10%: to {least} or more"]
        return []

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        fields = want.fields
        configuration = {
            "DeploymentType": fields["deployment_type"],
            "PreferredSubnetId": fields["preferred_subnet"],
            "RouteTableIds": fields["route_tables"] or None,
            "ThroughputCapacity": fields["throughput"],
            "FsxAdminPassword": self.password(fields),
        }
        return self.call(
            "create_file_system",
            FileSystemType="ONTAP",
            StorageCapacity=fields["capacity"],
            SubnetIds=fields["subnets"],
            SecurityGroupIds=fields["security_groups"] or None,
            OntapConfiguration=configuration,
            Tags=as_list(tags),
        )["FileSystem"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        def send(**arguments: Any) -> None:
            # One at a time, as FSx asks.
            self.call("update_file_system", FileSystemId=have.id, **arguments)
            self.settle(have)

        if "password_version" in changed:
            send(OntapConfiguration={"FsxAdminPassword": self.password(wanted)})
        if "route_tables" in changed:
            tables = wanted["route_tables"], changed["route_tables"]
            send(
                OntapConfiguration={
                    "AddRouteTableIds": coming(*tables) or None,
                    "RemoveRouteTableIds": going(*tables) or None,
                }
            )
        if "throughput" in changed:
            send(OntapConfiguration={"ThroughputCapacity": wanted["throughput"]})
        if "capacity" in changed:
            send(StorageCapacity=wanted["capacity"])

    def objections_to_deleting(self, have: Found) -> list[str]:
        return self.others_below(StorageVm, have)

    def send_delete(self, found: Found) -> None:
        self.call("delete_file_system", FileSystemId=found.id)


class StorageVm(FsxResource, PasswordHolder):
    label = "storage VM"
    parent = Ontap
    parent_filter = "file-system-id"
    listing = ("describe_storage_virtual_machines", "StorageVirtualMachines")
    id_field = "StorageVirtualMachineId"
    name_field = "Name"
    uses = (Secret,)
    create_only = ("secret",)
    outputs = ("id", "endpoint")

    def output(self, found: Found, name: str) -> Any:
        return found.id if name == "id" else found.data.get("Endpoints", {}).get("Nfs", {}).get("DNSName")

    def view(self, have: Found, want: Want) -> Fields:
        return self.password_view(have)

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        assert parent
        return self.call(
            "create_storage_virtual_machine",
            FileSystemId=parent.id,
            Name=want.name,
            SvmAdminPassword=self.password(want.fields) if "secret" in want.fields else None,
            Tags=as_list(tags),
        )["StorageVirtualMachine"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        self.call(
            "update_storage_virtual_machine", StorageVirtualMachineId=have.id, SvmAdminPassword=self.password(wanted)
        )

    def objections_to_deleting(self, have: Found) -> list[str]:
        return self.others_below(OntapVolume, have)

    def send_delete(self, found: Found) -> None:
        self.call("delete_storage_virtual_machine", StorageVirtualMachineId=found.id)


class OntapVolume(FsxResource):
    label = "ONTAP volume"
    parent = StorageVm
    parent_filter = "storage-virtual-machine-id"
    listing = ("describe_volumes", "Volumes")
    id_field = "VolumeId"
    name_field = "Name"

    def view(self, have: Found, want: Want) -> Fields:
        ontap = have.data["OntapConfiguration"]
        return {"path": ontap.get("JunctionPath"), "size_mib": ontap["SizeInMegabytes"]}

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        assert parent
        configuration = _volume(want.fields) | {"StorageVirtualMachineId": parent.id, "StorageEfficiencyEnabled": True}
        return self.call(
            "create_volume", VolumeType="ONTAP", Name=want.name, OntapConfiguration=configuration, Tags=as_list(tags)
        )["Volume"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        self.call("update_volume", VolumeId=have.id, OntapConfiguration=_volume(wanted))

    def send_delete(self, found: Found) -> None:
        skip = not (self.cloud.params["final_backup"] and found.usable)
        self.call("delete_volume", VolumeId=found.id, OntapConfiguration={"SkipFinalBackup": skip})


def _volume(fields: Fields) -> Fields:
    return {"JunctionPath": fields["path"], "SizeInMegabytes": fields["size_mib"]}
