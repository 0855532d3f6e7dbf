"""The oci_dns module."""

from __future__ import annotations

from ...errors import GroundworkError
from ...operation import list_of, option
from ...reconcile.model import Found, Want
from ...reconcile.run import Part
from ..cloud import Cloud
from ..errors import Refused
from ..kinds.record import Record
from ..kinds.resolver import Resolver, ViewAttachment
from ..kinds.zone import Zone
from ..part import oci_operation, wants_nothing

OPTIONS = {
    "zone": option("str", "The domain that the records' names are relative to, and the name of the zone to make."),
    "zone_id": option(
        "str",
        "An existing zone, of O(zone) or a domain above it, in place of one of ours. Only our records in it are"
        " changed. Give it with O(state=absent) too.",
    ),
    "private": option("bool", "Make the zone private to O(vcn_id).", default=False),
    "vcn_id": option("str", "The VCN that must resolve a private zone. An existing zone's view is attached to it."),
    "records": list_of(
        "The zone's A records that are ours.",
        {
            "name": option("str", "Its name, relative to O(zone).", required=True),
            "addresses": option("list", "All of its IPv4 addresses.", elements="str", required=True),
            "ttl": option("int", "Seconds for which it may be cached.", default=3600),
        },
    ),
}


def build(cloud: Cloud) -> Part:
    params = cloud.params
    resolver = Resolver(cloud, params["vcn_id"])
    makes_private_zone = params["private"] and not params["zone_id"]
    zone, record = Zone(cloud, resolver if makes_private_zone else None), Record(cloud)
    part = Part([zone, record], brought=_existing(zone) if params["zone_id"] else [])
    if wants_nothing(cloud):
        return part

    name = params["zone"].lower().rstrip(".")
    if part.brought:
        _use_existing(part, name, resolver)
    else:
        scope = {"scope": "PRIVATE", "vcnId": params["vcn_id"]} if params["private"] else {"scope": "GLOBAL"}
        part.wants.append(zone.want("zone", name, scope))
    for one in params["records"]:
        domain = f"{one['name'].lower()}.{name}"
        fields = {"domain": domain, "addresses": one["addresses"], "ttl": one["ttl"]}
        part.wants.append(Want(record, f"record/{one['name'].lower()}", domain, fields, parent="zone"))
    return part


def _existing(zone: Zone) -> list[Found]:
    zone_id = zone.cloud.params["zone_id"]
    try:
        return [zone.as_found(zone.cloud.call("dns", "get_zone", zone_id).data, None)]
    except Refused as error:
        raise GroundworkError(f"Can't read the existing DNS zone {zone_id}. {error}") from None


def _use_existing(part: Part, name: str, resolver: Resolver) -> None:
    zone = part.brought[0]
    part.wants.append(Want(zone.kind, "zone", zone.name, existing_id=zone.id))
    if not f".{name}".endswith(f".{zone.name.lower()}"):
        part.refusals.append(f"the existing DNS zone {zone.id} is {zone.name}, which can't hold records of {name}")
    if zone.data.get("viewId") and resolver.vcn_id:
        attachment = ViewAttachment(resolver, zone.data["viewId"])
        part.kinds = [*part.kinds, attachment]
        part.wants.append(attachment.want())


OPERATION = oci_operation(
    "Manage an OCI DNS zone and A records",
    (
        "A TXT record beside each A record says whose it is, so several owners can share a zone.",
        "Its keys are C(zone), C(record/NAME) and C(view).",
    ),
    OPTIONS,
    build,
    required_if=[("state", "present", ("zone", "records")), ("private", True, ("vcn_id",))],
)
