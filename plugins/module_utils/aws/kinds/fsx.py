"""What the kinds of FSx share."""

from __future__ import annotations

from abc import ABC
from typing import ClassVar

from ...errors import GroundworkError
from ...reconcile.model import Actual, Desired, Fields
from ..store import Store
from ..tags import Tags, as_list


class FsxResource(Store, ABC):
    service = "fsx"
    fast = False
    busy = ("creating", "pending", "updating")
    failed = ("failed",)
    data_at_risk = "its files"
    listing: ClassVar[tuple[str, str]]
    parent_filter: ClassVar[str]

    def listed(self, parent: Actual | None) -> list[Fields]:
        assert parent
        below = [{"Name": self.parent_filter, "Values": [parent.id]}]
        return list(map(self._with_tags, self.items(*self.listing, Filters=below)))

    def fetch(self, actual: Actual) -> Fields | None:
        return next(map(self._with_tags, self._described(actual)), None)

    def glance(self, actual: Actual) -> Fields | None:
        data = next(iter(self._described(actual)), None)
        return self._with_tags(data) if data and data["Lifecycle"] not in ("CREATING", "PENDING", "DELETING") else data

    def _described(self, actual: Actual) -> list[Fields]:
        return self.items(*self.listing, **{f"{self.id_field}s": [actual.id]})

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

    def update(self, actual: Actual, desired: Desired) -> Actual:
        after = super().update(actual, desired)
        if self.compare(after, desired) and (reason := self.trouble(after.data)):
            raise GroundworkError(f"FSx did not make the change: {reason}")
        return after

    def others_below(self, kind: type[FsxResource], actual: Actual) -> list[str]:
        """Such as the volumes that Trident makes. FSx would refuse only after the managed ones had gone."""
        below = [
            one
            for one in kind(self.cloud).look(actual)
            if not one.data.get("OntapConfiguration", {}).get("StorageVirtualMachineRoot")
        ]
        names = [one.name for one in below if one.owner != actual.owner]
        return (
            [f"it contains what groundwork does not manage: {kind.label} {', '.join(names)}. Delete that first"]
            if names
            else []
        )

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.call("tag_resource", ResourceARN=actual.data["ResourceARN"], Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.call("untag_resource", ResourceARN=actual.data["ResourceARN"], TagKeys=names)

    def _with_tags(self, data: Fields) -> Fields:
        return data | {"Tags": self.items("list_tags_for_resource", "Tags", ResourceARN=data["ResourceARN"])}


class FileSystem(FsxResource, ABC):
    """FSx encrypts every one, unasked."""

    listing = ("describe_file_systems", "FileSystems")
    id_field = "FileSystemId"
    system_type: ClassVar[str]

    def listed(self, parent: Actual | None) -> list[Fields]:
        return [one for one in self.items(*self.listing) if one["FileSystemType"] == self.system_type]

    def _with_tags(self, data: Fields) -> Fields:
        """Its description has them."""
        return data

    def details(self, actual: Actual) -> Fields:
        """FSx does not report its security groups, but its interfaces do."""
        ids = actual.data.get("NetworkInterfaceIds")
        interfaces = (
            self.cloud.items("ec2", "describe_network_interfaces", "NetworkInterfaces", NetworkInterfaceIds=ids)
            if ids
            else []
        )
        return {"groups": [group["GroupId"] for one in interfaces for group in one["Groups"]]}

    def groups_among(self, actual: Actual, desired: list[str]) -> list[str]:
        return [one for one in desired if one in actual.data["groups"] or not actual.data["groups"]]

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_file_system", FileSystemId=actual.id)
