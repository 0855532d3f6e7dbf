"""IAM roles, managed policies and OpenID Connect providers."""

from __future__ import annotations

import json
from abc import ABC
from functools import partial
from typing import Any, ClassVar

from ... import marks
from ...reconcile.model import Fields, Found, Want
from .. import utilities
from ..resource import Resource, coming, going
from ..tags import Tags, as_list

MAX_VERSIONS = 5
STS = "sts.amazonaws.com"


def _text(live: Fields, wanted: Fields) -> str:
    """A document as a plan shows it. One that means what is wanted reads the same."""
    return json.dumps(live if utilities.policy.compare_policies(live, wanted) else wanted)


class IamResource(Resource, ABC):
    service = "iam"
    has_name_tag = False
    outputs = ("id", "arn")
    output_fields: ClassVar[dict[str, str]] = {"arn": "Arn"}
    # As the calls name it, and the argument that says which one.
    noun: ClassVar[str]
    argument: ClassVar[str]

    def about(self, found: Found) -> Any:
        return partial(self.call, **{self.argument: found.id})

    def send_tags(self, have: Found, tags: Tags) -> None:
        self.about(have)(f"tag_{self.noun}", Tags=as_list(tags))

    def send_untag(self, have: Found, names: list[str]) -> None:
        self.about(have)(f"untag_{self.noun}", TagKeys=names)


class OidcProvider(IamResource):
    label = "OIDC provider"
    noun = "open_id_connect_provider"
    argument = "OpenIDConnectProviderArn"
    id_field = "Arn"
    has_name_tag = True
    replaced_by = ("url",)
    # Of the cluster that is there. IAM has one provider for each, whatever its tags call it.
    issuer: str | None = None

    def name_of(self, data: Fields) -> str:
        is_the_clusters = self.issuer and data["Arn"].endswith(self.issuer.removeprefix("https:/"))
        return next(iter(self.wanted.values())) if is_the_clusters else super().name_of(data)

    def takes_the_name(self, found: Found, want: Want) -> bool:
        return self.view(found, want)["url"] == want.fields["url"]

    def listed(self, parent: Found | None) -> list[Fields | None]:
        arns = [one["Arn"] for one in self.items("list_open_id_connect_providers", "OpenIDConnectProviderList")]
        return self.fetch_each(arn for arn in arns if f".{self.cloud.region}." in arn)

    def fetch(self, found: Found) -> Fields | None:
        reply = self.get("get_open_id_connect_provider", OpenIDConnectProviderArn=found.id)
        return reply | {"Arn": found.id} if reply else None

    def view(self, have: Found, want: Want) -> Fields:
        return {
            "url": f"https://{have.data['Url'].removeprefix('https://')}",
            "clients": [client for client in have.data["ClientIDList"] if client == STS],
        }

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        reply = self.call_once(
            "create_open_id_connect_provider", Url=want.fields["url"], ClientIDList=[STS], Tags=as_list(tags)
        )
        return {"Arn": reply["OpenIDConnectProviderArn"], "Tags": tags}

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        self.about(have)("add_client_id_to_open_id_connect_provider", ClientID=STS)

    def send_delete(self, found: Found) -> None:
        self.about(found)("delete_open_id_connect_provider")


class Policy(IamResource):
    label = "policy"
    noun = "policy"
    argument = "PolicyArn"
    id_field = "Arn"
    name_field = "PolicyName"

    def listed(self, parent: Found | None) -> list[Fields | None]:
        policies = self.items("list_policies", "Policies", Scope="Local", PaginationConfig={"PageSize": 1000})
        return self.fetch_each(one["Arn"] for one in policies if self.could_be_ours(one["PolicyName"]))

    def fetch(self, found: Found) -> Fields | None:
        return self.get("get_policy", PolicyArn=found.id).get("Policy")

    def details(self, found: Found) -> Fields:
        return self.about(found)("get_policy_version", VersionId=found.data["DefaultVersionId"])["PolicyVersion"]

    def view(self, have: Found, want: Want) -> Fields:
        return {"document": _text(have.data["Document"], json.loads(want.fields["document"]))}

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        document = want.fields["document"]
        return self.call_once("create_policy", PolicyName=want.name, PolicyDocument=document, Tags=as_list(tags))[
            "Policy"
        ]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        if "document" in changed:
            self._drop_old_versions(have, keep=MAX_VERSIONS - 2)
            self.call_once(
                "create_policy_version", PolicyArn=have.id, PolicyDocument=wanted["document"], SetAsDefault=True
            )

    def objections_to_deleting(self, have: Found) -> list[str]:
        def is_ours(kind: str, name: str) -> bool:
            return (
                kind == "role"
                and self.tags_of(self.call("get_role", RoleName=name)["Role"]).get(marks.OWNER) == have.owner
            )

        return [
            f"the {kind} {name}, which is not ours, uses it. Detach it there"
            for kind, name in self.holders(have)
            if not is_ours(kind, name)
        ]

    def send_delete(self, found: Found) -> None:
        for kind, name in self.holders(found):
            self.about(found)(f"detach_{kind}_policy", **{f"{kind.title()}Name": name})
        self._drop_old_versions(found, keep=0)
        self.about(found)("delete_policy")

    def holders(self, found: Found) -> list[tuple[str, str]]:
        each = "[PolicyRoles, PolicyUsers, PolicyGroups][]"
        return [
            (kind.lower(), one[f"{kind}Name"])
            for one in self.items("list_entities_for_policy", each, PolicyArn=found.id)
            for kind in ("Role", "User", "Group")
            if f"{kind}Name" in one
        ]

    def _drop_old_versions(self, found: Found, keep: int) -> None:
        versions = self.items("list_policy_versions", "Versions", PolicyArn=found.id)
        old = sorted(
            (one["VersionId"] for one in versions if not one["IsDefaultVersion"]), key=lambda id_: -int(id_[1:])
        )
        for version in old[keep:]:
            self.about(found)("delete_policy_version", VersionId=version)


class CallerPolicy(Policy):
    """Attached to whoever runs. Earlier callers keep it."""

    def objections_to_deleting(self, have: Found) -> list[str]:
        return []

    def details(self, found: Found) -> Fields:
        return super().details(found) | {"holders": [" ".join(holder) for holder in self.holders(found)]}

    def view(self, have: Found, want: Want) -> Fields:
        attached = [holder for holder in have.data["holders"] if holder in want.fields["attached_to"]]
        return super().view(have, want) | {"attached_to": attached}

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        super().send_changes(have, wanted, changed)
        if "attached_to" in changed:
            kind, name = wanted["attached_to"][0].split()
            self.cloud.has_new_rights = True
            self.about(have)(f"attach_{kind}_policy", **{f"{kind.title()}Name": name})


class RolePolicy(Policy):
    """Attached to roles that are not ours."""

    shared = ("roles",)
    replaced_by = ("name",)
    successor_keeps_the_name = False
    shown = ("roles",)

    def could_be_ours(self, name: str) -> bool:
        return super().could_be_ours(name) or name in self.wanted.values()

    def details(self, found: Found) -> Fields:
        return super().details(found) | {"holders": self.holders(found)}

    def view(self, have: Found, want: Want) -> Fields:
        # IAM finds a role by its name in any case.
        spelled = {name.casefold(): name for name in want.fields["roles"]}
        roles = [spelled.get(name.casefold(), name) for kind, name in have.data["holders"] if kind == "role"]
        return super().view(have, want) | {"name": have.name, "roles": roles}

    def objections_to_deleting(self, have: Found) -> list[str]:
        listed = marks.entry_marks(self.tags_of(have.data))
        return [
            f"somebody else attached it to the {kind} {name}. Detach it there"
            for kind, name in have.data["holders"]
            if marks.entry_mark(f"{kind}s", name) not in listed
        ]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        super().send_changes(have, wanted, changed)
        live = changed.get("roles", wanted["roles"])
        for name in coming(wanted["roles"], live):
            self.about(have)("attach_role_policy", RoleName=name)
        for name in going(wanted["roles"], live):
            self.about(have)("detach_role_policy", RoleName=name)


class Role(IamResource):
    label = "role"
    noun = "role"
    argument = id_field = name_field = "RoleName"
    uses = (Policy, OidcProvider)
    shared = ("policies", "boundary")
    fixed = ("path",)
    create_only = ("service", "provider", "cluster", "service_account", "brought")
    shown = ("path", "boundary")

    def listed(self, parent: Found | None) -> list[Fields | None]:
        roles = self.items("list_roles", "Roles", PaginationConfig={"PageSize": 1000})
        return self.fetch_each(one["RoleName"] for one in roles if self.could_be_ours(one["RoleName"]))

    def fetch(self, found: Found) -> Fields | None:
        return self.get("get_role", RoleName=found.id).get("Role")

    def details(self, found: Found) -> Fields:
        attached = self.items("list_attached_role_policies", "AttachedPolicies", RoleName=found.id)
        return {"policies": [one["PolicyArn"] for one in attached]}

    def view(self, have: Found, want: Want) -> Fields:
        trust = _text(_without_sids(have.data["AssumeRolePolicyDocument"]), _trust(want.fields))
        boundary = have.data.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn")
        return {
            "trust": trust,
            "policies": have.data["policies"],
            "path": have.data["Path"],
            "boundary": [boundary] if boundary else [],
        }

    def goal(self, have: Found, want: Want) -> Fields:
        return {"trust": json.dumps(_trust(want.fields))}

    def objections_to_creating(self, want: Want) -> list[str]:
        return self._missing(want.fields["brought"])

    def objections_to_changing(self, have: Found, wanted: Fields, changed: Fields) -> list[str]:
        return self._missing(wanted["brought"])

    def _missing(self, policies: list[str]) -> list[str]:
        def exists(arn: str) -> bool:
            return self.cloud.remember((self, arn), lambda: bool(self.get("get_policy", PolicyArn=arn)))

        return [f"there is no policy {arn}" for arn in policies if not exists(arn)]

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        return self.call_once(
            "create_role",
            RoleName=want.name,
            Path=want.fields.get("path"),
            # Where a boundary is the rule, a create without it is denied.
            PermissionsBoundary=next(iter(want.fields["boundary"]), None),
            AssumeRolePolicyDocument=json.dumps(_trust(want.fields)),
            Tags=as_list(tags),
        )["Role"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        if "boundary" in changed and wanted["boundary"]:
            self.about(have)("put_role_permissions_boundary", PermissionsBoundary=wanted["boundary"][0])
        elif "boundary" in changed:
            self.about(have)("delete_role_permissions_boundary")
        if "trust" in changed:
            self.about(have)("update_assume_role_policy", PolicyDocument=wanted["trust"])
        live = changed.get("policies", wanted["policies"])
        for arn in coming(wanted["policies"], live):
            self.about(have)("attach_role_policy", PolicyArn=arn)
        for arn in going(wanted["policies"], live):
            self.about(have)("detach_role_policy", PolicyArn=arn)

    def send_delete(self, found: Found) -> None:
        for arn in self.details(found)["policies"]:
            self.about(found)("detach_role_policy", PolicyArn=arn)
        for name in self.items("list_role_policies", "PolicyNames", RoleName=found.id):
            self.about(found)("delete_role_policy", PolicyName=name)
        self.about(found)("delete_role")


def _trust(fields: Fields) -> Fields:
    if service := fields.get("service"):
        actions = ["sts:AssumeRole", *(["sts:TagSession"] if service.startswith("eks.") else [])]
        statement = {"Principal": {"Service": service}, "Action": actions}
    elif cluster := fields.get("cluster"):
        namespace, name = fields["service_account"].split("/")
        session = {"eks-cluster-arn": cluster, "kubernetes-namespace": namespace, "kubernetes-service-account": name}
        statement = {
            "Principal": {"Service": "pods.eks.amazonaws.com"},
            "Action": ["sts:AssumeRole", "sts:TagSession"],
            "Condition": {"StringEquals": {f"aws:RequestTag/{tag}": value for tag, value in session.items()}},
        }
    else:
        issuer = fields["provider"].split("/", 1)[-1]
        subject = f"system:serviceaccount:{fields['service_account'].replace('/', ':')}"
        statement = {
            "Principal": {"Federated": fields["provider"]},
            "Action": "sts:AssumeRoleWithWebIdentity",
            "Condition": {"StringEquals": {f"{issuer}:sub": subject, f"{issuer}:aud": STS}},
        }
    return {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]}


def _without_sids(document: Fields) -> Fields:
    statements = document["Statement"] if isinstance(document["Statement"], list) else [document["Statement"]]
    return document | {
        "Statement": [{name: value for name, value in one.items() if name != "Sid"} for one in statements]
    }
