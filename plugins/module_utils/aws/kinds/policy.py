"""Managed IAM policies."""

from __future__ import annotations

from ... import ownership
from ...reconcile.model import Actual, Desired, Fields
from ..iam import IamResource, document_text
from ..resource import coming, going
from ..tags import Tags, as_list

MAX_VERSIONS = 5
MAX_CHARACTERS = 6144


class Policy(IamResource):
    label = "policy"
    noun = "policy"
    argument = "PolicyArn"
    id_field = "Arn"
    name_field = "PolicyName"
    details_are_for_comparing = True

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        policies = self.items("list_policies", "Policies", Scope="Local", PaginationConfig={"PageSize": 1000})
        return self.fetch_each(one["Arn"] for one in policies if self.could_be_managed(one["PolicyName"]))

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("get_policy", PolicyArn=actual.id).get("Policy")

    def details(self, actual: Actual) -> Fields:
        return self.about(actual)("get_policy_version", VersionId=actual.data["DefaultVersionId"])["PolicyVersion"]

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"document": document_text(actual.data["Document"], desired.fields["document"])}

    def validate_create(self, desired: Desired) -> list[str]:
        return _too_long(desired.fields["document"])

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        return _too_long(desired["document"]) if "document" in changed else []

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        document = desired.fields["document"]
        return self.call_once("create_policy", PolicyName=desired.name, PolicyDocument=document, Tags=as_list(tags))[
            "Policy"
        ]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if "document" in changed:
            self._drop_old_versions(actual, keep=MAX_VERSIONS - 2)
            self.call_once(
                "create_policy_version", PolicyArn=actual.id, PolicyDocument=desired["document"], SetAsDefault=True
            )

    def validate_delete(self, actual: Actual) -> list[str]:
        def is_managed(kind: str, name: str) -> bool:
            return (
                kind == "role"
                and self.tags_of(self.call("get_role", RoleName=name)["Role"]).get(ownership.OWNER) == actual.owner
            )

        return [
            f"the {kind} {name}, which groundwork does not manage, uses it. Detach it there"
            for kind, name in self.holders(actual)
            if not is_managed(kind, name)
        ]

    def send_delete(self, actual: Actual) -> None:
        for kind, name in self.holders(actual):
            self.about(actual)(f"detach_{kind}_policy", **{f"{kind.title()}Name": name})
        self._drop_old_versions(actual, keep=0)
        self.about(actual)("delete_policy")

    def holders(self, actual: Actual) -> list[tuple[str, str]]:
        each = "[PolicyRoles, PolicyUsers, PolicyGroups][]"
        return [
            (kind.lower(), one[f"{kind}Name"])
            for one in self.items("list_entities_for_policy", each, PolicyArn=actual.id)
            for kind in ("Role", "User", "Group")
            if f"{kind}Name" in one
        ]

    def _drop_old_versions(self, actual: Actual, keep: int) -> None:
        versions = self.items("list_policy_versions", "Versions", PolicyArn=actual.id)
        old = sorted(
            (one["VersionId"] for one in versions if not one["IsDefaultVersion"]), key=lambda id_: -int(id_[1:])
        )
        for version in old[keep:]:
            self.about(actual)("delete_policy_version", VersionId=version)


def _too_long(document: str) -> list[str]:
    size = len("".join(document.split()))
    return [f"it has {size} characters beside spaces, and IAM allows {MAX_CHARACTERS}"] * (size > MAX_CHARACTERS)


class CallerPolicy(Policy):
    """Attached to whoever runs. Earlier callers keep it."""

    def validate_delete(self, actual: Actual) -> list[str]:
        return []

    def details(self, actual: Actual) -> Fields:
        return super().details(actual) | {"holders": [" ".join(holder) for holder in self.holders(actual)]}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        attached = [holder for holder in actual.data["holders"] if holder in desired.fields["attached_to"]]
        return super().view(actual, desired) | {"attached_to": attached}

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        super().send_changes(actual, desired, changed)
        if "attached_to" in changed:
            kind, name = desired["attached_to"][0].split()
            self.cloud.has_new_rights = True
            self.about(actual)(f"attach_{kind}_policy", **{f"{kind.title()}Name": name})


class RolePolicy(Policy):
    """Attached to roles that groundwork does not manage."""

    shared = ("roles",)
    replaced_by = ("name",)
    replacement_keeps_name = False
    shown = ("roles",)
    details_are_for_comparing = False

    def could_be_managed(self, name: str) -> bool:
        return super().could_be_managed(name) or name in self.desired_names.values()

    def details(self, actual: Actual) -> Fields:
        return super().details(actual) | {"holders": self.holders(actual)}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # IAM finds a role by its name in any case.
        spelled = {name.casefold(): name for name in desired.fields["roles"]}
        roles = [spelled.get(name.casefold(), name) for kind, name in actual.data["holders"] if kind == "role"]
        return super().view(actual, desired) | {"name": actual.name, "roles": roles}

    def validate_delete(self, actual: Actual) -> list[str]:
        listed = ownership.entry_marks(self.tags_of(actual.data))
        return [
            f"somebody else attached it to the {kind} {name}. Detach it there"
            for kind, name in actual.data["holders"]
            if ownership.entry_mark(f"{kind}s", name) not in listed
        ]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        super().send_changes(actual, desired, changed)
        live = changed.get("roles", desired["roles"])
        for name in coming(desired["roles"], live):
            self.about(actual)("attach_role_policy", RoleName=name)
        for name in going(desired["roles"], live):
            self.about(actual)("detach_role_policy", RoleName=name)
