"""Which changes to volumes, claims and storage classes the API server refuses."""

from __future__ import annotations

from .catalog import title
from .cluster import Cluster, Object
from .removal import CLAIM

VOLUME = "PersistentVolume"


def must_be_made_anew(live: Object, wanted: Object) -> bool:
    have, want = live.get("spec") or {}, wanted.get("spec") or {}
    if live["kind"] == VOLUME:
        return any(_stated(have.get(source)) != _stated(want.get(source)) for source in ("csi", "nfs"))
    if live["kind"] == CLAIM:
        # The server fills in a class and a volume that are left out.
        fixed = ("storageClassName", "volumeName", "accessModes")
        return any(want.get(name) and want[name] != have.get(name) for name in fixed)
    differs = any(_stated(live.get(name)) != _stated(wanted.get(name)) for name in ("provisioner", "parameters"))
    return live["kind"] == "StorageClass" and differs


def pods_using(cluster: Cluster, claim: Object) -> list[str]:
    name = claim["metadata"]["name"]
    return [
        title(pod | {"kind": "Pod"})
        for pod in cluster.items(f"/api/v1/namespaces/{claim['metadata']['namespace']}/pods")
        if any(one.get("persistentVolumeClaim", {}).get("claimName") == name for one in pod["spec"].get("volumes", []))
    ]


def _stated(value: Object | None) -> object:
    """Without what is empty, which the server drops."""
    return {key: item for key, item in value.items() if item} or None if isinstance(value, dict) else value
