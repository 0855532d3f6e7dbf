"""What a change takes away though no data is lost: something that served, or a safeguard."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from ipaddress import collapse_addresses, ip_network

from .differences import Difference
from .model import Change, Consequence, Impact


def lessenings(change: Change) -> Iterator[Consequence]:
    """Those that follow from what its kind declares."""
    kind = change.kind
    if change.action == "delete" and not change.replacement and change.actual and change.actual.usable:
        for impact, text in ((Impact.OUTAGE, kind.service_lost), (Impact.PROTECTION, kind.protection_lost)):
            yield from [Consequence(impact, text)] if text else []
    if change.action == "update":
        for one in change.differences:
            if one.field in kind.safeguards and (text := _weakened(one)):
                yield Consequence(Impact.PROTECTION, text)


def _weakened(one: Difference) -> str:
    if isinstance(one.old, list):
        return f"takes {', '.join(one.old)} out of its {one.field}" if one.old else ""
    if one.old and not one.new:
        return f"switches off its {one.field}"
    return ""


def shut_out(change: Change) -> list[Consequence]:
    """For a kind with the field `rules`. A rule that makes way for another of the same `traffic` was only moved."""
    return [
        Consequence(Impact.OUTAGE, f"no longer lets in {rule}")
        for one in change.differences
        if change.action == "update" and one.field == "rules"
        for rule in one.old
        if rule.direction == "ingress" and rule.traffic not in (other.traffic for other in one.new)
    ]


def is_beyond(cidr: str, admitted: Iterable[str]) -> bool:
    """Whether it has an address that none of the others has. What is no CIDR, such as a group's id, has none."""
    others = []
    for one in admitted:
        with suppress(ValueError):
            others.append(ip_network(one, strict=False))
    try:
        new = ip_network(cidr, strict=False)
    except ValueError:
        return False
    alike = [one for one in others if one.version == new.version]
    return set(collapse_addresses([*alike, new])) != set(collapse_addresses(alike))  # type: ignore[type-var]
