"""Kubernetes objects that several stacks want."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

RBAC = "rbac.authorization.k8s.io"


def manifest(api_version: str, kind: str, name: str, namespace: str = "", **metadata: Any) -> Json:
    place = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": place | metadata}


def account_with_token(namespace: str, account: str, secret: str, binding: str, cluster_role: str) -> list[Json]:
    """A service account, the Secret with its lasting token, and its role in the whole cluster."""
    of_account = {"kubernetes.io/service-account.name": account}
    return [
        manifest("v1", "ServiceAccount", account, namespace),
        manifest("v1", "Secret", secret, namespace, annotations=of_account)
        | {"type": "kubernetes.io/service-account-token"},
        manifest(f"{RBAC}/v1", "ClusterRoleBinding", binding)
        | {
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": cluster_role},
            "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
        },
    ]
