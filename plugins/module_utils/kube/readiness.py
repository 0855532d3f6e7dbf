"""Whether things are ready. Each check raises NotYet with what it saw."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NoReturn

from ..errors import GroundworkError
from ..operation import Params
from ..redaction import MASK
from ..waiting import NotYet
from .catalog import CRD, Catalog, Read, title
from .cluster import Object, Refused
from .impacts import WORKLOADS


def check_all(
    catalog: Catalog, conditions: list[Params], namespace: str, own: Sequence[Object], read: Read | None = None
) -> None:
    for condition in conditions:
        _check(catalog, condition, condition["namespace"] or namespace, own, read or catalog.live)


def _check(catalog: Catalog, given: Params, namespace: str, own: Sequence[Object], read: Read) -> None:
    def live(api_version: str, kind: str, name: str) -> Object:
        one = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}
        return read(one, namespace) or _not_yet(f"{title(one)} does not exist")

    if given["crd"]:
        has_condition(live("apiextensions.k8s.io/v1", CRD, given["crd"]), "Established")
    elif given["condition"]:
        has_condition(live(given["api_version"], given["kind"], given["name"]), given["condition"], given["status"])
    elif given["secret"]:
        data = live("v1", "Secret", given["secret"]).get("data") or {}
        empty = [key for key in given["keys"] if not data.get(key)]
        if empty or not any(data.values()):
            _not_yet(f"Secret/{given['secret']} has no {', '.join(empty) or 'data'}")
    elif given["load_balancer"]:
        service = live("v1", "Service", given["load_balancer"])
        addresses = service["status"].get("loadBalancer", {}).get("ingress", [])
        if not any(one.get("ip") or one.get("hostname") for one in addresses):
            _not_yet(f"{title(service)} has no address, and is of type {service['spec']['type']}")
    elif given["fields"] is not None:
        has_fields(live(given["api_version"], given["kind"], given["name"]), given["fields"])
    elif given["workloads"]:
        for one in own:
            if one["apiVersion"] == "apps/v1" and fnmatchcase(one["metadata"]["name"], given["workloads"]):
                rolled_out(read(one, namespace) or _not_yet(f"{title(one)} does not exist"))
    else:
        _webhook_answers(catalog, given["webhook"], namespace)


def has_fields(one: Object, fields: Params) -> None:
    for path, desired in fields.items():
        if str(seen := _at(one, path)) != str(desired):
            # Its annotations may hold a copy of its data.
            shown = "nothing" if seen is None else MASK if one["kind"] == "Secret" and path != "type" else seen
            _not_yet(f"{title(one)} has {path}={shown}")


def _at(data: object, path: str) -> object:
    """The last key may have dots of its own, as a label's does."""
    first, _, rest = path.partition(".")
    if not isinstance(data, dict):
        return None
    return data[path] if path in data else _at(data.get(first), rest) if rest else None


def has_condition(one: Object, condition: str, status: str = "True") -> None:
    conditions = (one.get("status") or {}).get("conditions") or []
    seen: Object = next((each for each in conditions if each["type"].lower() == condition.lower()), {})
    generation = one["metadata"].get("generation", 0)
    if str(seen.get("status")).lower() != status.lower():
        why = f" ({seen['reason']})" if seen.get("reason") else ""
        _not_yet(f"{title(one)} has {condition}={seen.get('status', 'nothing')}{why}")
    if seen.get("observedGeneration", generation) < generation:
        _not_yet(f"{title(one)} has {condition} from before its last change")


def rolled_out(one: Object) -> None:
    """For the built-in workloads. Any other object is ready once it exists."""
    status, desired = one.get("status") or {}, (one.get("spec") or {}).get("replicas", 1)
    kind = one["kind"] if one["apiVersion"] in ("apps/v1", "batch/v1") else ""
    if kind == "Job":
        failed = [each for each in status.get("conditions", []) if (each["type"], each["status"]) == ("Failed", "True")]
        if failed:
            raise GroundworkError(f"{title(one)} failed: {failed[0].get('message')}")
        has_condition(one, "Complete")
    elif kind in WORKLOADS:
        counts = ("updatedReplicas", "readyReplicas", "replicas")
        if kind == "DaemonSet":
            counts = ("updatedNumberScheduled", "numberReady", "currentNumberScheduled")
            desired = status.get("desiredNumberScheduled", 0)
        updated, ready, total = (status.get(name, 0) for name in counts)
        is_seen = status.get("observedGeneration", 0) >= one["metadata"]["generation"]
        if not is_seen or {ready, total} != {desired} or updated < _to_be_updated(one, desired):
            _not_yet(f"{title(one)} has {updated} updated and {ready} ready of {desired}")


def _to_be_updated(workload: Object, replicas: int) -> int:
    """Its controller leaves the other pods as they are."""
    strategy = workload["spec"].get("updateStrategy") or {}
    return 0 if strategy.get("type") == "OnDelete" else replicas - strategy.get("rollingUpdate", {}).get("partition", 0)


def _webhook_answers(catalog: Catalog, probe: Object, namespace: str) -> None:
    kind = catalog.kind(probe["apiVersion"], probe["kind"]) or _not_yet(f"{probe['kind']} is not served")
    try:
        catalog.cluster.call("POST", kind.path(probe["metadata"].get("namespace") or namespace), probe, dryRun="All")
    except Refused as error:
        # A denial is an answer, and so is "already exists", which comes after admission.
        if error.status in (404, 429) or error.status >= 500:
            _not_yet(error.reason)
        if "denied the request" not in error.reason and error.status != 409:
            raise


def _not_yet(seen: str) -> NoReturn:
    raise NotYet(seen)
