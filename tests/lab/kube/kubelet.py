"""Stands in for a kubelet, a load balancer controller and a volume provisioner. No container runs."""

import contextlib
from collections.abc import Callable

from .api import Api, Json, now
from .watch import Watch

NODE = "lab"
ADDRESS = "192.0.2.1"
CRASHING = {
    "ready": False,
    "restartCount": 1,
    "state": {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 10s restarting failed container"}},
    "lastState": {"terminated": {"exitCode": 1, "reason": "Error"}},
}


def _path(plural: str, item: Json) -> str:
    return f"/api/v1/namespaces/{item['metadata']['namespace']}/{plural}/{item['metadata']['name']}"


def _pull_error(container: Json) -> str:
    return f'Failed to pull image "{container["image"]}": not found'


def _container_status(container: Json, in_job: bool) -> Json:
    broken = "broken" in container["image"]
    state: Json
    if in_job:
        state = {"terminated": {"exitCode": int(broken), "reason": "Error" if broken else "Completed"}}
    elif broken:
        state = {"waiting": {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "{container["image"]}"'}}
    else:
        state = {"running": {"startedAt": now()}}
    return {
        "name": container["name"],
        "image": container["image"],
        "imageID": "",
        "restartCount": 0,
        "ready": "running" in state,
        "state": state,
    }


class Kubelet:
    def __init__(self, api: Api, startup_error: Callable[[Json], str | None]) -> None:
        """`startup_error` says why a pod's first container exits at once, if it does."""
        self._api, self._startup_error = api, startup_error

    def start(self, stack: contextlib.ExitStack) -> None:
        self._register()
        handlers = {
            "pods": self._pod,
            "services": self._service,
            "persistentvolumeclaims": self._claim,
            "persistentvolumes": self._volume,
        }
        for plural, handle in handlers.items():
            stack.callback(Watch(self._api, f"/api/v1/{plural}", handle).stop)

    def _register(self) -> None:
        labels = {"kubernetes.io/hostname": NODE, "kubernetes.io/os": "linux"}
        status = {"conditions": [{"type": "Ready", "status": "True"}]}
        self._api.call("POST", "/api/v1/nodes", {"metadata": {"name": NODE, "labels": labels}, "status": status})
        self._api.call("PATCH", f"/api/v1/nodes/{NODE}", {"spec": {"taints": None}})

    def _set_status(self, plural: str, item: Json, status: Json) -> None:
        # The version keeps a late answer from landing on a newer object of the same name.
        metadata = {"resourceVersion": item["metadata"]["resourceVersion"]}
        self._api.call("PATCH", f"{_path(plural, item)}/status", {"metadata": metadata, "status": status})

    def _pod(self, pod: Json) -> None:
        metadata, containers, status = pod["metadata"], pod["spec"]["containers"], pod["status"]
        if "deletionTimestamp" in metadata:
            if metadata.get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}}
                self._api.call("DELETE", _path("pods", pod), options)
            return
        seen = [each["image"] for each in status.get("containerStatuses", [])]
        if status.get("phase") in ("Succeeded", "Failed") or seen == [each["image"] for each in containers]:
            return
        in_job = any(owner["kind"] == "Job" for owner in metadata.get("ownerReferences", []))
        broken = [each for each in containers + pod["spec"].get("initContainers", []) if "broken" in each["image"]]
        good, bad = ("Succeeded", "Failed") if in_job else ("Running", "Pending")
        phase = bad if broken else good
        if broken:
            self._warn(pod, _pull_error(broken[0]))
        statuses = [_container_status(each, in_job) for each in containers]
        if error := phase == "Running" and self._startup_error(pod):
            statuses[0] |= CRASHING
        ready = {"status": str(phase == "Running" and not error), "lastTransitionTime": now()}
        update = {
            "phase": phase,
            "conditions": [{"type": kind, **ready} for kind in ("Ready", "ContainersReady")],
            "containerStatuses": statuses,
        }
        self._set_status("pods", pod, update)

    def _warn(self, pod: Json, message: str) -> None:
        about = {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}
        event = {
            "metadata": {"generateName": f"{about['name']}-"},
            "involvedObject": {"apiVersion": "v1", "kind": "Pod", **about},
            "type": "Warning",
            "reason": "Failed",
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
        volume = {
            **{key: spec[key] for key in ("accessModes", "storageClassName", "volumeMode") if key in spec},
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "claimRef": {key: metadata[key] for key in ("name", "namespace", "uid")},
            "csi": {"driver": "lab.example.org", "volumeHandle": name},
            "persistentVolumeReclaimPolicy": "Delete",
        }
        # The annotation leaves its deletion to us.
        marked = {"name": name, "annotations": {"pv.kubernetes.io/provisioned-by": "lab.example.org"}}
        self._api.call("POST", "/api/v1/persistentvolumes", {"metadata": marked, "spec": volume})

    def _volume(self, volume: Json) -> None:
        ours = volume["spec"].get("csi", {}).get("driver") == "lab.example.org"
        if ours and volume["status"].get("phase") == "Released" and "deletionTimestamp" not in volume["metadata"]:
            self._api.call("DELETE", f"/api/v1/persistentvolumes/{volume['metadata']['name']}")
