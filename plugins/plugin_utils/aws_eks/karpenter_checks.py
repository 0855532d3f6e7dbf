"""Why Karpenter would not work with these inputs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ...module_utils.aws.versions import lost_image, minor
from ...module_utils.helm.layers import entries_of
from ...module_utils.json_types import Json
from ...module_utils.reconcile.values import UNKNOWN
from .charts import CHARTS
from .inputs.karpenter import class_of
from .inputs.pools import parsed_taint
from .karpenter import RESERVED_TAGS, family_of, has_known_disks, node_role_name, usual_image
from .layout import Layout
from .settings import Settings

_CHART = CHARTS["karpenter"]
# By the minor of Kubernetes, the oldest Karpenter that supports it. No version up to the chart's supports a later one.
_OLDEST = {31: (1, 1), 32: (1, 2), 33: (1, 5), 34: (1, 6), 35: (1, 9), 36: (1, 13)}
# The fields of that chart's CRDs, by the path of their mapping. A first plan has no server to ask.
POOL_FIELDS = {
    "": "disruption limits replicas template weight",
    ".disruption": "budgets consolidateAfter consolidationPolicy",
    ".disruption.budgets": "duration nodes reasons schedule",
    ".template": "metadata spec",
    ".template.metadata": "annotations labels",
    ".template.spec": "expireAfter nodeClassRef requirements startupTaints taints terminationGracePeriod",
    ".template.spec.nodeClassRef": "group kind name",
    ".template.spec.requirements": "key minValues operator values",
    ".template.spec.startupTaints": "effect key timeAdded value",
    ".template.spec.taints": "effect key timeAdded value",
}
CLASS_FIELDS = {
    "": "amiFamily amiSelectorTerms associatePublicIPAddress blockDeviceMappings capacityReservationSelectorTerms"
    " connectionTracking context cpuOptions detailedMonitoring instanceProfile instanceStorePolicy ipPrefixCount"
    " kubelet metadataOptions networkInterfaces placementGroupSelector role securityGroupSelectorTerms"
    " subnetSelectorTerms tags userData",
    ".amiSelectorTerms": "alias id name owner ssmParameter tags",
    ".blockDeviceMappings": "deviceName ebs rootVolume",
    ".blockDeviceMappings.ebs": "deleteOnTermination encrypted iops kmsKeyID snapshotID throughput"
    " volumeInitializationRate volumeSize volumeType",
    ".capacityReservationSelectorTerms": "id instanceMatchCriteria ownerID tags",
    ".connectionTracking": "tcpEstablishedTimeout udpStreamTimeout udpTimeout",
    ".cpuOptions": "nestedVirtualization",
    ".kubelet": "clusterDNS cpuCFSQuota evictionHard evictionMaxPodGracePeriod evictionSoft evictionSoftGracePeriod"
    " imageGCHighThresholdPercent imageGCLowThresholdPercent kubeReserved maxPods podsPerCore systemReserved",
    ".metadataOptions": "httpEndpoint httpProtocolIPv6 httpPutResponseHopLimit httpTokens",
    ".networkInterfaces": "deviceIndex interfaceType networkCardIndex",
    ".placementGroupSelector": "id name",
    ".securityGroupSelectorTerms": "id name tags",
    ".subnetSelectorTerms": "id tags",
}
_ENDPOINTS = ("ec2", "ecr.api", "ecr.dkr", "eks", "s3", "sqs", "ssm", "sts")


def room(settings: Settings) -> int:
    """How many nodes that the controller may run on are always there. It never runs on its own."""

    def fits(pool: Json) -> bool:
        taints = [one for one in map(parsed_taint, pool["node_taints"]) if one["effect"] != "PreferNoSchedule"]
        is_open = all(one["key"] == "CriticalAddonsOnly" for one in taints) or _may_set(settings, "tolerations")
        return is_open and not (pool["cpu_type"] or "").startswith("WINDOWS")

    fixed = {} if settings.autoscaling_enabled else {"default": settings.default_nodepool_node_count}
    return sum(fixed.get(name, pool["min_nodes"]) for name, pool in settings.pools.items() if fits(pool))


def problems(settings: Settings) -> Iterator[str]:
    if not settings.addon_karpenter:
        given = ("karpenter_node_pools", "karpenter_node_classes")
        yield from (f"{name} needs addon_karpenter" for name in given if getattr(settings, name))
        return
    if settings.pools and not room(settings):
        yield (
            "addon_karpenter needs a Linux node pool for its controller, with min_nodes of 1 or more and no taint but"
            " CriticalAddonsOnly"
        )
    for name, spec in settings.karpenter_node_pools.items():
        where = f"karpenter_node_pools[{name}]"
        yield from _strangers(settings, where, spec, POOL_FIELDS)
        if class_of(spec) not in settings.node_classes:
            yield f"{where} has the node class {class_of(spec)}, which is not in karpenter_node_classes"
    for name, spec in settings.karpenter_node_classes.items():
        yield from _strangers(settings, f"karpenter_node_classes[{name}]", spec, CLASS_FIELDS)
        yield from (f"karpenter_node_classes[{name}] {problem}" for problem in _of_a_class(settings, spec))


def _strangers(settings: Settings, where: str, spec: object, fields: dict[str, str], path: str = "") -> Iterator[str]:
    if path not in fields or _override(settings).get("version"):
        return
    for one in spec if isinstance(spec, list) else [spec]:
        for key, value in one.items() if isinstance(one, dict) else ():
            if key in (known := fields[path].split()):
                yield from _strangers(settings, where, value, fields, f"{path}.{key}")
            else:
                hint = "".join(f". Did you mean {meant}?" for meant in get_close_matches(key, known, 1))
                yield f"{where}{path}.{key} is not known to Karpenter {_CHART.version}{hint}"


def _of_a_class(settings: Settings, spec: Json) -> Iterator[str]:
    family, terms = family_of(spec), spec.get("amiSelectorTerms")
    if "role" in spec and "instanceProfile" in spec:
        yield "has both role and instanceProfile. Keep one"
    if "role" in spec and not re.fullmatch(r"[\w+=,.@-]{1,64}", spec["role"], re.ASCII):
        yield "must have a role's name as its role, and no ARN"
    if terms is None and family != "al2023":
        yield "needs amiSelectorTerms with its amiFamily"
    elif terms is not None and "amiFamily" not in spec and not any("alias" in term for term in terms):
        yield "needs amiFamily, or an alias among its amiSelectorTerms"
    elif not has_known_disks(spec) and not spec.get("blockDeviceMappings"):
        yield "needs blockDeviceMappings with its image's root device, or that disk would not be encrypted"
    if family.startswith("windows") and not _has_its_own_role(settings, spec):
        yield "needs a role of your own, with an access entry of the type EC2_WINDOWS"
    yield from (
        f"has the tag {key}, which Karpenter sets" for key in spec.get("tags", {}) if key.startswith(RESERVED_TAGS)
    )


def _has_its_own_role(settings: Settings, spec: Json) -> bool:
    return "instanceProfile" in spec or spec.get("role", node_role_name(settings)) != node_role_name(settings)


def remarks(settings: Settings, facts: Json, cluster: Json, addons: Json) -> Json:
    """Where Karpenter does not fit the cluster's version or its network.

    `refusals` and `notes`, as lines for the plan, and an empty `changes`.
    """
    if not settings.addon_karpenter:
        return {"changes": [], "refusals": [], "notes": []}
    kubernetes = cluster["access"]["version"]
    installed = addons.get("releases", {}).get(f"{_CHART.namespace}/{_CHART.release}", {}).get("version", UNKNOWN)
    version = str(_override(settings).get("version") or _CHART.version) if installed == UNKNOWN else installed
    refusals = [*_unfit_version(version, kubernetes), *(_sealed(settings) if Layout(settings, facts).is_sealed else [])]
    refusals += [
        f"karpenter_node_classes[{name}]: {reason}"
        for name, spec in settings.node_classes.items()
        if family_of(spec) == "al2" and (reason := lost_image("AL2_x86_64", kubernetes))
    ]
    refusals += [
        f"karpenter_node_classes[{name}] needs amiSelectorTerms, such as [{{alias: al2023@vYYYYMMDD}}], since no"
        " managed pool has EKS's Amazon Linux 2023 for the cluster's version"
        for name, spec in settings.node_classes.items()
        if "amiSelectorTerms" not in spec and not usual_image(settings, cluster)
    ]
    notes = [
        f"karpenter_node_classes[{name}] has a role of your own. It needs an access entry"
        + (", and the controller's role needs iam:PassRole for it" if "instanceProfile" in spec else "")
        for name, spec in settings.node_classes.items()
        if _has_its_own_role(settings, spec)
    ]
    if settings.addon_cluster_autoscaler:
        notes.append("Karpenter and the cluster autoscaler may both start a node for a pod. Part their pools by taints")
    plane = [one for one in cluster.get("changes", []) if one["key"] == "cluster/control_plane"]
    if any(field["field"] == "version" for one in plane if one["action"] == "update" for field in one["fields"]):
        notes.append("after the upgrade, Karpenter replaces each node whose class names its image by an alias")
    return {"changes": [], "refusals": refusals, "notes": notes}


def _unfit_version(version: str, kubernetes: str) -> Iterator[str]:
    # A range that is wider than one minor version can be judged only once it is installed.
    if not (found := re.fullmatch(r"[~v=]?(\d+)\.(\d+)(\.[\w*.+-]+)?", version.strip())):
        return
    major, newest = map(int, _CHART.version.split(".")[:2])
    oldest = (major, newest + 1) if minor(kubernetes) > max(_OLDEST) else _OLDEST[max(minor(kubernetes), min(_OLDEST))]
    if (int(found[1]), int(found[2])) < oldest:
        yield (
            f"addon_karpenter: Karpenter {version} does not support Kubernetes {kubernetes}. Set"
            f" addon_charts.karpenter.version to {'.'.join(map(str, oldest))} or later"
        )


def _sealed(settings: Settings) -> Iterator[str]:
    because = "with no way out of the VPC, addon_karpenter needs"
    if missing := [name for name in _ENDPOINTS if name not in settings.vpc_private_endpoints]:
        yield f"{because} {', '.join(missing)} among vpc_private_endpoints"
    if not _may_set(settings, "controller", "image", "repository"):
        yield f"{because} a copy of its image. Name it in addon_charts.karpenter.values, as controller.image.repository"
    for name in (name for name, spec in settings.node_classes.items() if "role" in spec):
        yield f"{because} an instanceProfile in place of karpenter_node_classes[{name}].role, since it can't reach IAM"


def _override(settings: Settings) -> Json:
    return settings.addon_charts.get_secret_value().get("karpenter") or {}


def _may_set(settings: Settings, *path: str) -> bool:
    """Whether the user's own values have this one. A file is not read here, and may."""

    def has(node: object, keys: tuple[str, ...]) -> bool:
        return not keys or (isinstance(node, dict) and keys[0] in node and has(node[keys[0]], keys[1:]))

    return any(
        not isinstance(entry, dict) or has(entry, path) or any(str(key).startswith("groundwork_") for key in entry)
        for entry in entries_of(_override(settings).get("values"))
    )
