"""A security group, and its rules as a resource of their own, since two groups may each name the other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from ... import ownership
from ...reconcile.differences import Difference, differences
from ...reconcile.lessening import is_beyond, shut_out
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact, Kind
from ..blockers import delete_once_free
from ..cloud import Cloud, filters
from ..ec2 import Ec2Resource, is_everybody, tagged
from ..errors import AwsError
from ..quotas import GROUP_RULES, limit_of, way_out
from ..tags import Tags
from .vpc import Vpc

ALL = "-1"
DIRECTIONS = ("ingress", "egress")
# Rules in each direction, unless the account's quota was raised.
USUAL_LIMIT = 60
# The lists of a permission's peers, each with the field that names one. Managed rules have only the first two.
MANAGED_PEERS = {"IpRanges": "CidrIp", "UserIdGroupPairs": "GroupId"}
ALL_PEERS = MANAGED_PEERS | {"Ipv6Ranges": "CidrIpv6", "PrefixListIds": "PrefixListId"}


class SecurityGroup(Ec2Resource):
    label = "security group"
    listing = ("describe_security_groups", "SecurityGroups")
    id_field = "GroupId"
    name_field = "GroupName"
    name_filter = "group-name"
    uses = (Vpc,)
    fixed = ("vpc",)
    create_only = ("description",)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"vpc": actual.data["VpcId"]}

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        reply = self.call_once(
            "create_security_group",
            GroupName=desired.name,
            Description=desired.fields["description"],
            VpcId=desired.fields["vpc"],
            TagSpecifications=tagged(security_group=tags),
        )
        return reply | {"GroupName": desired.name}

    def send_delete(self, actual: Actual) -> None:
        delete_once_free(
            self.cloud, {"group-id": actual.id}, lambda: self.call("delete_security_group", GroupId=actual.id)
        )


@dataclass(frozen=True)
class Rule:
    protocol: str
    ports: tuple[int, ...]
    # A CIDR or a group's id.
    peer: str
    direction: str = "ingress"

    def __str__(self) -> str:
        return f"{self.traffic} {'from' if self.direction == 'ingress' else 'to'} {self.peer}"

    @property
    def traffic(self) -> str:
        return "all" if self.protocol == ALL else f"{self.protocol} {'-'.join(map(str, dict.fromkeys(self.ports)))}"

    def permission(self, description: str) -> Fields:
        field, peer = ("IpRanges", "CidrIp") if "/" in self.peer else ("UserIdGroupPairs", "GroupId")
        ports = dict(zip(("FromPort", "ToPort"), self.ports, strict=False))
        return {"IpProtocol": self.protocol, **ports, field: [{peer: self.peer, "Description": description}]}


def rules_of(group: Fields, peers: Mapping[str, str] = MANAGED_PEERS) -> dict[Rule, str]:
    """Each rule of a group, with its description."""
    rules = {}
    for direction, field in (("ingress", "IpPermissions"), ("egress", "IpPermissionsEgress")):
        for permission in group.get(field, []):
            protocol = permission["IpProtocol"]
            ports = (
                ()
                if protocol == ALL or "FromPort" not in permission
                else (permission["FromPort"], permission["ToPort"])
            )
            for listed, name in peers.items():
                for peer in permission.get(listed, []):
                    rules[Rule(protocol, ports, peer[name], direction)] = peer.get("Description", "")
    return rules


def added_rules(group: Fields, known: Collection[Rule]) -> list[str]:
    """Beside the known ones, and those that AWS gives each new group."""
    defaults = [Rule(ALL, (), everywhere, "egress") for everywhere in ("0.0.0.0/0", "::/0")]
    return [
        f"{rule} ({' '.join(description.split())})" if description else str(rule)
        for rule, description in rules_of(group, ALL_PEERS).items()
        if rule not in (*known, *defaults)
    ]


def revoke(cloud: Cloud, group_id: str, goes: Callable[[Rule], bool]) -> None:
    ids: dict[str, list[str]] = defaultdict(list)
    for one in cloud.items(
        "ec2", "describe_security_group_rules", "SecurityGroupRules", Filters=filters({"group-id": group_id})
    ):
        ports = () if one["IpProtocol"] == ALL else (one["FromPort"], one["ToPort"])
        peer = one.get("CidrIpv4") or one.get("ReferencedGroupInfo", {}).get("GroupId", "")
        if goes(rule := Rule(one["IpProtocol"], ports, peer, "egress" if one["IsEgress"] else "ingress")):
            ids[rule.direction].append(one["SecurityGroupRuleId"])
    for direction, going in ids.items():
        cloud.call("ec2", f"revoke_security_group_{direction}", GroupId=group_id, SecurityGroupRuleIds=going)


class Rules(Kind):
    """A rule is managed if its description ends in the owner's name."""

    label = "rules of"
    parent = SecurityGroup
    fast = True

    def __init__(self, groups: SecurityGroup) -> None:
        self._groups = groups
        self._cloud = groups.cloud
        self._mark = ownership.rule_description(groups.cloud.scope)

    def find(self, parent: Actual | None) -> list[Actual]:
        assert parent
        key = parent.key and parent.key.replace("/security_group/", "/rules/")
        return [replace(parent, kind=self, key=key, parent=parent)]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        managed, live, expected = self._managed(actual), rules_of(actual.data), self._described(desired)
        unmarked = [rule for rule in expected if rule in live and rule not in managed]
        marking = f"new ones that end in the owner, for the existing rules {', '.join(map(str, unmarked))}"
        found = differences({"rules": managed + unmarked}, {"rules": list(expected)})
        found += [Difference(("rule_descriptions",), "as they are", marking)] if unmarked else []
        return found + [
            Difference(("descriptions", str(rule)), self._bare(live[rule]), self._bare(expected[rule]))
            for rule in managed
            if live[rule] != expected.get(rule, live[rule])
        ]

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        return added_rules(actual.data, [*self._managed(actual), *_desired(desired)])

    def consequences(self, change: Change) -> list[Consequence]:
        live = rules_of(change.actual.data) if change.actual else {}
        found = shut_out(change)
        for rule in _desired(change.desired) if change.desired else ():
            if rule.direction != "ingress" or rule in live:
                continue
            admitted = [one.peer for one in live if replace(one, peer=rule.peer) == rule]
            if is_everybody(rule.peer):
                found.append(Consequence(Impact.EXPOSURE, f"lets in {rule}"))
            elif change.actual and is_beyond(rule.peer, admitted):
                found.append(Consequence(Impact.PROTECTION, f"lets in {rule}"))
        return found

    def validate(self, change: Change) -> list[str]:
        if not change.desired:
            return []
        if change.action == "create":
            change.details["rules"] = list(dict.fromkeys(str(_rule(one)) for one in change.desired.fields["rules"]))
        live = rules_of(change.actual.data, ALL_PEERS) if change.actual else {}
        problems = [problem for direction in DIRECTIONS for problem in self._too_many(change, live, direction)]
        return problems + self._missing_groups(change.desired, live)

    def _too_many(self, change: Change, live: Collection[Rule], direction: str) -> list[str]:
        assert change.desired
        # A list, since the peers that are not known yet look alike.
        listed = [one for one in change.desired.fields["rules"] if one["direction"] == direction]
        ours = {*map(_rule, listed), *(self._managed(change.actual) if change.actual else ())}
        theirs = _count((rule for rule in live if rule not in ours), direction)
        new, total = sum(_rule(one) not in live for one in listed), len(listed) + theirs
        peak = _count(live, direction) + new
        if not new or peak <= USUAL_LIMIT:
            return []
        limit = self._limit()
        if limit is not None and total > limit:
            origins = Counter(one["origin"] or "its other rules" for one in listed) + Counter({"others": theirs})
            shares = ", ".join(f"{count} from {origin}" for origin, count in origins.most_common())
            return [
                f"it would have {total} {direction} rules ({shares}), and a group may have {limit}. List fewer, or"
                f" wider blocks. Or: {way_out(self._cloud, GROUP_RULES)}"
            ]
        if limit is None and total > USUAL_LIMIT:
            change.add_notes(f"needs room for {total} {direction} rules. The quota {GROUP_RULES.code} was not checked")
        elif peak > (limit or USUAL_LIMIT):
            change.add_notes(f"has no room for {peak} rules at once, so some come only after the old ones have gone")
        return []

    def _limit(self) -> int | None:
        def read() -> int | None:
            try:
                return limit_of(self._cloud, GROUP_RULES)
            except AwsError:
                return None

        return self._cloud.remember(GROUP_RULES, read)

    def _missing_groups(self, desired: Desired, live: Collection[Rule]) -> list[str]:
        new = {rule.peer for rule in _desired(desired) if rule.peer.startswith("sg-") and rule not in live}
        new -= {one.id for one in self._groups.managed()}
        found = {one["GroupId"] for one in self._groups.matching({"group-id": sorted(new)})} if new else new
        return [f"a rule names {id_}, and {self._cloud.region} has no such group" for id_ in sorted(new - found)]

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        return self.find(parent)[0]

    def wait_until_ready(self, actual: Actual) -> Actual:
        assert actual.parent
        return self.find(self._groups.wait_until_ready(actual.parent))[0]

    def update(self, actual: Actual, desired: Desired) -> Actual:
        def attempt() -> None:
            fresh, expected = self.wait_until_ready(actual), self._described(desired)
            live = rules_of(fresh.data, ALL_PEERS)
            outdated = [rule for rule in self._managed(fresh) if rule not in expected]
            new = [rule for rule in expected if rule not in live]
            late = [rule for direction in DIRECTIONS for rule in self._without_room(live, new, outdated, direction)]
            self._authorize(actual, {rule: expected[rule] for rule in new if rule not in late})
            reworded = {rule: text for rule, text in expected.items() if live.get(rule, text) != text}
            self._send("update_security_group_rule_descriptions_{}", actual, reworded)
            if outdated:
                revoke(self._cloud, actual.id, outdated.__contains__)
            self._authorize(actual, {rule: expected[rule] for rule in late})

        self._cloud.patiently(f"AWS to accept the rules of {actual.name}", attempt)
        return actual

    def _without_room(self, live: Collection[Rule], new: list[Rule], old: list[Rule], direction: str) -> list[Rule]:
        """The new rules that must wait for the old ones to go. None waits unless all will surely fit then."""
        had, coming = _count(live, direction), [rule for rule in new if rule.direction == direction]
        if not coming or not old or had + len(coming) <= USUAL_LIMIT:
            return []
        limit = self._limit() or max(USUAL_LIMIT, had)
        return coming[max(limit - had, 0) :] if had + len(coming) - _count(old, direction) <= limit else []

    def delete(self, actual: Actual) -> None:
        """The group goes next. Only the rules that would keep another group from going need a call."""
        attempt = partial(revoke, self._cloud, actual.id, lambda rule: rule.peer.startswith("sg-"))
        self._cloud.patiently(f"AWS to revoke the rules of {actual.name}", attempt)

    def disown(self, actual: Actual) -> None:
        def attempt() -> None:
            fresh = self.wait_until_ready(actual)
            texts = rules_of(fresh.data)
            bare = {rule: self._bare(texts[rule]) for rule in self._managed(fresh)}
            self._send("update_security_group_rule_descriptions_{}", actual, bare)

        self._cloud.patiently(f"AWS to accept the rules of {actual.name}", attempt)

    def _managed(self, actual: Actual) -> list[Rule]:
        return [rule for rule, text in rules_of(actual.data).items() if text.endswith(self._mark)]

    def _described(self, desired: Desired) -> dict[Rule, str]:
        return {rule: f"{text} {self._mark}".strip() for rule, text in _desired(desired).items()}

    def _bare(self, description: str) -> str:
        return description.removesuffix(self._mark).strip()

    def _authorize(self, actual: Actual, rules: Mapping[Rule, str]) -> None:
        """For tag policies. The tags are not kept up, since only a listing of its own shows them."""
        tags = tagged(security_group_rule=self._cloud.params["tags"]) or None
        self._send("authorize_security_group_{}", actual, rules, TagSpecifications=tags)

    def _send(self, operation: str, actual: Actual, rules: Mapping[Rule, str], **more: object) -> None:
        for direction in DIRECTIONS:
            if listed := [rule.permission(text) for rule, text in rules.items() if rule.direction == direction]:
                self._cloud.call("ec2", operation.format(direction), GroupId=actual.id, IpPermissions=listed, **more)


def _count(rules: Iterable[Rule], direction: str) -> int:
    """IPv6 has a count of its own. A prefix list counts for at least one."""
    return sum(rule.direction == direction and ":" not in rule.peer for rule in rules)


def _rule(given: Fields) -> Rule:
    return Rule(given["protocol"], tuple(given["ports"]), given["peer"], given["direction"])


def _desired(desired: Desired) -> dict[Rule, str]:
    return {_rule(given): given["description"] for given in desired.fields["rules"]}
