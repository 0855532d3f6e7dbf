"""Why objects did not come up: their pods that are not ready, each container's last end, and the warnings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..errors import GroundworkError, bulleted
from .cluster import Cluster, Object
from .drain import is_ready
from .quotes import without_objects
from .stuck_pods import holding_back, why_unschedulable

MOST_PODS, MOST_EVENTS = 8, 6


@contextmanager
def explained(cluster: Cluster, objects: Sequence[Object], default_namespace: str) -> Iterator[None]:
    """For a wait: its failure also says why these objects are not up."""
    try:
        yield
    except GroundworkError as error:
        raise GroundworkError(bulleted(str(error), why_not_up(cluster, objects, default_namespace))) from None


def why_not_up(cluster: Cluster, objects: Sequence[Object], default_namespace: str) -> list[str]:
    names: dict[str, set[str]] = defaultdict(set)
    for one in objects:
        names[one["metadata"].get("namespace") or default_namespace].add(one["metadata"]["name"])
    pods, events = [], []
    for namespace, here in sorted(names.items()):
        try:
            unready = _unready_pods(cluster, namespace, here)
            alike = _alike(unready)
            pods += [_told_once(namespace, names, unready[names[0]]) for names in alike]
            events += _warnings(cluster, namespace, here, unready, alike)
        except GroundworkError as error:
            # That must not take the place of the failure itself.
            pods.append(f"could not look into the namespace {namespace}: {error}")
    return [
        *_shortened(pods, MOST_PODS),
        *_shortened(events, MOST_EVENTS),
        *_stuck(cluster, objects, default_namespace),
    ]


def _stuck(cluster: Cluster, objects: Sequence[Object], default_namespace: str) -> list[str]:
    try:
        pods = [pod["metadata"] for _, pod in holding_back(cluster, objects, default_namespace)]
    except GroundworkError:
        return []
    return [
        "a StatefulSet replaces an outdated pod only once it is ready. If it never will be, run:"
        f" kubectl delete pod {pod['name']} --namespace {pod['namespace']}"
        for pod in pods
    ]


def _is_among(name: str, names: set[str]) -> bool:
    # What a workload makes is named after it, with one or two words added.
    return any(name.rsplit("-", words)[0] in names for words in range(3))


def _unready_pods(cluster: Cluster, namespace: str, names: set[str]) -> dict[str, str]:
    def is_managed(metadata: Object) -> bool:
        # A long name is cut short in the pod's own.
        return any(_is_among(one["name"], names) for one in [metadata, *metadata.get("ownerReferences", [])])

    pods = [pod for pod in cluster.items(f"/api/v1/namespaces/{namespace}/pods") if is_managed(pod["metadata"])]
    return {pod["metadata"]["name"]: why for pod in pods if (why := _why_not_ready(pod))}


def _alike(unready: dict[str, str]) -> list[list[str]]:
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, why in unready.items():
        alike[name.rpartition("-")[0] or name, why].append(name)
    return list(alike.values())


def _told_once(namespace: str, names: list[str], why: str) -> str:
    first, *more = names
    return f"pod {namespace}/{first}{f' (and {len(more)} more)' if more else ''} is not ready: {why}"


def _warnings(
    cluster: Cluster, namespace: str, names: set[str], unready: dict[str, str], alike: list[list[str]]
) -> list[str]:
    """Only those that add something. A kubelet's repetitions would crowd out the one that says why."""
    first_of = {name: group[0] for group in alike for name in group}
    lines = {}
    for event in cluster.items(f"/api/v1/namespaces/{namespace}/events", fieldSelector="type=Warning"):
        kind, name = (event["involvedObject"].get(field, "") for field in ("kind", "name"))
        reason, message = event.get("reason"), event.get("message") or ""
        subject, _, detail = message.partition(": ")
        line = f"event on {kind}/{name}: {reason}: {message}"
        if kind != "Pod" and _is_among(name, names):
            lines[line] = line
        elif kind == "Pod" and name in unready and not _repeats(reason, detail or message, unready[name]):
            lines[f"{first_of[name]} {reason} {subject}"] = line
    return list(lines.values())


def _repeats(reason: str | None, detail: str, told: str) -> bool:
    return reason == "BackOff" or detail in ("ErrImagePull", "ImagePullBackOff") or detail in told


def _shortened(lines: list[str], most: int) -> list[str]:
    lines = list(dict.fromkeys(map(without_objects, lines)))
    return lines if len(lines) <= most else [*lines[: most // 2], "...", *lines[-most // 2 :]]


def _why_not_ready(pod: Object) -> str:
    status = pod.get("status") or {}
    if is_ready(pod) or status.get("phase") == "Succeeded":
        return ""
    troubles = [
        f"{word} {one['name']}: {trouble}"
        for word, field in (("init container", "initContainerStatuses"), ("container", "containerStatuses"))
        for one in status.get(field) or []
        if (trouble := _trouble(one))
    ]
    reason, message = status.get("reason"), status.get("message")
    if no_node := why_unschedulable(pod):
        reason, message = "Unschedulable", no_node
    cause = ": ".join(filter(None, [reason, message]))
    return "; ".join([", ".join(filter(None, [status.get("phase", "Pending"), cause])), *troubles])


def _trouble(container: Object) -> str:
    """Not its last words, which are the program's own and may hold a secret."""
    state, last = container.get("state") or {}, (container.get("lastState") or {}).get("terminated")
    waits_for, ended = (state.get("waiting") or {}).get("reason"), state.get("terminated")
    is_fine = container.get("ready") or waits_for == "PodInitializing"
    if (is_fine and not last) or (ended and not ended["exitCode"] and not last):
        return ""
    words = [_end(ended) if ended else waits_for or ("ready" if container.get("ready") else "not ready")]
    # The kubelet's own words, such as which image or Secret it can't get.
    if waits_for != "CrashLoopBackOff" and (message := (state.get("waiting") or {}).get("message")):
        words[0] += f" ({message})"
    words += [f"last {_end(last)}"] if last else []
    restarts = container.get("restartCount", 0)
    return ", ".join([*words, f"{restarts} restart{'' if restarts == 1 else 's'}"] if ended or last else words)


def _end(terminated: Object) -> str:
    return f"{terminated.get('reason') or 'ended'} with exit code {terminated['exitCode']}"
