"""A managed node group."""

from __future__ import annotations

import json
import re
from datetime import datetime
from functools import partial
from typing import ClassVar

from ...reconcile.differences import differences
from ...reconcile.model import Actual, Change, Consequence, Desired, EarlyStart, Fields
from .. import node_impact
from ..cloud import Cloud, filters
from ..ec2 import InstanceTypes
from ..hidden import digest
from ..quotas import machines
from ..resource import coming, going
from ..retirement import needs_a_drain, retire, turn_of
from ..scaling_groups import ScalingGroups
from ..tags import Tags, managed_tags
from ..versions import DEFAULT_IMAGE, OWN_IMAGE, is_newer, lost_image, minor, unfit_release
from .addon import Addon
from .cluster import Cluster
from .in_cluster import InCluster
from .launch_template import LaunchTemplate
from .role import Role

EFFECTS = {"NoSchedule": "NO_SCHEDULE", "NoExecute": "NO_EXECUTE", "PreferNoSchedule": "PREFER_NO_SCHEDULE"}
_SIZES = {"min": "minSize", "max": "maxSize", "desired": "desiredSize"}
_DIGEST = re.compile(r"-[0-9a-f]{8}$")


class NodeGroup(InCluster):
    label = "node group"
    goes_with_its_cluster = False
    # Nodes that boot before the network has its way out never join.
    early_start = EarlyStart.NEVER
    id_field = name_field = "nodegroupName"
    arn_field = "nodegroupArn"
    usual_seconds: ClassVar[dict[str, int]] = {"create": 120, "delete": 320}
    uses = (Role, LaunchTemplate, Addon)
    replaced_by = ("instance_type", "ami_type", "subnets", "role", "template", "capacity_type", "newest_release")
    disturbed_by = node_impact.ROLLED_BY
    create_only = ("autoscaled", "zones", "architecture", "cluster_version")
    shared = ("node_repair",)
    shown = ("instance_type", "min", "max", "release")
    outputs = ("id", "ami_type", "release")
    output_fields: ClassVar[dict[str, str]] = {"ami_type": "amiType", "release": "releaseVersion"}

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.types, self._scaling_groups = InstanceTypes(cloud, set()), ScalingGroups(cloud)
        # By key: why no node can start from the pool's own image, and what else to say of that image.
        self.obstacles: dict[str, str] = {}
        self.remarks: dict[str, str] = {}
        # The changes that roll or drain a pool.
        self._disruptive: list[Change] = []
        self._going: list[Actual] = []
        self._first: dict[str, Actual | None] = {}
        # Those made in this call, which the remembered listing lacks.
        self._made: list[Actual] = []

    def listed(self, parent: Actual | None) -> list[Fields]:
        assert parent and isinstance(parent.kind, Cluster)
        return parent.kind.node_groups(parent)

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_nodegroup", **self.which(actual)).get("nodegroup")

    def outputs_changed_by(self, changed: set[str]) -> tuple[str, ...]:
        return ("release",) if changed & {"version", "release"} else ()

    def details(self, actual: Actual) -> Fields:
        return {"scaling_group_tags": dict(self._scaling_groups.tags_of(actual))}

    def name_of(self, data: Fields) -> str:
        return _DIGEST.sub("", super().name_of(data))

    def first_of(self, cluster: Actual, key: str, name: str) -> Actual | None:
        """The group that answers to this key, or would be taken over for it. During a replacement, the old one."""
        groups = [one for one in self.find(cluster) if one.usable]
        managed = [one for one in groups if self.cloud.scope.key_of(one) == key or one.id == self.imports.get(key)]
        name_clashes = [one for one in groups if not one.owner and one.name == name]
        self._first[key] = min(managed or name_clashes, key=lambda one: one.data["createdAt"], default=None)
        return self._first[key]

    def keeps_its_nodes(self, actual: Actual, desired: Desired) -> bool:
        """As far as its own options say. Its role and template are not known yet."""
        names = ("instance_type", "ami_type", "subnets", "capacity_type", "version", "release")
        live = self._settings(actual, desired)
        return not any(differences(live[name], desired.fields[name]) for name in names if name in desired.fields)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        tags = desired.fields["scaling_group_tags"]
        live = tags if self._scaling_groups.is_denied else managed_tags(actual.data["scaling_group_tags"], tags)
        return self._settings(actual, desired) | {"scaling_group_tags": live}

    def _settings(self, actual: Actual, desired: Desired) -> Fields:
        data, template = actual.data, actual.data.get("launchTemplate", {})
        effects = {word: effect for effect, word in EFFECTS.items()}
        types, desired_types = data.get("instanceTypes") or [], desired.fields["instance_type"].split(", ")
        release, pinned = data.get("releaseVersion", ""), desired.fields.get("release", "")
        return {
            # Their order is no reason for new nodes.
            "instance_type": ", ".join(desired_types if set(types) == set(desired_types) else types),
            "capacity_type": data.get("capacityType", "ON_DEMAND"),
            "release": release,
            # EKS rolls no group back to an earlier release, so that takes a replacement.
            "newest_release": release if is_newer(release, pinned) else pinned,
            "max_unavailable": _at_once(actual),
            "node_repair": {"enabled": _repairs(actual)},
            "ami_type": data.get("amiType"),
            "subnets": data["subnets"],
            "role": data["nodeRole"],
            "template": template.get("id"),
            "template_version": template.get("version"),
            "version": data["version"],
            "labels": data.get("labels") or {},
            "taints": {
                f"{one['key']}:{effects[one['effect']]}": one.get("value") or "" for one in data.get("taints") or []
            },
            **{name: data["scalingConfig"][field] for name, field in _SIZES.items()},
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        return {
            "desired": _desired(desired.fields, actual),
            "template_version": str(desired.fields["template_version"]),
        }

    def validate_create(self, desired: Desired) -> list[str]:
        fields = desired.fields
        family = fields.get("ami_type", DEFAULT_IMAGE)
        if family == OWN_IMAGE:
            return self._unfit_types(fields)
        version, clusters = fields["version"], fields["cluster_version"]
        errors = [lost_image(family, version), unfit_release(fields.get("release"), family, version)]
        if family not in self.cloud.choices("eks", "AMITypes"):
            errors.append(f"{family} is not one of EKS's image families, such as {DEFAULT_IMAGE}")
        if version != clusters:
            errors.append(
                f"it needs a new node group, which EKS makes only on the cluster's version. Its kubernetes_version is"
                f" {version}, and the cluster's is {clusters}"
            )
        return [*filter(None, errors), *self._unfit_types(fields)]

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        if "version" not in desired:
            return self._unfit_types(desired | {"zones": []}) if "template_version" in changed else []
        family, now, version = actual.data["amiType"], actual.data["version"], desired["version"]
        errors = [unfit_release(desired.get("release"), family, version), lost_image(family, version)]
        if minor(version) < minor(now):
            errors.append(f"it runs Kubernetes {now}, and can't go back to {version}. Raise its kubernetes_version")
        elif version not in (now, clusters := desired["cluster_version"]):
            errors.append(f"its kubernetes_version can stay at {now} or go to the cluster's {clusters}, not {version}")
        return list(filter(None, errors))

    def _unfit_types(self, fields: Fields) -> list[str]:
        types = fields["instance_type"].split(", ")
        return self.types.unfit(types, fields["architecture"], fields["zones"]) if "architecture" in fields else []

    def validate(self, change: Change) -> list[str]:
        if change.action == "delete" and change.actual and needs_a_drain(self.cloud, change.actual):
            change.details["drained"] = True
            change.note = ", ".join(filter(None, [change.note, "drained first"]))
        if change.actual and _size(change.actual) and (change.details.get("drained") or _rolls(change)):
            self._disruptive.append(change)
        is_blocked = change.key in self.obstacles and (change.action == "create" or _rolls(change))
        return ([self.obstacles[change.key]] if is_blocked else []) + super().validate(change)

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        found = [self.remarks.get(desired.key, "")]
        if actual and desired.key in self.obstacles:
            found.append(f"no new node can start, since {self.obstacles[desired.key]}")
        if self._scaling_groups.is_denied and desired.key == next(iter(self.desired_names)):
            found.append("no pool's Auto Scaling group is tagged: autoscaling:DescribeAutoScalingGroups is denied")
        return list(filter(None, found))

    def needs(self, change: Change) -> dict[str, int]:
        if not change.desired:
            # One that has failed goes before its successor comes. Any other goes last, and so makes no room.
            return _nodes(change.actual, -_size(change.actual)) if change.actual and not change.actual.usable else {}
        fields = change.desired.fields
        if not change.actual:
            kind = machines(fields["instance_type"], fields.get("capacity_type", "ON_DEMAND"))
            return {kind: _desired(fields, self._first.get(change.key))}
        size = _desired(fields, change.actual)
        # EKS starts a new node before it ends an old one.
        spare = size and change.actual.data.get("updateConfig", {}).get("updateStrategy") != "MINIMAL"
        return _nodes(change.actual, size - _size(change.actual) + bool(spare and _rolls(change)))

    def consequences(self, change: Change) -> list[Consequence]:
        if not change.actual or not change.actual.usable:
            return []
        # Old groups are drained in the prune, which follows all updates.
        in_order = sorted(self._disruptive, key=lambda one: (one.phase == "prune", turn_of(self.cloud, one.key)))
        turn = node_impact.turn_among(change, in_order) if self.cloud.params["roll_order"] else ""
        if not change.desired:
            return node_impact.of_deletion(change, _size(change.actual), turn)
        at_once = change.desired.fields.get("max_unavailable") or _at_once(change.actual)
        return node_impact.of_update(change, _size(change.actual), at_once, turn)

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        made = super().create(desired, parent)
        self._made.append(made)
        return made

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        assert parent
        fields = desired.fields
        # A replacement stands beside the old group, so its name comes from what could not be changed.
        unchangeable = json.dumps([fields.get(name) for name in self.replaced_by])
        before = [one for one in self.managed(parent) if one.usable and self.cloud.scope.key_of(one) == desired.key]
        old = max(before, key=lambda one: one.data["scalingConfig"]["desiredSize"], default=None)
        name = f"{desired.name}-{digest(unchangeable)}"
        # A group that was rolled to a newer release has the name that the older one gives.
        while name in [one.id for one in before]:
            name = f"{desired.name}-{digest(name)}"
        sizes = fields | {"desired": _desired(fields, old)}
        return self.call(
            "create_nodegroup",
            clusterName=parent.id,
            nodegroupName=name,
            **_image(fields, old),
            amiType=fields.get("ami_type", DEFAULT_IMAGE) if "version" in fields else None,
            instanceTypes=fields["instance_type"].split(", "),
            capacityType=fields.get("capacity_type", "ON_DEMAND"),
            subnets=fields["subnets"],
            nodeRole=fields["role"],
            launchTemplate={"id": fields["template"], "version": str(fields["template_version"])},
            scalingConfig={field: sizes[name] for name, field in _SIZES.items()},
            updateConfig=_rolling(fields.get("max_unavailable", "33%")),
            nodeRepairConfig=fields["node_repair"] or None,
            labels=fields["labels"],
            taints=_taints(fields["taints"], list(fields["taints"])),
            tags=tags,
        )["nodegroup"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        which, configuration = self.which(actual), _configuration(desired, changed)
        if "max_unavailable" in changed:
            strategy = actual.data.get("updateConfig", {}).get("updateStrategy")
            configuration["updateConfig"] = _rolling(desired["max_unavailable"]) | {"updateStrategy": strategy}
        if (repairs := desired["node_repair"].get("enabled", False)) != _repairs(actual) and "node_repair" in changed:
            configuration["nodeRepairConfig"] = {"enabled": repairs}
        # Before any new node starts: its tags come from here too, and these win over the template's.
        if "scaling_group_tags" in changed:
            self._scaling_groups.retag(actual, desired["scaling_group_tags"])
        if changed.keys() == {"scaling_group_tags"}:
            self.just_listed.add(actual)
        following = {"name": which["clusterName"], "nodegroupName": actual.id}
        if configuration:
            reply = self.call("update_nodegroup_config", **which, **configuration)
            self.follow(reply, f"the change to node group {actual.name}", **following)
        if changed.keys() & set(self.disturbed_by):
            template = {"id": desired["template"], "version": desired["template_version"]}
            reply = self.call("update_nodegroup_version", **which, **_image(desired, actual), launchTemplate=template)
            replaced = partial(self._replaced, actual, reply["update"]["createdAt"])
            self.follow(reply, f"the new nodes of {actual.name}", replaced, **following)

    def _replaced(self, group: Actual, since: datetime) -> str:
        """EKS does not say, but it tags the instances. It starts new ones before it ends any, so the old ones count."""
        tags = {"tag:eks:cluster-name": self.which(group)["clusterName"], "tag:eks:nodegroup-name": group.id}
        running = filters(tags | {"instance-state-name": "running"})
        launched = self.cloud.items("ec2", "describe_instances", "Reservations[].Instances[]", Filters=running)
        old = sum(one["LaunchTime"] < since for one in launched)
        size = max(old, group.data["scalingConfig"]["desiredSize"])
        return f"{size - old} of {size} nodes replaced"

    def disown(self, actual: Actual) -> None:
        self._scaling_groups.disown(actual)
        super().disown(actual)

    def prepare_deletion(self, actual: Actual) -> None:
        self._going.append(actual)

    def start_deletion(self, actual: Actual) -> None:
        retiring = [one for one in self._going if needs_a_drain(self.cloud, one)]
        if retiring:
            listed = [one for one in self.managed(actual.parent) if one.usable and one not in self._going]
            self.cloud.remember(
                (self, "retired"), lambda: retire(self.cloud, retiring, listed + self._made, self.fetch)
            )
        super().start_deletion(actual)

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_nodegroup", **self.which(actual))


def _size(group: Actual) -> int:
    return group.data["scalingConfig"]["desiredSize"]


def _rolls(change: Change) -> bool:
    return change.action == "update" and any(one.field in node_impact.ROLLED_BY for one in change.differences)


def _repairs(group: Actual) -> bool:
    return group.data.get("nodeRepairConfig", {}).get("enabled", False)


def _image(fields: Fields, actual: Actual | None) -> Fields:
    """A pool that has its own image has no version, since EKS refuses one for it."""
    return {"version": fields["version"], "releaseVersion": _release(fields, actual)} if "version" in fields else {}


def _nodes(group: Actual, count: int) -> dict[str, int]:
    types = ", ".join(group.data.get("instanceTypes") or [])
    return {machines(types, group.data.get("capacityType", "ON_DEMAND")): count} if count and types else {}


def _desired(fields: Fields, actual: Actual | None) -> int:
    """Once an autoscaled group exists, its size is the autoscaler's, within the bounds."""
    size = actual.data["scalingConfig"]["desiredSize"] if actual and fields["autoscaled"] else fields["desired"]
    return min(max(size, fields["min"]), fields["max"])


def _release(fields: Fields, actual: Actual | None) -> str | None:
    """New nodes get the image that the pool has, until its Kubernetes or its family changes. None means the newest."""
    if "release" in fields or not actual:
        return fields.get("release")
    family = actual.data["amiType"]
    same = (actual.data["version"], family) == (fields["version"], fields.get("ami_type", family))
    # AWS withdraws Windows images after four months.
    return actual.data.get("releaseVersion") if same and not family.startswith("WINDOWS") else None


def _at_once(group: Actual) -> str:
    rolling = group.data.get("updateConfig", {})
    percentage = rolling.get("maxUnavailablePercentage")
    return f"{percentage}%" if percentage else str(rolling.get("maxUnavailable", 1))


def _rolling(at_once: str) -> Fields:
    return {"maxUnavailablePercentage" if at_once.endswith("%") else "maxUnavailable": int(at_once.rstrip("%"))}


def _configuration(desired: Fields, changed: Fields) -> Fields:
    configuration: Fields = {}
    if sizes := {field: desired[name] for name, field in _SIZES.items() if name in changed}:
        configuration["scalingConfig"] = {"minSize": desired["min"], "maxSize": desired["max"]} | sizes
    if "labels" in changed:
        labels, live = desired["labels"], changed["labels"]
        configuration["labels"] = {
            "addOrUpdateLabels": {name: labels[name] for name in coming(labels, live)} or None,
            "removeLabels": going(labels, live) or None,
        }
    if "taints" in changed:
        taints, live = desired["taints"], changed["taints"]
        configuration["taints"] = {
            "addOrUpdateTaints": _taints(taints, coming(taints, live)) or None,
            "removeTaints": _taints(live, going(taints, live)) or None,
        }
    return configuration


def _taints(values: dict[str, str], names: list[str]) -> list[Fields]:
    return [
        {"key": name.rpartition(":")[0], "value": values[name] or None, "effect": EFFECTS[name.rpartition(":")[2]]}
        for name in names
    ]
