"""Security lists and network security groups. A rule is managed by its description, and all others stay."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from ... import ownership
from ...reconcile.differences import Difference
from ...reconcile.lessening import is_beyond, shut_out
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact
from ...reconcile.values import UNKNOWN
from ..cloud import Cloud
from ..exposure import Exposure, ports_text
from ..rules import Rule, Sorted, in_full, unmarked
from ..terms import NAT_GATEWAY
from .vcn import InVcn

RULES_PER_CALL = 25
MAX_RULES_EACH_WAY = 200
# Oracle raises this one on request, so more are not refused.
USUAL_RULES_IN_A_GROUP = 120


class WithRules(InVcn):
    shown = ("rules", "natAddress")

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.exposures: dict[str, Exposure] = {}

    @abstractmethod
    def live_rules(self, data: Fields) -> list[tuple[str, Fields]]:
        """Each rule with its direction."""

    @property
    def mark(self) -> str:
        return ownership.rule_description(self.cloud.scope)

    def sort(self, data: Fields, desired: Collection[Rule]) -> Sorted:
        return Sorted.of(self.live_rules(data), desired, self.mark)

    def sort_for(self, actual: Actual, desired: Desired) -> Sorted:
        return self.sort(actual.data, desired.fields["rules"])

    def own_entries(self, desired: Desired) -> set[str]:
        return self.exposures[desired.key].own_marks(desired.fields["rules"])

    def view(self, actual: Actual, desired: Desired) -> Fields:
        rules = self.sort_for(actual, desired)
        return {"rules": [rule for rule, _ in rules.marked + rules.bare]}

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        desired = _addressed(desired)
        bare = [rule for rule, _ in self.sort(actual.data, desired.fields["rules"]).bare]
        return super().compare(actual, desired) + (
            [Difference(("rules", "marked"), [], bare, minor=True)] if bare else []
        )

    def validate(self, change: Change) -> list[str]:
        found = super().validate(change)
        if change.actual and change.desired:
            entries = ownership.entry_marks(change.actual.data.get("freeformTags") or {})
            found += self.exposures[change.key].unwritten_widenings(self._all_rules(change.actual), entries)
        return found

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        foreign = [rule for rule, _ in self.sort_for(actual, desired).foreign] if actual else []
        return self.exposures[desired.key].kept_open(foreign, desired.fields["rules"])

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        return [in_full(rule, data) for rule, data in self.sort_for(actual, _addressed(desired)).foreign]

    def consequences(self, change: Change) -> list[Consequence]:
        if not change.desired:
            return []
        live = self._all_rules(change.actual) if change.actual else []
        exposure = self.exposures[change.key]
        new = [rule for rule in change.desired.fields["rules"] if rule not in live]
        opened = list(filter(exposure.exposes, new))
        found = [Consequence(Impact.EXPOSURE, f"opens {ports_text(opened)} to the world")] if opened else []
        found += shut_out(change)
        return found + [
            Consequence(Impact.PROTECTION, f"lets in {rule}")
            for rule in new
            if change.actual and rule.direction == "ingress" and rule not in opened
            if is_beyond(rule.cidr, [one.cidr for one in live if replace(one, cidr=rule.cidr) == rule])
        ]

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        return super().create(_addressed(desired), parent)

    def update(self, actual: Actual, desired: Desired) -> Actual:
        return super().update(actual, _addressed(desired))

    def _all_rules(self, actual: Actual) -> list[Rule]:
        return [Rule.from_api(*rule) for rule in self.live_rules(actual.data)]


class SecurityList(WithRules):
    label = "security list"
    noun = "security_list"
    editable = ("displayName", "rules")

    def live_rules(self, data: Fields) -> list[tuple[str, Fields]]:
        return [(way, rule) for way in ("ingress", "egress") for rule in data[f"{way}SecurityRules"]]

    def sort_for(self, actual: Actual, desired: Desired) -> Sorted:
        return self.sort(actual.data, [*desired.fields["rules"], *self._inherited(actual, desired)])

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        inherited = self._inherited(actual, desired) if actual else []
        closed = [f"its rule {rule} becomes managed, and is removed, since it is not listed" for rule in inherited]
        return closed + super().notices(desired, actual)

    def merged(self, actual: Actual, desired: Desired, names: list[str]) -> Fields:
        merged = super().merged(actual, desired, names)
        return merged | ({"foreign": self.sort_for(actual, desired).foreign} if "rules" in names else {})

    def validate(self, change: Change) -> list[str]:
        found = super().validate(change)
        if not change.desired:
            return found
        desired = _addressed(change.desired)
        rules = self.merged(change.actual, desired, ["rules"]) if change.actual else {"rules": desired.fields["rules"]}
        lists = self.body(rules, change.actual)
        return found + [
            f"it would have {len(rules)} {name}, and OCI allows {MAX_RULES_EACH_WAY}"
            for name, rules in lists.items()
            if len(rules) > MAX_RULES_EACH_WAY
        ]

    def body(self, fields: Fields, actual: Actual | None) -> Fields:
        if "rules" in fields:
            rules = [(rule, rule.to_api(self.mark)) for rule in fields.pop("rules")] + fields.pop("foreign", [])
            for way in ("ingress", "egress"):
                fields[f"{way}SecurityRules"] = [data for rule, data in rules if rule.direction == way]
        return fields

    def without_marks(self, actual: Actual) -> Fields:
        lists = ("ingressSecurityRules", "egressSecurityRules")
        return {name: [unmarked(rule, self.mark) for rule in actual.data[name]] for name in lists}

    def _inherited(self, actual: Actual, desired: Desired) -> list[Rule]:
        """Unlisted rules that come with a list which is taken over. The call that marks it removes them."""
        foreign = [] if actual.owner else self.sort(actual.data, desired.fields["rules"]).foreign
        return [
            rule
            for rule, data in foreign
            if self.exposures[desired.key].is_narrowed(rule) and not data.get("description")
        ]


class SecurityGroup(WithRules):
    label = "network security group"
    noun = "network_security_group"
    freed_within = 600

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        self._marks_seen: set[str] = set()

    def details(self, actual: Actual) -> Fields:
        self._marks_seen.update(ownership.entry_marks(actual.data.get("freeformTags") or {}))
        return {"rules": self.cloud.pages("network", "list_network_security_group_security_rules", actual.id)}

    def live_rules(self, data: Fields) -> list[tuple[str, Fields]]:
        return [(rule["direction"].lower(), rule) for rule in data["rules"]]

    def body(self, fields: Fields, actual: Actual | None) -> Fields:
        fields.pop("rules", None)
        return fields

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        duplicates = [rule for rule, _ in _duplicates(self.sort(actual.data, ()), _addressed(desired).fields["rules"])]
        return super().compare(actual, desired) + (
            [Difference(("rules", "twice"), duplicates, [])] if duplicates else []
        )

    def validate(self, change: Change) -> list[str]:
        found = super().validate(change)
        if change.action == "create":
            found += self.exposures[change.key].reopenings(self._marks_seen)
        if change.actual and change.desired and change.takes_over:
            # Its tags are written before its rules, so after a killed run this one would pass for somebody else's.
            found += [
                f"it allows {rule}, which is not listed. Take it over as it is, and narrow it after"
                for rule, data in self.sort_for(change.actual, change.desired).foreign
                if self.exposures[change.key].is_narrowed(rule) and not data.get("description")
            ]
        return found

    def update_entries(self, actual: Actual, desired: Desired, changed: set[str]) -> None:
        # These calls take no retry token, so each attempt lists the rules again.
        self.cloud.retrying(partial(self._write_rules, actual, desired.fields["rules"]))

    def disown(self, actual: Actual) -> None:
        def attempt() -> None:
            marked = self.sort(self.details(actual), ()).marked
            read_only = ("isValid", "timeCreated")
            rules = [
                ownership.select(unmarked(data, self.mark), lambda name: name not in read_only) for _, data in marked
            ]
            self._send("update", actual, "securityRules", rules)

        self.cloud.retrying(attempt)
        super().disown(actual)

    def _write_rules(self, group: Actual, desired: list[Rule]) -> None:
        def body(rule: Rule) -> Fields:
            return rule.to_api(self.mark) | {"direction": rule.direction.upper()}

        live = self.sort(self.details(group), desired)
        present = {rule for rule, _ in live.marked + live.bare}
        new = [body(rule) for rule in desired if rule not in present]
        old = [data["id"] for rule, data in live.marked if rule not in desired]
        # New rules first, as far as they fit, so that traffic which both allow is not cut.
        room = max(USUAL_RULES_IN_A_GROUP - len(live.marked + live.bare + live.foreign), 0)
        self._send("add", group, "securityRules", new[:room])
        self._send("update", group, "securityRules", [body(rule) | {"id": data["id"]} for rule, data in live.bare])
        self._send("remove", group, "securityRuleIds", old)
        self._send("add", group, "securityRules", new[room:])
        # Another run may have added the same ones meanwhile.
        duplicates = _duplicates(self.sort(self.details(group), ()) if new else live, desired)
        self._send("remove", group, "securityRuleIds", [data["id"] for _, data in duplicates])

    def _send(self, verb: str, group: Actual, field: str, items: list[Fields] | list[str]) -> None:
        for start in range(0, len(items), RULES_PER_CALL):
            batch = {field: items[start : start + RULES_PER_CALL]}
            self.cloud.once("network", f"{verb}_network_security_group_security_rules", group.id, batch)


def _addressed(desired: Desired) -> Desired:
    """With the NAT gateway's address in the rules that admit it."""
    fields = dict(desired.fields)
    if address := fields.pop("natAddress", None):
        cidr = address if address == UNKNOWN else f"{address}/32"
        rules = (replace(rule, cidr=cidr) if rule.cidr == NAT_GATEWAY else rule for rule in fields["rules"])
        fields["rules"] = list(dict.fromkeys(rules))
    return replace(desired, fields=fields)


def _duplicates(live: Sorted, desired: Collection[Rule]) -> list[tuple[Rule, Fields]]:
    """All but one of each managed rule. Every run keeps the same one."""
    managed = sorted((one for one in live.marked if one[0] in desired), key=lambda one: one[1]["id"])
    kept = {rule: data["id"] for rule, data in managed}
    return [(rule, data) for rule, data in managed if data["id"] != kept[rule]]
