"""A regional WAF web ACL with AWS's managed rule groups."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from typing import Any, ClassVar

from ...reconcile.model import Actual, Change, Desired, Fields
from ...waiting import NotYet
from ..errors import AwsError
from ..indexed import Indexed
from ..tags import Tags, as_list

SCOPE = "REGIONAL"
PREFIX = "AWS-"
ENFORCED = "enforced"
_WATCHED = {"SampledRequestsEnabled": True, "CloudWatchMetricsEnabled": True}
_ARN = re.compile(r"arn:[^:]+:wafv2:[^:]+:\d+:regional/webacl/([^/]+)/([^/]+)")


class WebAcl(Indexed):
    label = "web ACL"
    protection_lost = "its rules no longer filter any request"
    service = "wafv2"
    id_field = "ARN"
    name_field = "Name"
    arn_prefix = "regional/webacl/"
    replaced_by = ("name",)
    shared = ("rules",)
    shown = ("order",)
    output_fields: ClassVar[dict[str, str]] = {"arn": "ARN"}

    def declare_with(self, key: str, name: str, groups: list[str]) -> Desired:
        rules = dict.fromkeys((PREFIX + group for group in groups), ENFORCED)
        fields = {"name": name, "description": f"{name} managed rules.", "default_action": "Allow", "watched": True}
        return self.declare(key, name, fields | {"rules": rules, "order": ", ".join(rules)})

    def named_ids(self) -> list[str]:
        listed = self._pages("list_web_acls", "WebACLs") if self.desired_names else []
        return [one["ARN"] for one in listed if one["Name"] in self.desired_names.values()]

    def all_ids(self) -> list[str]:
        return [one["ARN"] for one in self._pages("list_web_acls", "WebACLs")]

    def fetch(self, actual: Actual) -> Fields | None:
        parts = _ARN.fullmatch(actual.id)
        reply = self.get("get_web_acl", Name=parts[1], Id=parts[2], Scope=SCOPE) if parts else {}
        if not reply or reply["WebACL"]["ARN"] != actual.id:
            return None
        return reply["WebACL"] | {"LockToken": reply["LockToken"], "Tags": self._tags_of_arn(actual.id)}

    def _tags_of_arn(self, arn: str) -> list[Any]:
        ask = partial(self.get, "list_tags_for_resource", ResourceARN=arn)
        read = partial(_all, ask, lambda page: page.get("TagInfoForResource", {}).get("TagList"))
        try:
            return read()
        except AwsError as error:
            # WAF says to retry these, and the SDK does not.
            if not error.code.startswith("WAFTagOperation"):
                raise
        return self.cloud.patiently(f"WAF to list the tags of {arn}", read)

    def takes_the_name(self, actual: Actual, desired: Desired) -> bool:
        return actual.name == desired.name

    def view(self, actual: Actual, desired: Desired) -> Fields:
        rules = _by_name(actual)
        return {
            "name": actual.name,
            "description": actual.data.get("Description"),
            "default_action": next(iter(actual.data["DefaultAction"])),
            "watched": _is_watched(actual.data),
            "rules": {name: ENFORCED if _is_enforced(rule) else "edited" for name, rule in rules.items()},
            "order": ", ".join(name for name in rules if name in desired.fields["rules"]),
        }

    def validate_create(self, desired: Desired) -> list[str]:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,128}", desired.name):
            return [f'"{desired.name}" must be 1 to 128 letters, digits, _ and -']
        return self._unknown_groups(list(desired.fields["rules"]))

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        return self._unknown_groups([name for name in desired["rules"] if name not in _by_name(actual)])

    def loss(self, change: Change) -> str:
        users = self._users(change.actual) if change.actual and change.action == "delete" else ""
        return f"would be deleted while {users} uses it" if users else ""

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call_once(
            "create_web_acl",
            Name=desired.name,
            Scope=SCOPE,
            Description=desired.fields["description"],
            DefaultAction={"Allow": {}},
            Rules=[_rule(name, priority) for priority, name in enumerate(desired.fields["rules"])],
            VisibilityConfig=_WATCHED | {"MetricName": desired.name},
            Tags=as_list(tags),
        )["Summary"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        # An update drops whatever it does not repeat.
        kept = self.cloud.shape(self.service, "UpdateWebACLRequest").members
        request = {name: value for name, value in actual.data.items() if name in kept and value not in ([], {})}
        request |= {
            "Scope": SCOPE,
            "Description": desired["description"],
            "Rules": _rules(
                _by_name(actual), list(desired["rules"]), managed={*desired["rules"], *changed.get("rules", {})}
            ),
            "VisibilityConfig": actual.data["VisibilityConfig"] | _WATCHED,
        }
        self.call(
            "update_web_acl", **request | ({"DefaultAction": {"Allow": {}}} if "default_action" in changed else {})
        )

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.call("tag_resource", ResourceARN=actual.id, Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.call("untag_resource", ResourceARN=actual.id, TagKeys=names)

    def send_delete(self, actual: Actual) -> None:
        if users := self._users(actual):
            raise NotYet(f"{users} uses it")
        self.call("delete_web_acl", Scope=SCOPE, **{name: actual.data[name] for name in ("Name", "Id", "LockToken")})

    def _users(self, actual: Actual) -> str:
        """Its load balancers."""
        return ", ".join(self.items("list_resources_for_web_acl", "ResourceArns", WebACLArn=actual.id))

    def _unknown_groups(self, rules: list[str]) -> list[str]:
        offered = self._pages("list_available_managed_rule_groups", "ManagedRuleGroups") if rules else []
        known = {PREFIX + one["Name"] for one in offered if one["VendorName"] == "AWS"}
        return [f"AWS has no managed rule group {name.removeprefix(PREFIX)}" for name in rules if name not in known]

    def _pages(self, operation: str, key: str) -> list[Any]:
        return _all(partial(self.call, operation, Scope=SCOPE), lambda page: page.get(key))


def _all(ask: Callable[..., Fields], entries_of: Callable[[Fields], list[Any] | None]) -> list[Any]:
    """The SDK has no paginator for WAF, whose last page may have a marker too."""
    listed: list[Any] = []
    marker = None
    while True:
        page = ask(Limit=100, NextMarker=marker)
        entries, marker = entries_of(page) or [], page.get("NextMarker")
        listed += entries
        if not marker or not entries:
            return listed


def _by_name(actual: Actual) -> dict[str, Fields]:
    return {rule["Name"]: rule for rule in sorted(actual.data.get("Rules", []), key=lambda rule: rule["Priority"])}


def _rule(name: str, priority: int) -> Fields:
    return {
        "Name": name,
        "Priority": priority,
        "Statement": {"ManagedRuleGroupStatement": {"VendorName": "AWS", "Name": name.removeprefix(PREFIX)}},
        "OverrideAction": {"None": {}},
        "VisibilityConfig": _WATCHED | {"MetricName": name},
    }


def _is_watched(data: Fields) -> bool:
    return all(map(data["VisibilityConfig"].get, _WATCHED))


def _is_enforced(rule: Fields) -> bool:
    group = {name: value for name, value in rule["Statement"].get("ManagedRuleGroupStatement", {}).items() if value}
    plain = group == _rule(rule["Name"], 0)["Statement"]["ManagedRuleGroupStatement"]
    return plain and "None" in rule.get("OverrideAction", {}) and _is_watched(rule)


def _rules(live: dict[str, Fields], desired: list[str], managed: set[str]) -> list[Fields]:
    """Managed rules keep their priorities, so other people's rules stay before or after them."""
    foreign = [rule for name, rule in live.items() if name not in managed]
    had = [rule["Priority"] for name, rule in live.items() if name in managed]
    taken = {rule["Priority"] for rule in foreign}
    free = (priority for priority in count(max(had, default=-1) + 1) if priority not in taken)
    return foreign + [
        live[name] | {"Priority": priority} if name in live and _is_enforced(live[name]) else _rule(name, priority)
        for name, priority in zip(desired, chain(had, free), strict=False)
    ]
