"""What writing an object does to running pods and to open ports."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..reconcile.model import Consequence, Impact
from .catalog import annotations_of, title
from .changed_paths import value_at
from .cluster import Object

WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")
# The kinds whose deletion stops something that runs or is reached, and those whose deletion lifts a restriction.
_SERVING = (
    *WORKLOADS,
    *("CronJob", "Namespace", "Service", "Ingress", "Gateway", "HTTPRoute", "VirtualService"),
    *("Certificate", "ClusterIssuer", "Issuer", "StorageClass", "RoleBinding", "ClusterRoleBinding"),
)
_GUARDING = ("NetworkPolicy", "AuthorizationPolicy", "PeerAuthentication", "PodDisruptionBudget", "ResourceQuota")
# Where an object lists what it serves.
_FOR_WHOM = {
    "Ingress": ("spec.rules.host", "host names"),
    "Gateway": ("spec.servers.hosts", "host names"),
    "HTTPRoute": ("spec.hostnames", "host names"),
    "VirtualService": ("spec.hosts", "host names"),
    "Certificate": ("spec.dnsNames", "host names"),
    "RoleBinding": ("subjects.name", "subjects"),
    "ClusterRoleBinding": ("subjects.name", "subjects"),
}
POD_TEMPLATE = ("spec", "template")
_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
# How the clouds' annotations ask for an internal load balancer, as NAME=VALUE.
_INTERNAL = re.compile(
    r"([-/]internal|internal-load-balancer)=(true|0\.0\.0\.0/0)$|load-balancer-(scheme|type)=internal$", re.IGNORECASE
)


def restart(workload: Object) -> list[Consequence]:
    """For an object whose pod template changes."""
    rolls = workload["apiVersion"] == "apps/v1" and workload["kind"] in WORKLOADS
    if not rolls or value_at(workload, ("spec", "updateStrategy", "type")) == "OnDelete":
        return []
    return [Consequence(Impact.RESTART, f"restarts the pods of {title(workload)}")]


def lessening(before: Object, after: Object | None) -> list[Consequence]:
    """`after` is None for a deletion."""
    if after is None:
        impact = Impact.OUTAGE if before["kind"] in _SERVING else Impact.PROTECTION
        return [Consequence(impact, f"removes {title(before)}")] if before["kind"] in _SERVING + _GUARDING else []
    old, new = (value_at(one, ("spec", "type")) for one in (before, after))
    if before["kind"] == "Service" and old == "LoadBalancer" != new:
        return [Consequence(Impact.OUTAGE, f"takes away the load balancer of {title(before)}, and its address")]
    old, new = (value_at(one, ("spec", "replicas")) for one in (before, after))
    if before["kind"] in WORKLOADS and old != 0 == new:
        return [Consequence(Impact.OUTAGE, f"stops all pods of {title(before)}")]
    if before["kind"] in _FOR_WHOM:
        path, noun = _FOR_WHOM[before["kind"]]
        # Only counted, since a release's values may be secret.
        had, kept = (set(_texts_at(one, path.split("."))) for one in (before, after))
        if had - kept:
            return [Consequence(Impact.OUTAGE, f"takes {len(had - kept)} of {len(had)} {noun} off {title(before)}")]
    return []


def _texts_at(value: object, path: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        yield from (text for item in value for text in _texts_at(item, path))
    elif isinstance(value, dict) and path:
        yield from _texts_at(value.get(path[0]), path[1:])
    elif isinstance(value, str):
        yield value


def exposure(before: Object | None, after: Object) -> list[Consequence]:
    were_open = _open_ports(before) if before else []
    if not (ports := [port for port in _open_ports(after) if port not in were_open]):
        return []
    named = f"port{'s' if len(ports) > 1 else ''} {', '.join(ports)}"
    return [Consequence(Impact.EXPOSURE, f"opens {named} of {title(after)} to any address")]


def _open_ports(one: Object) -> list[str]:
    if (one["apiVersion"], one["kind"], value_at(one, ("spec", "type"))) != ("v1", "Service", "LoadBalancer"):
        return []
    notes = annotations_of(one)
    ranges = one["spec"].get("loadBalancerSourceRanges") or str(notes.get(_RANGES) or "").replace(",", " ").split()
    is_narrow = ranges and not any(str(cidr).strip().endswith("/0") for cidr in ranges)
    if is_narrow or any(_INTERNAL.search(f"{name}={value}") for name, value in notes.items()):
        return []
    return [
        f"{port.get('port')}{'/UDP' if port.get('protocol') == 'UDP' else ''}"
        for port in one["spec"].get("ports") or []
        if isinstance(port, dict)
    ]
