"""What Karpenter is to have: its two roles, its node classes and its NodePools."""

from __future__ import annotations

from ...module_utils.aws.karpenter_terms import CLASS_API, POOL_API, name_for
from ...module_utils.json_types import Json
from ...module_utils.ownership import tag_texts
from ...module_utils.reconcile.values import UNKNOWN
from ..aws.karpenter_policy import for_instances, for_roles
from ..aws.policies import with_volume_key
from . import pools
from .charts import CHARTS
from .data_keys import key_arn
from .inputs.karpenter import class_of
from .layout import Layout
from .settings import Settings
from .tags import tags as stack_tags

_FAMILY = "al2023"
_DISK = {"volumeSize": "100Gi", "volumeType": "gp3"}
_DISKS = {
    "al2": {"/dev/xvda": _DISK},
    "al2023": {"/dev/xvda": _DISK},
    "bottlerocket": {"/dev/xvda": _DISK | {"volumeSize": "4Gi"}, "/dev/xvdb": _DISK},
}
_METADATA = {"httpEndpoint": "enabled", "httpTokens": "required", "httpPutResponseHopLimit": 1}
# With none, Karpenter would choose Spot and Arm, which not every workload survives.
_REQUIREMENTS = [
    {"key": "karpenter.sh/capacity-type", "operator": "In", "values": ["on-demand"]},
    {"key": "kubernetes.io/arch", "operator": "In", "values": ["amd64"]},
    {"key": "karpenter.k8s.aws/instance-category", "operator": "In", "values": ["c", "m", "r"]},
    {"key": "karpenter.k8s.aws/instance-generation", "operator": "Gt", "values": ["4"]},
]
# The beginnings of the tags that Karpenter sets itself.
RESERVED_TAGS = ("kubernetes.io/cluster", "eks:eks-cluster-name", "karpenter.sh/node", "karpenter.k8s.aws/ec2nodeclass")


def node_role_name(settings: Settings) -> str:
    return f"{settings.prefix}-karpenter-node"


def roles(settings: Settings, facts: Json) -> list[Json]:
    if not settings.addon_karpenter:
        return []
    name, cluster, caller = f"{settings.prefix}-karpenter", settings.cluster_name, facts["caller"]
    place = caller["partition"], settings.location, caller["account"], cluster
    named = [spec["role"] for spec in settings.node_classes.values() if "role" in spec]
    passed = list(dict.fromkeys([node_role_name(settings), *named]))
    key = key_arn(facts, settings.node_disks_kms_key)
    controller = {
        "service_account": f"kube-system/{CHARTS['karpenter'].service_account}",
        "policy": {"name": name, "document": with_volume_key(for_instances(*place, name_for(cluster)), key)},
        "second_policy": {"name": f"{name}-iam", "document": for_roles(*place, passed)},
    }
    nodes = {"key": "karpenter_nodes", "name": node_role_name(settings), "service": "ec2.amazonaws.com"}
    return [{"key": "karpenter", "name": name} | controller, nodes | pools.node_rights(settings.node_policy_arns)]


def outputs(resources: Json) -> Json:
    return {
        "karpenter_role_arn": resources.get("role/karpenter", {}).get("arn"),
        "karpenter_node_role_arn": resources.get("role/karpenter_nodes", {}).get("arn"),
        "karpenter_instance_profile": resources.get("karpenter/profile", {}).get("id"),
        "karpenter_queue_name": resources.get("karpenter/queue", {}).get("id"),
        "karpenter_queue_arn": resources.get("karpenter/queue", {}).get("arn"),
    }


def objects(settings: Settings, facts: Json, network: Json, cluster: Json) -> Json:
    """Karpenter's node classes and NodePools.

    Options for M(groundwork.platform.eks_karpenter): `objects`, `ready` and `drain_timeout`.
    """
    layout, image = Layout(settings, facts, network), usual_image(settings, cluster) or UNKNOWN
    classes = [
        _object(CLASS_API, "EC2NodeClass", name, _class(layout, spec, image))
        for name, spec in settings.node_classes.items()
    ]
    node_pools = [
        _object(POOL_API, "NodePool", name, _pool(spec)) for name, spec in settings.karpenter_node_pools.items()
    ]
    ready = {"condition": "Ready", "api_version": CLASS_API, "kind": "EC2NodeClass"}
    return {
        "objects": classes + node_pools,
        # Karpenter has then found its images, subnets and groups, and tried its rights.
        "ready": [ready | {"name": name} for name in settings.node_classes],
        "drain_timeout": settings.node_drain_timeout,
    }


def usual_image(settings: Settings, cluster: Json) -> str | None:
    """That of a managed pool. With `latest`, each image that AWS publishes would replace the nodes, in no plan."""
    for name, pool in settings.pools.items():
        live = cluster["resources"].get(f"pool/{name}", {})
        kind = pool["cpu_type"] or live.get("ami_type", UNKNOWN)
        if not (pool["ami_id"] or pool["kubernetes_version"]) and kind.startswith((UNKNOWN, _FAMILY.upper())):
            release = pool["release_version"] or live.get("release", UNKNOWN)
            return UNKNOWN if release == UNKNOWN else f"{_FAMILY}@v{release.rpartition('-')[2]}"
    return None


def _aliases(spec: Json) -> list[str]:
    return [term["alias"] for term in spec.get("amiSelectorTerms", [{"alias": _FAMILY}]) if "alias" in term]


def family_of(spec: Json) -> str:
    aliases = _aliases(spec)
    return spec.get("amiFamily", aliases[0].partition("@")[0] if aliases else "custom").lower()


def has_known_disks(spec: Json) -> bool:
    return family_of(spec) in _DISKS


def _object(api_version: str, kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def _class(layout: Layout, spec: Json, image: str) -> Json:
    settings = layout.settings
    key = key_arn(layout.facts, settings.node_disks_kms_key)

    def encrypted(mapping: Json) -> Json:
        disk = {"encrypted": True, "deleteOnTermination": True} | mapping.get("ebs", {})
        return mapping | {"ebs": ({"kmsKeyID": key} if key and disk["encrypted"] else {}) | disk}

    tags = {
        name: value
        for name, value in stack_tags(settings, layout.facts).items()
        if not name.startswith(RESERVED_TAGS) and name != "Name"
    }
    defaults = {
        "amiSelectorTerms": [{"alias": image}],
        # By id, which also finds those of the user's own, and leaves out a subnet that is about to go.
        "subnetSelectorTerms": [{"id": one} for one in layout.ids(layout.own["private"])],
        "securityGroupSelectorTerms": [{"id": one} for one in layout.group_ids("workers")],
        # Made by groundwork, so that the controller needs no way to IAM.
        "instanceProfile": None if "role" in spec else name_for(settings.cluster_name),
    }
    return (
        defaults
        | spec
        | {
            "blockDeviceMappings": list(map(encrypted, _disks(spec))),
            "metadataOptions": _METADATA | spec.get("metadataOptions", {}),
            "tags": tags | tag_texts(spec.get("tags", {})),
        }
    )


def _disks(spec: Json) -> list[Json]:
    """A disk of the image that is not listed would not be encrypted. An image of the user's may have other devices."""
    given = spec.get("blockDeviceMappings", [])
    is_known = not given or _aliases(spec)
    usual, listed = _DISKS.get(family_of(spec), {}) if is_known else {}, [one.get("deviceName") for one in given]
    return [{"deviceName": name, "ebs": disk} for name, disk in usual.items() if name not in listed] + given


def _pool(spec: Json) -> Json:
    template = dict(spec.get("template", {}))
    node = template.get("spec", {})
    reference = {"group": CLASS_API.partition("/")[0], "kind": "EC2NodeClass", "name": class_of(spec)}
    requirements = [
        one | ({"values": list(tag_texts(dict(enumerate(one["values"]))).values())} if "values" in one else {})
        for one in node.get("requirements", _REQUIREMENTS)
    ]
    template["spec"] = node | {"nodeClassRef": reference | node.get("nodeClassRef", {}), "requirements": requirements}
    if labels := template.get("metadata", {}).get("labels"):
        template["metadata"] = template["metadata"] | {"labels": tag_texts(labels)}
    # The CRD has this default only while the whole of `disruption` is left out.
    disruption = {"consolidateAfter": "0s"} | spec["disruption"] if "disruption" in spec else None
    weight = int(spec["weight"]) if str(spec.get("weight")).isdecimal() else spec.get("weight")
    limits = tag_texts(spec["limits"]) if "limits" in spec else None
    return spec | {"template": template, "disruption": disruption, "weight": weight, "limits": limits}
