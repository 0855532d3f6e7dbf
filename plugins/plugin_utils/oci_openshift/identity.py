"""The cluster's tags and what its nodes may do."""

from __future__ import annotations

from typing import Any

from ...module_utils.oci.defined_tags import nested_tags
from .settings import Settings

ROLES = ("control_plane", "compute")
ROLE_TAG = "instance-role"
RESOURCE_TAG = "openshift-resource"
CONTROL_PLANE_RIGHTS = (
    "manage volume-family",
    "manage instance-family",
    "manage security-lists",
    "use virtual-network-family",
    "manage load-balancers",
)


def namespace(settings: Settings) -> str:
    return f"openshift-{settings.cluster_name}"


def resource_tags(settings: Settings) -> dict[str, Any]:
    """The free-form and defined tags of the cluster's resources."""
    ours = {f"{namespace(settings)}.{RESOURCE_TAG}": RESOURCE_TAG}
    return {"freeform_tags": settings.freeform_tags, "defined_tags": nested_tags(settings.defined_tags | ours)}


def tags(settings: Settings) -> dict[str, Any]:
    """The cluster's tag namespace and tags."""
    return {
        "namespace": {
            "name": namespace(settings),
            "description": "Used for track openshift related resources and policies",
        },
        "tags": [
            {
                "name": ROLE_TAG,
                "description": "Describe instance role inside OpenShift cluster",
                "allowed_values": list(ROLES),
            },
            {"name": RESOURCE_TAG, "description": "Openshift Resource", "cost_tracking": settings.cost_tracking},
        ],
        "defined_tags": nested_tags(settings.defined_tags),
    }


def iam(settings: Settings) -> dict[str, Any]:
    """The nodes' dynamic groups, and the control plane's policy."""
    compartment = settings.compartment_ocid
    groups = {role: f"{settings.cluster_name}_{role}_nodes" for role in ROLES}
    statements = [
        f"Allow dynamic-group {groups['control_plane']} to {right} in compartment id {compartment}"
        for right in CONTROL_PLANE_RIGHTS
    ]
    return {
        "dynamic_groups": [
            {
                "name": name,
                "description": f"OpenShift {role} nodes",
                "matching_rule": f"all {{instance.compartment.id='{compartment}',"
                f" tag.{namespace(settings)}.{ROLE_TAG}.value='{role}'}}",
            }
            for role, name in groups.items()
        ],
        "policies": [
            {
                "name": groups["control_plane"],
                "description": "OpenShift control_plane nodes instance principal",
                "statements": list(dict.fromkeys(statements + settings.extra_policy_statements)),
            }
        ],
    }
