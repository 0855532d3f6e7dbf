"""The instance profile of Karpenter's nodes, and what Karpenter leaves in AWS when it is removed."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from ...errors import some_of
from ...reconcile.differences import Difference
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact, Kind
from ...reconcile.parallel import side_by_side
from ...waiting import NotYet
from ..cloud import Cloud, filters
from ..errors import AwsError
from ..node_impact import nodes
from ..tags import Tags, as_list, as_mapping
from .cluster import Cluster
from .karpenter_base import OfKarpenter
from .role import ALIVE, Role

CONTROLLER_ROLE, NODE_ROLE = "role/karpenter", "role/karpenter_nodes"
# The most that EC2 ends in one call.
BATCH = 1000


class InstanceProfile(OfKarpenter):
    label = "instance profile"
    service = "iam"
    id_field = name_field = "InstanceProfileName"
    create_only = ("path",)

    def __init__(self, cloud: Cloud, earlier_names: Callable[[], list[str]], roles: Role) -> None:
        super().__init__(cloud, earlier_names)
        self._roles = roles

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("get_instance_profile", InstanceProfileName=actual.id).get("InstanceProfile")

    def read(self, actual: Actual) -> None:
        if self.cloud.scope.key_of(actual):
            self._roles.own_profiles.add(actual.id)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"role": next((one["RoleName"] for one in actual.data["Roles"]), None)}

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        given = {"InstanceProfileName": desired.name, "Path": desired.fields.get("path"), "Tags": as_list(tags)}
        return self.call_once("create_instance_profile", **given)["InstanceProfile"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        # A profile holds one role.
        _empty(self.cloud, actual.data)
        try:
            self.call("add_role_to_instance_profile", InstanceProfileName=actual.id, RoleName=desired["role"])
        except AwsError as error:
            # After a lost reply, the repeat finds the profile full.
            roles = (self.fetch(actual) or {}).get("Roles", []) if error.code == "LimitExceeded" else []
            if desired["role"] not in (one["RoleName"] for one in roles):
                raise

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.call("tag_instance_profile", InstanceProfileName=actual.id, Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.call("untag_instance_profile", InstanceProfileName=actual.id, TagKeys=names)

    def send_delete(self, actual: Actual) -> None:
        _delete_profile(self.cloud, actual.data)


def _empty(cloud: Cloud, profile: Fields) -> None:
    name = profile["InstanceProfileName"]
    for role in profile["Roles"]:
        cloud.get("iam", "remove_role_from_instance_profile", InstanceProfileName=name, RoleName=role["RoleName"])


def _delete_profile(cloud: Cloud, profile: Fields) -> None:
    _empty(cloud, profile)
    cloud.get("iam", "delete_instance_profile", InstanceProfileName=profile["InstanceProfileName"])


class Fleet(Kind):
    """All that carries Karpenter's tags for the cluster, as one resource: until its end, Karpenter may add to it.

    It is never desired, and is found only below a nodes' role that is to go.
    """

    label = "Karpenter's nodes"
    fast = True
    parent = Role
    uses = (Cluster, InstanceProfile)

    def __init__(self, cloud: Cloud, roles: Role, cluster_of: Callable[[Actual], str | None]) -> None:
        self._cloud, self._roles, self._cluster_of = cloud, roles, cluster_of

    def find(self, parent: Actual | None) -> list[Actual]:
        assert parent
        scope = self._cloud.scope
        is_going = scope.key_of(parent) == NODE_ROLE and NODE_ROLE not in self._roles.desired_names
        if not is_going or not (cluster := self._cluster_of(parent)):
            return []
        reads: list[Callable[[], list[str]]] = [
            lambda: self._instances(cluster),
            lambda: [one["LaunchTemplateName"] for one in self._templates(cluster)],
            lambda: [one["InstanceProfileName"] for one in self._profiles(cluster)],
            lambda: [arn for role in self._controllers() for arn in self._roles.details(role)["policies"]],
        ]
        instances, templates, profiles, rights = side_by_side(reads)
        self._roles.own_profiles.update(profiles)
        data = {"instances": instances, "launch templates": templates, "instance profiles": profiles}
        found = Actual(self, cluster, cluster, scope.owner, scope.full_key("karpenter/nodes"), data, parent)
        return [found] if rights or any(data.values()) else []

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        raise NotImplementedError("it is never desired")

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        raise NotImplementedError("it is never desired")

    def disown(self, actual: Actual) -> None:
        """It has no ownership tags, so to forget it is to leave it."""

    def validate(self, change: Change) -> list[str]:
        assert change.actual
        held = [f"the {what} {some_of(sorted(names))}" for what, names in change.actual.data.items() if names]
        change.note = f"whatever Karpenter leaves of {'; '.join(held)}" if held else "any that start meanwhile"
        return []

    def consequences(self, change: Change) -> list[Consequence]:
        assert change.actual
        count = len(change.actual.data["instances"])
        return [Consequence(Impact.NODES, f"ends what is left of Karpenter's {nodes(count)}")] if count else []

    def delete(self, actual: Actual) -> None:
        cloud, cluster = self._cloud, actual.id
        ended: set[str] = set()

        def end_instances() -> None:
            left = self._instances(cluster)
            new = sorted(set(left) - ended)
            for start in range(0, len(new), BATCH):
                cloud.call("ec2", "terminate_instances", InstanceIds=new[start : start + BATCH])
            ended.update(new)
            if left:
                raise NotYet(f"{some_of(left)} shutting down")

        def delete_the_rest() -> None:
            for template in self._templates(cluster):
                cloud.get("ec2", "delete_launch_template", LaunchTemplateId=template["LaunchTemplateId"])
            for profile in self._profiles(cluster):
                _delete_profile(cloud, profile)

        # A controller that still runs would replace each node that is ended.
        for role in self._controllers():
            cloud.patiently(f"AWS to take the rights of {role.name}", partial(self._roles.detach_all, role))
        cloud.patiently("the end of Karpenter's nodes", end_instances)
        cloud.patiently("the deletion of Karpenter's templates and profiles", delete_the_rest)

    def _controllers(self) -> list[Actual]:
        return [one for one in self._roles.managed() if self._cloud.scope.key_of(one) == CONTROLLER_ROLE]

    def _instances(self, cluster: str) -> list[str]:
        marked = filters(_marks(cluster) | {"instance-state-name": [*ALIVE, "shutting-down"]})
        return self._cloud.items("ec2", "describe_instances", "Reservations[].Instances[].InstanceId", Filters=marked)

    def _templates(self, cluster: str) -> list[Fields]:
        marked = filters(_marks(cluster))
        return self._cloud.items("ec2", "describe_launch_templates", "LaunchTemplates", Filters=marked)

    def _profiles(self, cluster: str) -> list[Fields]:
        """Older versions give them no path of their own, and the listing has no tags."""
        cloud, listed = self._cloud, (one["InstanceProfileName"] for one in self._roles.all_profiles())
        named = [name for name in listed if re.fullmatch(rf"{re.escape(cluster)}_\d+", name)]
        replies = side_by_side(
            partial(cloud.get, "iam", "get_instance_profile", InstanceProfileName=one) for one in named
        )
        marks = {f"kubernetes.io/cluster/{cluster}": "owned", "topology.kubernetes.io/region": cloud.region}
        profiles = [reply["InstanceProfile"] for reply in replies if reply]
        return [one for one in profiles if marks.items() <= as_mapping(one.get("Tags")).items()]


def _marks(cluster: str) -> Fields:
    """The controller's policy lets it make nothing without these."""
    return {f"tag:kubernetes.io/cluster/{cluster}": "owned", "tag-key": "karpenter.sh/nodepool"}
