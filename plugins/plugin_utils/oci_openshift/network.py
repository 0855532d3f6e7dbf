"""The cluster's VCN."""

from __future__ import annotations

from typing import Any

from ...module_utils.oci.defined_tags import nested_tags
from ...module_utils.oci.terms import ALL_SERVICES, ANYWHERE, NAT_GATEWAY, WHOLE_VCN
from .settings import Settings

SECURITY_GROUPS = {
    "lb": "cluster-lb-nsg",
    "control_plane": "cluster-controlplane-nsg",
    "compute": "cluster-compute-nsg",
}

API_PORTS, APPS_PORTS = (6443,), (80, 443)

Resources = dict[str, dict[str, Any]]


def network(settings: Settings) -> dict[str, Any]:
    """The cluster's VCN and all that is in it.

    Options for M(groundwork.platform.oci_network): `vcn`, `gateways`, `route_tables`, `security_lists`,
    `security_groups`, `subnets` and `first_defined_tags`. In a VCN of yours, `existing` takes the place of `vcn`, and
    only the security groups are made.
    """
    everywhere = [{"cidr": WHOLE_VCN}, {"direction": "egress", "cidr": ANYWHERE}]
    api = _front_door(settings, "api_cidrs", API_PORTS, is_public=settings.api.is_public)
    front_door = api + _front_door(settings, "ingress_cidrs", APPS_PORTS, is_public=settings.apps.is_public)
    private_ports = (() if settings.api.is_public else API_PORTS) + (() if settings.apps.is_public else APPS_PORTS)
    guarded = {
        "narrowed_ports": [*API_PORTS, *APPS_PORTS],
        "private_ports": list(private_ports),
        "internet_facing": settings.has_public_address,
    }
    groups: list[dict[str, Any]] = [
        {"name": SECURITY_GROUPS["lb"], "rules": front_door + everywhere} | guarded,
        {"name": SECURITY_GROUPS["control_plane"], "rules": everywhere},
        {"name": SECURITY_GROUPS["compute"], "rules": everywhere},
    ]
    if settings.vcn_id:
        return _in_existing_vcn(settings, groups)
    # It may be started before the cluster's own tags exist. The user's may be required by the tenancy.
    first = {"first_defined_tags": nested_tags(settings.defined_tags)}
    vcn = {"name": settings.cluster_name, "cidr": settings.vcn_cidr, "dns_label": settings.vcn_dns_label}
    service_gateway = {"type": "service", "name": "ServiceGateway"}
    to_services = {"destination": ALL_SERVICES, "gateway": "service"}
    private_list, private = {"name": "private", "rules": everywhere}, _subnet("private", settings.private_cidr)
    if not settings.enable_internet_access:
        return first | {
            "vcn": vcn,
            "gateways": [service_gateway],
            "route_tables": [{"name": "private", "routes": [to_services]}],
            "security_lists": [private_list],
            "security_groups": groups,
            "subnets": [private],
        }
    default = {"default_of": settings.default_of("enable_internet_access")}
    return first | {
        "vcn": vcn,
        "gateways": [
            {"type": "internet", "name": "InternetGateway"} | default,
            {"type": "nat", "name": "NatGateway"} | default,
            service_gateway,
        ],
        "route_tables": [
            {"name": "public", "routes": [{"destination": ANYWHERE, "gateway": "internet"}]},
            {"name": "private", "routes": [{"destination": ANYWHERE, "gateway": "nat"}, to_services]},
        ],
        "security_lists": [
            {"name": "public", "rules": _tcp(settings.ssh_cidrs, 22) + everywhere, "narrowed_ports": [22]},
            private_list,
        ],
        "security_groups": groups,
        "subnets": [_subnet("public", settings.public_cidr), private],
    }


def _in_existing_vcn(settings: Settings, groups: list[dict[str, Any]]) -> dict[str, Any]:
    subnets = [{"name": "private", "id": settings.private_subnet_id, "host_names": True}]
    if settings.has_public_address:
        subnets.append({"name": "public", "id": settings.public_subnet_id, "public": True})
    # Other clusters may have their groups in this VCN too.
    named = [one | {"key": one["name"], "name": f"{settings.cluster_name}-{one['name']}"} for one in groups]
    nothing: dict[str, Any] = {name: [] for name in ("gateways", "route_tables", "security_lists", "subnets")}
    return nothing | {"existing": {"vcn_id": settings.vcn_id, "subnets": subnets}, "security_groups": named}


def vcn_blocks(settings: Settings, built: Resources) -> list[str]:
    return built["vcn"]["cidrBlocks"] if settings.vcn_id else [settings.vcn_cidr]


def front_subnet(settings: Settings) -> str:
    """That of the ingress, and of the load balancers that the cluster makes."""
    return "public" if settings.apps.is_public else "private"


def security_group_id(built: Resources, user: str) -> str:
    return built[f"security_group/{SECURITY_GROUPS[user]}"]["id"]


def _front_door(settings: Settings, name: str, ports: tuple[int, ...], *, is_public: bool) -> list[dict[str, Any]]:
    listed = [rule | {"default_of": settings.default_of(name)} for rule in _tcp(getattr(settings, name), *ports)]
    # The nodes reach a public load balancer through the gateway.
    return listed + _tcp([NAT_GATEWAY] if is_public else [], *ports)


def _tcp(cidrs: list[str], *ports: int) -> list[dict[str, Any]]:
    return [{"protocol": "tcp", "port": port, "cidr": cidr} for port in ports for cidr in cidrs]


def _subnet(name: str, cidr: str) -> dict[str, Any]:
    names = {"name": name, "dns_label": name, "route_table": name, "security_lists": [name]}
    return names | {"cidr": cidr, "public": name == "public"}
