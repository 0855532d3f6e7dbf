"""A role's or user's access to an EKS cluster."""

from __future__ import annotations

from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import partial

from ...reconcile.model import Actual, Change, Desired, Fields
from ...reconcile.parallel import side_by_side
from ..cloud import Caller, Cloud
from ..resource import coming, going
from ..tags import Tags
from .in_cluster import InCluster

# On the entry of whoever built the cluster without being listed. It stays, whoever runs next.
CREATOR = "groundwork-creator"
ADMIN_POLICY = "AmazonEKSClusterAdminPolicy"
EVERYWHERE = "the cluster"


def scope_text(namespaces: list[str] | None) -> str:
    """As a plan shows it. No namespace has a space in its name."""
    return EVERYWHERE if namespaces is None else ", ".join(sorted(set(namespaces)))


class AccessEntry(InCluster):
    label = "administrator"
    service_lost = "its principal can no longer sign in to the cluster"
    fast = True
    importable = False
    id_field = name_field = "principalArn"
    arn_field = "accessEntryArn"
    has_name_tag = False
    create_only = ("creator", "type")
    shared = ("policies", "groups")

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # Those of `desired_names` that are to have full access.
        self.administrators: dict[str, str] = {}
        # The roles of a cluster's node groups. EKS makes their entries, so they need not be read.
        self.node_roles: Callable[[Actual], set[str]] = lambda cluster: set()

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        assert parent
        if parent.status == "CREATING" or parent.data.get("accessConfig", {}).get("authenticationMode") == "CONFIG_MAP":
            return []
        params = self.cloud.params
        named = {*(params["administrators"] or []), *(one["principal"] for one in params["access_entries"])}
        reads: list[Callable[[], Collection[str]]] = [
            partial(self.items, "list_access_entries", "accessEntries", clusterName=parent.id),
            partial(self.node_roles, parent),
        ]
        arns, of_nodes = side_by_side(reads)
        return self.fetch_each((arn for arn in arns if arn in named or arn not in of_nodes), parent)

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_access_entry", **self.which(actual)).get("accessEntry")

    def name_of(self, data: Fields) -> str:
        return data["principalArn"]

    def details(self, actual: Actual) -> Fields:
        policies = self.items("list_associated_access_policies", "associatedAccessPolicies", **self.which(actual))
        scopes = {
            one["policyArn"].rpartition("/")[2]: scope_text(
                one["accessScope"]["namespaces"] if one["accessScope"]["type"] == "namespace" else None
            )
            for one in policies
        }
        admin = scopes.get(ADMIN_POLICY) == EVERYWHERE
        return {
            "admin": admin,
            "policies": {name: scopes[name] for name in scopes if not admin or name != ADMIN_POLICY},
        }

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data
        return {"admin": data["admin"], "policies": data["policies"], "groups": data.get("kubernetesGroups", [])}

    def state_tags(self, desired: Desired) -> Tags:
        return {CREATOR: "true" if desired.fields["creator"] else "false"}

    def is_the_callers(self, actual: Actual) -> bool:
        return Caller(actual.id).principal == self.cloud.caller.principal

    def validate(self, change: Change) -> list[str]:
        demoted = any(one.field == "admin" and one.old for one in change.differences)
        if (change.action != "delete" and not demoted) or self.cloud.params["state"] == "absent" or not change.actual:
            return super().validate(change)
        if self.is_the_callers(change.actual):
            return [
                f"{change.actual.id} is the caller of this run, and can't remove its own access."
                " Let another administrator do it"
            ]
        was_admin = change.actual.data.get("admin", True)
        if not was_admin:
            change.note = "no administrator"
        if was_admin and not self.administrators:
            return ["it is the last administrator. List another one first"]
        return super().validate(change)

    def validate_create(self, desired: Desired) -> list[str]:
        return self._missing_principal(desired) + self._missing_policies(desired.fields)

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        return self._missing_policies(desired)

    def _missing_policies(self, fields: Fields) -> list[str]:
        def offered() -> list[str]:
            return [one["name"] for one in self.items("list_access_policies", "accessPolicies")]

        known = self.cloud.remember((self, "policies"), offered) if fields["policies"] else []
        return [
            f"EKS has no access policy {name}"
            + "".join(f". Did you mean {one}?" for one in get_close_matches(name, known, 1))
            for name in fields["policies"]
            if name not in known
        ]

    def _missing_principal(self, desired: Desired) -> list[str]:
        account, kind, name = Caller(desired.name).principal
        # The nodes' role comes in the same run.
        is_sure = desired.fields["creator"] or "type" in desired.fields
        if account != self.cloud.caller.account or kind not in ("role", "user") or is_sure:
            return []
        arn = self.cloud.get("iam", f"get_{kind}", **{f"{kind.title()}Name": name}).get(kind.title(), {}).get("Arn")
        return (
            [] if arn == desired.name else [f"there is no {desired.name}" + (f". Did you mean {arn}?" if arn else "")]
        )

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        assert parent
        given = {"principalArn": desired.name, "type": desired.fields.get("type", "STANDARD"), "tags": tags}
        reply = self.call("create_access_entry", clusterName=parent.id, **given)
        return reply["accessEntry"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        def held(admin: bool, policies: Fields) -> Fields:
            return policies | ({ADMIN_POLICY: EVERYWHERE} if admin else {})

        before, arns = desired | changed, f"arn:{Caller(actual.id).partition}:eks::aws:cluster-access-policy"
        live, policies = held(before["admin"], before["policies"]), held(desired["admin"], desired["policies"])
        for name in coming(policies, live):
            narrow = {"type": "namespace", "namespaces": policies[name].split(", ")}
            scope = {"type": "cluster"} if policies[name] == EVERYWHERE else narrow
            self.call("associate_access_policy", policyArn=f"{arns}/{name}", accessScope=scope, **self.which(actual))
        for name in going(policies, live):
            self.call("disassociate_access_policy", policyArn=f"{arns}/{name}", **self.which(actual))
        if "groups" in changed:
            foreign = going(changed["groups"], actual.data.get("kubernetesGroups", []))
            # What an update leaves out goes back to its default.
            kept = {"username": actual.data.get("username")}
            self.call("update_access_entry", kubernetesGroups=desired["groups"] + foreign, **kept, **self.which(actual))

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_access_entry", **self.which(actual))


class AnyEntry(AccessEntry):
    """What a plan calls them where some are no administrators."""

    label = "access entry"
    shown = ("admin", "policies", "groups")
