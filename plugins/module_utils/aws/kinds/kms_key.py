"""A symmetric KMS key with its alias."""

from __future__ import annotations

import re
from typing import ClassVar

from ... import marks
from ...errors import GroundworkError
from ...reconcile.model import Fields, Found, Want
from ..brought import looked_up
from ..cloud import Cloud
from ..indexed import Indexed
from ..resource import coming, going
from ..tags import Tags

SYMMETRIC = "SYMMETRIC_DEFAULT"
WAITING_DAYS = 30


class KmsKey(Indexed):
    label = "KMS key"
    service = "kms"
    id_field = "KeyId"
    arn_prefix = "key/"
    status_field = "KeyState"
    busy = ("creating", "updating")
    gone = ("pendingdeletion", "pendingreplicadeletion")
    holds = "all that it encrypts"
    fixed = ("key_spec",)
    shared = ("aliases",)
    output_fields: ClassVar[dict[str, str]] = {"arn": "Arn"}
    # KMS would make a second key.
    second_look_seconds = 10

    def id_in(self, arn: str) -> str:
        return arn.rpartition("/")[2]

    def named_ids(self) -> list[str]:
        wanted = {f"alias/{name}" for name in self.wanted.values()}
        return [target for alias, target in self._aliases().items() if alias in wanted] if wanted else []

    def all_ids(self) -> list[str]:
        return self.items("list_keys", "Keys[].KeyId", PaginationConfig={"PageSize": 1000})

    def possible_twins(self) -> set[str]:
        ids, wanted = set(self.all_ids()), {f"alias/{name}" for name in self.wanted.values()}
        return ids - {target for alias, target in self._list_aliases().items() if alias not in wanted}

    def listed(self, parent: Found | None) -> list[Fields | None]:
        found = super().listed(parent)
        live = [self.as_found(one, None) for one in found if one and self._is_there(one)]
        if self.wanted.keys() <= {self.cloud.scope.key_of(one) for one in live}:
            return found
        # A killed run may have left one with no alias, which the index does not have yet.
        seen = {one["KeyId"] for one in found if one}
        return found + self.search(set(self.all_ids()) - set(self._aliases().values()) - seen)

    def fetch(self, found: Found) -> Fields | None:
        key = self._described(found.id)
        if key is None or not self._is_there(key):
            return key
        aliases = self.items("list_aliases", "Aliases[].AliasName", KeyId=found.id)
        return key | {"Tags": self._tags_on(found.id), "aliases": aliases}

    def fetch_if_ours(self, found: Found) -> Fields | None:
        return self.fetch(found) if self._tags_on(found.id).get(marks.OWNER) == self.cloud.scope.owner else None

    def look_up(self, given: str) -> Found | None:
        # It may be another account's, whose tags and aliases can't be read.
        key = self._described(given)
        return self.as_found(key, None) if key else None

    def objection_to_using(self, brought: Found) -> str:
        if brought.data["KeySpec"] != SYMMETRIC:
            return f"is {brought.data['KeySpec']}, and storage needs a symmetric one"
        return "" if brought.status == "Enabled" else f"is {brought.status}"

    def details(self, found: Found) -> Fields:
        return {"rotation": self.call("get_key_rotation_status", KeyId=found.id)["KeyRotationEnabled"]}

    def name_of(self, data: Fields) -> str:
        names = [alias.removeprefix("alias/") for alias in data.get("aliases", [])]
        return next((name for name in (*self.wanted.values(), *names) if name in names), data["KeyId"])

    def takes_the_name(self, found: Found, want: Want) -> bool:
        return found.name == want.name

    def view(self, have: Found, want: Want) -> Fields:
        data = have.data
        return {
            "key_spec": data["KeySpec"],
            "enabled": have.status != "Disabled",
            "rotation": data["rotation"],
            "description": data.get("Description", ""),
            "aliases": data["aliases"],
        }

    def objections_to_creating(self, want: Want) -> list[str]:
        return _invalid(want.fields["aliases"])

    def objections_to_changing(self, have: Found, wanted: Fields, changed: Fields) -> list[str]:
        new = coming(wanted["aliases"], have.data["aliases"])
        return _invalid(new) + [f"{alias} names another key" for alias in new if self._is_taken(alias)]

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        return self.call_once("create_key", Description=want.fields["description"], Tags=_as_list(tags))["KeyMetadata"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        if "enabled" in changed:
            self.call("enable_key", KeyId=have.id)
        live = changed.get("aliases", wanted["aliases"])
        for alias in coming(wanted["aliases"], live):
            self._point(alias, have)
        for alias in going(wanted["aliases"], live):
            self.call("delete_alias", AliasName=alias)
        if "rotation" in changed:
            self.call("enable_key_rotation", KeyId=have.id)
        if "description" in changed:
            self.call("update_key_description", KeyId=have.id, Description=wanted["description"])

    def send_tags(self, have: Found, tags: Tags) -> None:
        self.call("tag_resource", KeyId=have.id, Tags=_as_list(tags))

    def send_untag(self, have: Found, names: list[str]) -> None:
        self.call("untag_resource", KeyId=have.id, TagKeys=names)

    def send_delete(self, found: Found) -> None:
        listed = marks.entry_marks(found.data["Tags"])
        for alias in found.data["aliases"]:
            if marks.entry_mark("aliases", alias) in listed:
                self.call("delete_alias", AliasName=alias)
        # A second one would be refused.
        self.call_once("schedule_key_deletion", KeyId=found.id, PendingWindowInDays=WAITING_DAYS)

    def _point(self, alias: str, have: Found) -> None:
        """A key that waits for its deletion may still have the alias."""
        holder = self._described(alias)
        if holder is None:
            self.call("create_alias", AliasName=alias, TargetKeyId=have.id)
        elif not self._is_there(holder):
            self.call("update_alias", AliasName=alias, TargetKeyId=have.id)
        elif holder["KeyId"] != have.id:
            raise GroundworkError(f"{alias} names another key, {holder['KeyId']}")

    def _is_taken(self, alias: str) -> bool:
        holder = None if _invalid([alias]) else self._described(alias)
        return bool(holder and self._is_there(holder))

    def _described(self, given: str) -> Fields | None:
        return self.get("describe_key", KeyId=given).get("KeyMetadata")

    def _tags_on(self, key_id: str) -> Tags:
        return {one["TagKey"]: one["TagValue"] for one in self.items("list_resource_tags", "Tags", KeyId=key_id)}

    def _aliases(self) -> dict[str, str]:
        return self.cloud.remember("aliases", self._list_aliases)

    def _list_aliases(self) -> dict[str, str]:
        aliases = self.items("list_aliases", "Aliases", PaginationConfig={"PageSize": 100})
        return {one["AliasName"]: one["TargetKeyId"] for one in aliases if "TargetKeyId" in one}


def _as_list(tags: Tags) -> list[Tags]:
    return [{"TagKey": name, "TagValue": value} for name, value in tags.items()]


def _invalid(aliases: list[str]) -> list[str]:
    return [
        f"{alias} must have only letters, digits, /, _ and -, and can't begin with alias/aws/"
        for alias in aliases
        if not re.fullmatch(r"alias/(?!aws/)[A-Za-z0-9/_-]{1,250}", alias)
    ]


def look_up_key(cloud: Cloud, given: str) -> tuple[str | None, str]:
    """The ARN of a key that the user names by id, alias or ARN, or why nothing can be encrypted with it."""

    def ask() -> tuple[str | None, str]:
        if given.startswith("arn:") and f":kms:{cloud.region}:" not in given:
            return None, f"is not in {cloud.region}, and a key serves only its own region"
        found, problem = looked_up(KmsKey(cloud), given)
        return (found.data["Arn"] if found else None), problem

    return cloud.remember(("kms key", given), ask)
