"""What a kubelet would report of a pod. An image's name says what its program does, as in images.py."""

import re
from pathlib import Path

from .api import Json, now

RESTARTS = 3
BACK_OFF = {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 40s restarting failed container"}}
NOT_BEGUN = {"waiting": {"reason": "PodInitializing"}}


def _exit(code: int, reason: str = "") -> Json:
    return {"terminated": {"exitCode": code, "reason": reason or ("Error" if code else "Completed")}}


def _status(container: Json, state: Json, **more: object) -> Json:
    named = {"name": container["name"], "image": container["image"], "imageID": ""}
    return named | {"restartCount": 0, "ready": "running" in state, "state": state} | more


def _phase(statuses: list[Json], is_initialized: bool) -> str:
    codes = [one["state"].get("terminated", {}).get("exitCode") for one in statuses]
    if not is_initialized:
        return "Failed" if any(codes) else "Pending"
    if None not in codes:
        return "Failed" if any(codes) else "Succeeded"
    return "Pending" if any("waiting" in one["state"] and "lastState" not in one for one in statuses) else "Running"


class PodRun:
    def __init__(self, pod: Json, folder: Path | None, *, first_one_exits: bool) -> None:
        """`folder` is its volume."""
        self._rows = folder / "rows" if folder else None
        self._in_job = any(owner["kind"] == "Job" for owner in pod["metadata"].get("ownerReferences", []))
        # The reason and the message of each event.
        self.warnings: list[tuple[str, str]] = []
        policy = pod["spec"]["restartPolicy"]
        inits: list[Json] = []
        for each in pod["spec"].get("initContainers", []):
            is_sidecar = each.get("restartPolicy") == "Always"
            status = _status(each, NOT_BEGUN)
            if all(one["ready"] for one in inits):
                status = self._start(each, None, restarts=is_sidecar or policy != "Never", ends=not is_sidecar)
            inits.append(status | {"ready": status["ready"] or status["state"] == _exit(0)})
        is_initialized = all(one["ready"] for one in inits)
        mains = []
        for index, each in enumerate(pod["spec"]["containers"]):
            death = _exit(1) if first_one_exits and not index else None
            status = _status(each, NOT_BEGUN)
            if is_initialized:
                status = self._start(each, death, restarts=policy != "Never", ends=policy != "Always")
            mains.append(status)
        ready = {"status": str(all(one["ready"] for one in mains)), "lastTransitionTime": now()}
        self.status = {
            "phase": _phase(mains if is_initialized else inits, is_initialized),
            "conditions": [{"type": kind, **ready} for kind in ("Ready", "ContainersReady")],
            "initContainerStatuses": inits,
            "containerStatuses": mains,
        }

    def _start(self, container: Json, death: Json | None, *, restarts: bool, ends: bool) -> Json:
        image = container["image"]
        probes = [
            kind for kind in ("Readiness", "Liveness") if "/deaf" in image and f"{kind.lower()}Probe" in container
        ]
        self.warnings += [("Unhealthy", f"{kind} probe failed: connect: connection refused") for kind in probes]
        death = death or (_exit(0) if "Liveness" in probes else self._death(image))
        if death and restarts:
            self.warnings.append(("BackOff", f"Back-off restarting failed container {container['name']}"))
            return _status(container, BACK_OFF, lastState=death, restartCount=RESTARTS)
        if not death and ("broken" in image or "/missing" in image):
            return _status(container, self._failed_pull(image))
        status = _status(container, death or (_exit(0) if ends else {"running": {"startedAt": now()}}))
        return status | {"ready": status["ready"] and not probes}

    def _death(self, image: str) -> Json | None:
        if "oom-killed" in image:
            return _exit(137, "OOMKilled")
        if code := re.search(r"exits-([1-9]\d*)", image):
            return _exit(int(code[1]))
        if "/writes" in image and self._rows:
            self._rows.write_text("row\n")
        finds_nothing = "/reads" in image and not (self._rows and self._rows.exists())
        return _exit(1) if finds_nothing or (self._in_job and "broken" in image) else None

    def _failed_pull(self, image: str) -> Json:
        error = f'failed to resolve reference "{image}": not found'
        messages = f'Failed to pull image "{image}": {error}', "Error: ErrImagePull", "Error: ImagePullBackOff"
        self.warnings += [("Failed", message) for message in messages]
        message = f'Back-off pulling image "{image}": ErrImagePull: {error}'
        return {"waiting": {"reason": "ImagePullBackOff", "message": message}}
