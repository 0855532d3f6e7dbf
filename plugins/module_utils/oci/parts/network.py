"""The oci_network module."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from ipaddress import IPv4Network
from typing import Any

from ...errors import GroundworkError
from ...operation import Params, list_of, option
from ...reconcile.model import Desired, Fields
from ...reconcile.run import Part
from ...reconcile.values import Ref
from ..cloud import Cloud
from ..exposure import Exposure
from ..kinds.gateways import InternetGateway, NatGateway, ServiceGateway
from ..kinds.route_table import RouteTable
from ..kinds.security import SecurityGroup, SecurityList
from ..kinds.subnet import Subnet
from ..kinds.vcn import Vcn
from ..part import FIRST_TAGS, is_destroy, oci_operation
from ..rules import PROTOCOLS, Rule
from ..terms import ALL_SERVICES, ANYWHERE, NAT_GATEWAY, WHOLE_VCN
from .existing_network import borrow, hosts_of_managed_groups, kept_open_by_their_lists, nat_address

KINDS = (Vcn, InternetGateway, NatGateway, ServiceGateway, RouteTable, SecurityList, SecurityGroup, Subnet)
GATEWAYS: dict[str, tuple[type, Fields]] = {
    "internet": (InternetGateway, {"isEnabled": True}),
    "nat": (NatGateway, {"blockTraffic": False}),
    "service": (ServiceGateway, {"blockTraffic": False, "services": [ALL_SERVICES]}),
}

_NAME = {"name": option("str", "The display name.", required=True)}
_CIDR = {"cidr": option("str", "Its IPv4 block, such as V(10.0.0.0/16).", required=True)}
_DNS_LABEL = {"dns_label": option("str", "Part of its hosts' names. It can't be changed.", required=True)}
_RULES = {
    "key": option("str", "The end of its key, if that is not its name.", no_log=False),
    "rules": list_of(
        "Stateful rules. Rules that others added are kept.",
        {
            "direction": option(
                "str", "Whether it lets traffic in or out.", choices=["ingress", "egress"], default="ingress"
            ),
            "cidr": option(
                "str",
                f"The source of ingress, or the destination of egress. V({WHOLE_VCN}) is all of the VCN."
                f" V({NAT_GATEWAY}) is its NAT gateway's address, unless the same ports are open to all.",
                required=True,
            ),
            "default_of": option(
                "str",
                "Names an input that is not set, if this rule is only its default. Then a call is refused that would"
                " add the rule to a list or group where the port is narrower.",
            ),
            "protocol": option("str", "The IP protocol that it lets pass.", choices=list(PROTOCOLS), default="all"),
            "port": option("int", "The destination port, for TCP and UDP."),
            "last_port": option("int", "Makes the port the first of a range."),
        },
        required=True,
    ),
    "narrowed_ports": option(
        "list",
        "TCP ports that only these rules should open. If an unlisted rule with no description opens one to all, it is"
        " removed from a list that is taken over, and keeps a group from being taken over. Others are notices.",
        elements="int",
        default=[],
    ),
    "internet_facing": option(
        "bool", "V(false) says that it guards no public address, so that a plan tells of no open port.", default=True
    ),
    "private_ports": option("list", "The same for single ports.", elements="int", default=[]),
}
_GATEWAY = {
    "type": option("str", "Where it leads.", choices=list(GATEWAYS), required=True),
    "default_of": option(
        "str",
        "Names an input that is not set, if this gateway is only its default. Then a call is refused that would add it"
        " to a VCN that was last managed with no internet or NAT gateway.",
    ),
}
_ROUTE = {
    "destination": option("str", f"An IPv4 block, or V({ALL_SERVICES}) for Oracle's services.", required=True),
    "gateway": option("str", "The type of one of the gateways.", choices=list(GATEWAYS), required=True),
}
_EXISTING_SUBNET = {
    "name": option("str", "It is returned as C(subnet/NAME).", required=True),
    "id": option("str", "The subnet's OCID.", required=True),
    "public": option("bool", "It must allow public addresses.", default=False),
    "host_names": option("bool", "It must have a DNS label.", default=False),
}
LISTS = ("gateways", "route_tables", "security_lists", "security_groups", "subnets")
OPTIONS = {
    **FIRST_TAGS,
    "vcn": option("dict", "A VCN to make.", options=_NAME | _CIDR | _DNS_LABEL),
    "existing": option(
        "dict",
        "In place of O(vcn), a VCN and regional subnets of it, in any compartment. They are never changed.",
        options={
            "vcn_id": option("str", "The VCN's OCID.", required=True),
            "subnets": list_of("Its subnets that are to be checked and returned.", _EXISTING_SUBNET, default=[]),
        },
    ),
    "gateways": list_of("The VCN's gateways, at most one of each type.", _NAME | _GATEWAY),
    "route_tables": list_of(
        "Route tables, which subnets name.",
        _NAME | {"routes": list_of("Routes that others added are kept.", _ROUTE, required=True)},
    ),
    "security_lists": list_of("Security lists, which subnets name.", _NAME | _RULES),
    "security_groups": list_of("Network security groups.", _NAME | _RULES),
    "subnets": list_of(
        "Regional subnets. One can be resized, but not moved.",
        {
            **_NAME,
            **_CIDR,
            **_DNS_LABEL,
            "public": option("bool", "Whether it allows public addresses. It can't be changed.", default=False),
            "route_table": option("str", "The name of one of the route tables.", required=True),
            "security_lists": option("list", "Names of the security lists.", elements="str", required=True),
        },
    ),
}


def build(cloud: Cloud) -> Part:
    kinds: dict[type, Any] = {kind: kind(cloud) for kind in KINDS}
    part, vcn = Part(list(kinds.values())), cloud.params["vcn"]
    part.find_hosts = lambda: hosts_of_managed_groups(kinds[Vcn])
    if is_destroy(cloud):
        return part
    nat: Callable[[], Ref | str | None] = partial(Ref, "gateway/nat", "natIp")
    if vcn:
        blocks = [_cidr(vcn["cidr"])]
        # OCI keeps DNS labels in lower case.
        fields = {"cidrBlock": blocks[0], "dnsLabel": vcn["dns_label"].lower()}
        part.declared.append(kinds[Vcn].declare("vcn", vcn["name"], fields))
        kinds[Vcn].ways_out = [one["default_of"] for one in cloud.params["gateways"] if one["type"] != "service"]
    else:
        existing = borrow(part, kinds[Vcn], kinds[Subnet], cloud.params["existing"])
        blocks = existing.data["cidrBlocks"]
        if not any(gateway["type"] == "nat" for gateway in cloud.params["gateways"]):
            nat = cache(partial(nat_address, cloud, part, existing))
    part.declared += _contents(kinds, cloud.params, blocks, nat)
    _guard_narrowed_ports(part, kinds[SecurityGroup], kinds[SecurityList])
    return part


def _contents(
    kinds: dict[type, Any], params: Params, blocks: list[str], nat: Callable[[], Ref | str | None]
) -> Iterator[Desired]:
    for gateway in params["gateways"]:
        kind, fields = GATEWAYS[gateway["type"]]
        yield kinds[kind].declare(f"gateway/{gateway['type']}", gateway["name"], fields, parent="vcn")
    for table in params["route_tables"]:
        routes = {route["destination"]: Ref(f"gateway/{route['gateway']}") for route in table["routes"]}
        yield kinds[RouteTable].declare(
            f"route_table/{table['name']}", table["name"], {"routeRules": routes}, parent="vcn"
        )
    for kind, noun in ((SecurityList, "security_list"), (SecurityGroup, "security_group")):
        for one in params[f"{noun}s"]:
            key = f"{noun}/{one['key'] or one['name']}"
            rules = {rule: given["default_of"] for given in one["rules"] for rule in _rules(given, blocks)}
            defaults = {rule: name for rule, name in rules.items() if name}
            kinds[kind].exposures[key] = Exposure(
                one["narrowed_ports"], defaults, one["internet_facing"], one["private_ports"]
            )
            yield kinds[kind].declare(key, one["name"], _with_nat(list(rules), nat), parent="vcn")
    for subnet in params["subnets"]:
        fields = {
            "cidrBlock": _cidr(subnet["cidr"]),
            "dnsLabel": subnet["dns_label"].lower(),
            "prohibitPublicIpOnVnic": not subnet["public"],
            "routeTableId": Ref(f"route_table/{subnet['route_table']}"),
            "securityListIds": [Ref(f"security_list/{name}") for name in subnet["security_lists"]],
        }
        yield kinds[Subnet].declare(f"subnet/{subnet['name']}", subnet["name"], fields, parent="vcn")


def _guard_narrowed_ports(part: Part, groups: SecurityGroup, lists: SecurityList) -> None:
    """A group's narrowed port can be opened from outside it: by a subnet's list, or by making the group again."""
    cloud, rules = groups.cloud, {desired.key: desired.fields.get("rules", []) for desired in part.declared}
    closed = [(one, port) for key, one in groups.exposures.items() for port in one.closed_ports(rules[key])]
    if other := next((key for key, one in groups.exposures.items() if not one.narrowed_ports), None):
        groups.exposures[other] = replace(groups.exposures[other], remembered=[port for _, port in closed])
    public = list(dict.fromkeys(port for one, port in closed if one.is_public(port)))
    for subnet in (one for one in cloud.params["subnets"] if one["public"]):
        for key in lists.exposures.keys() & {f"security_list/{name}" for name in subnet["security_lists"]}:
            lists.exposures[key] = replace(lists.exposures[key], narrowed_by_groups=public)
    if public and cloud.params["phase"] in ("plan", "all"):
        part.notices += kept_open_by_their_lists(lists, part.existing, Exposure(narrowed_by_groups=public))


def _with_nat(rules: list[Rule], nat: Callable[[], Ref | str | None]) -> Fields:
    """The gateway is looked for, and waited for, only where it needs a rule of its own."""
    others = [rule for rule in rules if rule.cidr != NAT_GATEWAY]
    needed = [rule for rule in rules if rule.cidr == NAT_GATEWAY and replace(rule, cidr=ANYWHERE) not in others]
    address = nat() if needed else None
    return {"rules": others + needed, "natAddress": address} if address else {"rules": others}


def _rules(rule: Params, blocks: list[str]) -> list[Rule]:
    if rule["port"] and rule["protocol"] not in ("tcp", "udp"):
        raise GroundworkError(f"The rule for port {rule['port']} needs the protocol tcp or udp.")
    ports = (rule["port"], rule["last_port"] or rule["port"]) if rule["port"] else None
    peers = {WHOLE_VCN: blocks, NAT_GATEWAY: [NAT_GATEWAY]}.get(rule["cidr"]) or [_cidr(rule["cidr"])]
    return [Rule(rule["direction"], rule["protocol"], peer, ports) for peer in peers]


def _cidr(text: str) -> str:
    try:
        return str(IPv4Network(text))
    except ValueError as error:
        raise GroundworkError(f"{text!r} is not an IPv4 block: {error}.") from None


OPERATION = oci_operation(
    "Manage an OCI VCN with its gateways, routes, security rules and subnets",
    (
        "Managed rules and routes have the owner in their description. Only those are ever removed.",
        "In RV(resources), the VCN also has C(cidrBlocks), a subnet C(cidrBlock), and both C(compartmentId).",
        "Its keys are C(vcn), C(gateway/TYPE), C(route_table/NAME), C(security_list/NAME), C(security_group/NAME)"
        " and C(subnet/NAME).",
    ),
    OPTIONS,
    build,
    required_if=[("state", "present", LISTS), ("state", "present", ("vcn", "existing"), True)],
    mutually_exclusive=[("vcn", "existing")],
)
