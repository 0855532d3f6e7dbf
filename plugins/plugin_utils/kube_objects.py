"""Kubernetes objects that several stacks want."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

RBAC = "rbac.authorization.k8s.io"


def manifest(api_version: str, kind: str, name: str, namespace: str = "", **metadata: Any) -> Json:
    place = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": place | metadata}


def binding(name: str, namespace: str, kind: str, role: str, subjects: list[Json]) -> Json:
    """Without a namespace, it holds in the whole cluster."""
    return manifest(f"{RBAC}/v1", "RoleBinding" if namespace else "ClusterRoleBinding", name, namespace) | {
        "roleRef": {"apiGroup": RBAC, "kind": kind, "name": role},
        "subjects": subjects,
    }


def account_with_token(namespace: str, account: str, secret: str, bound_as: str, cluster_role: str) -> list[Json]:
    """A service account, the Secret with its lasting token, and its role in the whole cluster."""
    subject = {"kind": "ServiceAccount", "name": account, "namespace": namespace}
    of_account = {"kubernetes.io/service-account.name": account}
    return [
        manifest("v1", "ServiceAccount", account, namespace),
        manifest("v1", "Secret", secret, namespace, annotations=of_account)
        | {"type": "kubernetes.io/service-account-token"},
        binding(bound_as, "", "ClusterRole", cluster_role, [subject]),
    ]


def cert_manager_probe() -> Json:
    """An object whose dry run reaches cert-manager's webhook."""
    return manifest("cert-manager.io/v1", "Issuer", "groundwork-probe") | {"spec": {"selfSigned": {}}}
