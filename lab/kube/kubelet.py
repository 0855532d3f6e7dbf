"""Stands in for a kubelet, a load balancer controller and a volume provisioner. No container runs."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from .api import Api, Json, now
from .pods import PodRun
from .watch import Watch

NODE = "lab"
ADDRESS = "192.0.2.1"
DRIVER = "lab.example.org"
PROVISIONER = "pv.kubernetes.io/provisioned-by"


def _path(plural: str, item: Json) -> str:
    return f"/api/v1/namespaces/{item['metadata']['namespace']}/{plural}/{item['metadata']['name']}"


class Kubelet:
    def __init__(self, api: Api, startup_error: Callable[[Json], str | None]) -> None:
        """`startup_error` says why a pod's first container exits at once, if it does."""
        self._api, self._startup_error = api, startup_error
        self._nodes: set[str] = set()
        # Only beside a scheduler.
        self._volumes: Path | None = None

    def start(self, stack: contextlib.ExitStack) -> None:
        self.register(NODE)
        handlers = {
            "pods": self._pod,
            "services": self._service,
            "persistentvolumeclaims": self._claim,
            "persistentvolumes": self._volume,
        }
        for plural, handle in handlers.items():
            stack.callback(Watch(self._api, f"/api/v1/{plural}", handle).stop)

    @contextlib.contextmanager
    def beside_a_scheduler(self, volumes: Path) -> Iterator[None]:
        """It runs only the pods that are placed on its own nodes, and makes volumes that a real kubelet can mount."""
        self._volumes = volumes
        try:
            yield
        finally:
            self._volumes = None

    def register(self, name: str) -> None:
        self._nodes.add(name)
        labels = {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}
        capacity = {"cpu": "2", "memory": "8Gi", "pods": "110"}
        status = {"conditions": [{"type": "Ready", "status": "True"}], "capacity": capacity}
        self._api.call("POST", "/api/v1/nodes", {"metadata": {"name": name, "labels": labels}, "status": status})
        self._api.call("PATCH", f"/api/v1/nodes/{name}", {"spec": {"taints": None}})

    def _set_status(self, plural: str, item: Json, status: Json) -> None:
        # The version keeps a late answer from landing on a newer object of the same name.
        metadata = {"resourceVersion": item["metadata"]["resourceVersion"]}
        self._api.call("PATCH", f"{_path(plural, item)}/status", {"metadata": metadata, "status": status})

    def _pod(self, pod: Json) -> None:
        metadata, containers, status = pod["metadata"], pod["spec"]["containers"], pod["status"]
        if self._volumes and pod["spec"].get("nodeName") not in self._nodes:
            return
        if "deletionTimestamp" in metadata:
            if metadata.get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}}
                self._api.call("DELETE", _path("pods", pod), options)
            return
        seen = [each["image"] for each in status.get("containerStatuses", [])]
        if status.get("phase") in ("Succeeded", "Failed") or seen == [each["image"] for each in containers]:
            return
        run = PodRun(pod, self._folder_of(pod), first_one_exits=bool(self._startup_error(pod)))
        for reason, message in run.warnings:
            self._warn(pod, reason, message)
        self._set_status("pods", pod, run.status)

    def _folder_of(self, pod: Json) -> Path | None:
        """That of its first volume claim."""
        for volume in pod["spec"].get("volumes", []):
            if self._volumes and (claim := volume.get("persistentVolumeClaim")):
                named = {"metadata": pod["metadata"] | {"name": claim["claimName"]}}
                return (
                    self._volumes / self._api.call("GET", _path("persistentvolumeclaims", named))["spec"]["volumeName"]
                )
        return None

    def _warn(self, pod: Json, reason: str, message: str) -> None:
        about = {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}
        event = {
            "metadata": {"generateName": f"{about['name']}-"},
            "involvedObject": {"apiVersion": "v1", "kind": "Pod", **about},
            "type": "Warning",
            "reason": reason,
            "message": message,
            "source": {"component": "kubelet", "host": NODE},
            "count": 1,
            "firstTimestamp": now(),
            "lastTimestamp": now(),
        }
        self._api.call("POST", f"/api/v1/namespaces/{about['namespace']}/events", event)

    def _service(self, service: Json) -> None:
        held = service["metadata"].get("annotations", {}).get("lab/hold") == "true"
        has_address = service["status"].get("loadBalancer", {}).get("ingress")
        if service["spec"]["type"] == "LoadBalancer" and not held and not has_address:
            self._set_status("services", service, {"loadBalancer": {"ingress": [{"ip": ADDRESS}]}})

    def _claim(self, claim: Json) -> None:
        """Offer a volume; the real controller binds it."""
        metadata, spec = claim["metadata"], claim["spec"]
        if spec.get("volumeName") or "deletionTimestamp" in metadata:
            return
        name = f"pvc-{metadata['uid']}"
        source: Json = {"csi": {"driver": DRIVER, "volumeHandle": name}}
        if self._volumes:
            (self._volumes / name).mkdir(parents=True, exist_ok=True)
            source = {"hostPath": {"path": str(self._volumes / name)}}
        volume = {
            **source,
            **{key: spec[key] for key in ("accessModes", "storageClassName", "volumeMode") if key in spec},
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "claimRef": {key: metadata[key] for key in ("name", "namespace", "uid")},
            "persistentVolumeReclaimPolicy": "Delete",
        }
        # The annotation leaves its deletion to us.
        marked = {"name": name, "annotations": {PROVISIONER: DRIVER}}
        self._api.call("POST", "/api/v1/persistentvolumes", {"metadata": marked, "spec": volume})

    def _volume(self, volume: Json) -> None:
        ours = volume["metadata"].get("annotations", {}).get(PROVISIONER) == DRIVER
        if ours and volume["status"].get("phase") == "Released" and "deletionTimestamp" not in volume["metadata"]:
            self._api.call("DELETE", f"/api/v1/persistentvolumes/{volume['metadata']['name']}")
