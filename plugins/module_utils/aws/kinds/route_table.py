"""A route table, with its managed routes and the subnets that use it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ... import ownership
from ...reconcile.model import Actual, Change, Consequence, Desired, EarlyStart, Fields, Impact
from ...reconcile.parallel import side_by_side
from ..cloud import Cloud
from ..ec2 import Ec2Resource, tagged
from ..resource import coming, going
from ..tags import Tags
from .gateways import InternetGateway, NatGateway
from .subnet import Subnet
from .vpc import Vpc

_DESTINATIONS = ("DestinationCidrBlock", "DestinationIpv6CidrBlock", "DestinationPrefixListId")
_TARGETS = (
    "NatGatewayId",
    "GatewayId",
    "TransitGatewayId",
    "NetworkInterfaceId",
    "VpcPeeringConnectionId",
    "CoreNetworkArn",
)


class RouteTable(Ec2Resource):
    """Its `subnets` are made by the same part, and its `given_subnets` by others.

    A subnet that moves between two tables changes its association in one call, once the new table has all routes.
    """

    label = "route table"
    listing = ("describe_route_tables", "RouteTables")
    id_field = "RouteTableId"
    uses = (Vpc, Subnet, InternetGateway, NatGateway)
    # A file system that names it need not wait for the NAT gateway.
    early_start = EarlyStart.AT_ONCE
    fixed = ("vpc",)
    shared = ("routes", "given_subnets")
    create_only = ("split_from",)

    def __init__(self, cloud: Cloud, subnets: Subnet) -> None:
        super().__init__(cloud)
        self._subnets = subnets
        # The key or id of each subnet that any table is to have.
        self.placed: set[str] = set()
        # By the id of each managed endpoint, the keys or ids of the tables that it is to be on.
        self.endpoints: Callable[[], dict[str, list[str]]] = dict

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # An endpoint's route has a prefix list for its destination, and so is never managed.
        routes = [route for route in actual.data["Routes"] if "DestinationCidrBlock" in route]
        # One that goes to another table is that table's to take. One that is to be deleted keeps its routes till then.
        unplaced = self._subnets.desired_names.keys() - self.placed
        own = [one.id for one in self._subnets.managed() if self.cloud.scope.key_of(one) in unplaced]
        using, fields = _associations(actual.data), desired.fields
        return {
            "vpc": actual.data["VpcId"],
            "routes": {route["DestinationCidrBlock"]: _target(route) for route in routes},
            "subnets": [subnet for subnet in using if subnet in fields["subnets"] or subnet in own],
            "given_subnets": [one for one in using if one in fields["given_subnets"] or one not in self.placed],
        }

    def validate(self, change: Change) -> list[str]:
        key, routes = self.cloud.scope.full_key(change.key), self._routes_to_follow(change)
        if copied := [_named(route) for route in routes if _is_copied(route)]:
            change.add_notes(f"gets a copy of the routes {', '.join(copied)}")
        stranded = self._stranded(routes) if key not in self.cloud.params["allow_delete"] else ""
        refusal = f"its subnets would {stranded}. To allow that, list {key} in groundwork_allow_delete"
        return super().validate(change) + ([refusal] if stranded else [])

    def consequences(self, change: Change) -> list[Consequence]:
        if not (change.desired and (sources := self._sources(change))):
            return []
        ways_out = {_target(route) for table in sources for route in table["Routes"] if route.get("NatGatewayId")}
        texts = []
        if ways_out - set(change.desired.fields["routes"].values()):
            texts.append("takes subnets off their NAT gateway: open connections end, and new ones have another address")
        if stranded := self._stranded(self._routes_to_follow(change)):
            texts.append(f"makes its subnets {stranded}")
        return [Consequence(Impact.RESTART, text) for text in texts]

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        specifications = tagged(route_table=tags)
        return self.call("create_route_table", VpcId=desired.fields["vpc"], TagSpecifications=specifications)[
            "RouteTable"
        ]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        routes: Any = changed.get("routes", desired["routes"])
        for cidr in going(desired["routes"], routes):
            self.call("delete_route", RouteTableId=actual.id, DestinationCidrBlock=cidr)
        for cidr in coming(desired["routes"], routes):
            target = desired["routes"][cidr]
            self.call(
                "replace_route" if cidr in routes else "create_route",
                RouteTableId=actual.id,
                DestinationCidrBlock=cidr,
                **{"NatGatewayId" if target.startswith("nat-") else "GatewayId": target},
            )
        wanted, live = _subnets(desired), _subnets(desired | changed)
        if subnets := coming(wanted, live):
            self._take(actual, desired, subnets)
        for subnet in going(wanted, live):
            self.call("disassociate_route_table", AssociationId=_associations(actual.data)[subnet])

    def goes_before(self, actual: Actual, other: Actual) -> bool:
        """In a destroy the NAT gateway goes early, while a file system may still need the table."""
        return not (isinstance(other.kind, NatGateway) and self.cloud.params["state"] == "absent")

    def send_delete(self, actual: Actual) -> None:
        disassociate = partial(self.call, "disassociate_route_table")
        side_by_side(partial(disassociate, AssociationId=one) for one in _associations(actual.data).values())
        self.call("delete_route_table", RouteTableId=actual.id)

    def _take(self, actual: Actual, desired: Fields, subnets: list[str]) -> None:
        elsewhere = self.matching({"association.subnet-id": subnets})
        for route in self._lacking(actual.data, desired, elsewhere):
            if _is_copied(route):
                given = ownership.select(route, (_DESTINATIONS + _TARGETS).__contains__)
                self.call("create_route", RouteTableId=actual.id, **given)
            elif self.cloud.scope.key_of(actual) in self.endpoints().get(_target(route), []):
                # The endpoint's own update comes after this one, which would be too late.
                self.call("modify_vpc_endpoint", VpcEndpointId=_target(route), AddRouteTableIds=[actual.id])
        associations = {subnet: one for table in elsewhere for subnet, one in _associations(table).items()}
        for subnet in subnets:
            if subnet in associations:
                self.call("replace_route_table_association", AssociationId=associations[subnet], RouteTableId=actual.id)
            else:
                self.call("associate_route_table", RouteTableId=actual.id, SubnetId=subnet)

    def _sources(self, change: Change) -> list[Fields]:
        """The managed tables that it takes subnets from."""
        subnets = set(_subnets(change.desired.fields)) if change.desired else set()
        others = (one.data for one in self.managed() if not change.actual or one.id != change.actual.id)
        return [table for table in others if subnets & _associations(table).keys()]

    def _routes_to_follow(self, change: Change) -> list[Fields]:
        table = change.actual.data if change.actual else {"Routes": []}
        return self._lacking(table, change.desired.fields, self._sources(change)) if change.desired else []

    def _lacking(self, table: Fields, desired: Fields, sources: list[Fields]) -> list[Fields]:
        """The routes that others put into the table that it is split from, or into those that are merged into it."""
        had, found = {*map(_destination, table["Routes"]), *desired["routes"]}, dict[str, Fields]()
        for source in sources:
            key = self.cloud.scope.key_of(self.as_actual(source, None))
            if key and (key == desired.get("split_from") or key not in self.desired_names):
                routes = {_destination(one): one for one in source["Routes"] if one.get("State") != "blackhole"}
                known = had | ownership.managed_entries("routes", routes, (), self.tags_of(source)).keys()
                found |= {to: one for to, one in routes.items() if to not in known and _target(one) != "local"}
        return list(found.values())

    def _stranded(self, routes: list[Fields]) -> str:
        lost = [_named(one) for one in routes if not _is_copied(one) and _target(one) not in self.endpoints()]
        return f"lose the routes {', '.join(lost)}, until whoever keeps those adds them to this table" if lost else ""


def _subnets(fields: Fields) -> list[str]:
    return fields["subnets"] + fields["given_subnets"]


def _associations(table: Fields) -> dict[str, str]:
    return {one["SubnetId"]: one["RouteTableAssociationId"] for one in table["Associations"] if one.get("SubnetId")}


def _destination(route: Fields) -> str:
    return next(route[name] for name in _DESTINATIONS if route.get(name))


def _target(route: Fields) -> str:
    return next((route[name] for name in _TARGETS if route.get(name)), "another target")


def _named(route: Fields) -> str:
    return f"to {_destination(route)} by {_target(route)}"


def _is_copied(route: Fields) -> bool:
    """Not one that its keeper moves, as FSx does in a failover, since a copy would go stale."""
    is_steady = _target(route).startswith(("tgw-", "pcx-", "vgw-", "nat-", "arn:"))
    return is_steady and route.get("Origin") != "EnableVgwRoutePropagation"
