"""Rules and bindings."""

from __future__ import annotations

from typing import Any

from ..kube_objects import RBAC, manifest

Json = dict[str, Any]

READ = ["get", "list", "watch"]
WRITE = ["create", "update", "patch", "delete"]


def rule(group: str, resources: str, verbs: list[str]) -> Json:
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs}


def binding(name: str, namespace: str, kind: str, role: str, subjects: list[Json]) -> Json:
    """Without a namespace, it holds in the whole cluster."""
    return manifest(f"{RBAC}/v1", "RoleBinding" if namespace else "ClusterRoleBinding", name, namespace) | {
        "roleRef": {"apiGroup": RBAC, "kind": kind, "name": role},
        "subjects": subjects,
    }
