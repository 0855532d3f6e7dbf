"""An IAM role, and whom it trusts."""

from __future__ import annotations

import json
import re
from functools import partial

from ...errors import some_of
from ...reconcile.model import Actual, Change, Desired, Fields
from ..cloud import Cloud, filters
from ..errors import AwsError, if_allowed
from ..iam import STS, IamResource, document_text
from ..resource import coming, going
from ..sweeps import sweep
from ..tags import Tags, as_list
from .oidc_provider import OidcProvider
from .policy import Policy

# EKS makes one for each node group, and deletes it with the group.
_OF_A_NODE_GROUP = re.compile(r"eks-(.+-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TAG_SESSION = "sts:TagSession"
ALIVE = ["pending", "running", "stopping", "stopped"]
# A page of IAM's account-wide details has about this many roles, and is slow. It must save reading this many of ours.
PAGE_SIZE, ROLES_FOR_A_PAGE = 100, 20


class Role(IamResource):
    label = "role"
    service_lost = "whatever uses this role loses its rights"
    noun = "role"
    argument = id_field = name_field = "RoleName"
    uses = (Policy, OidcProvider)
    shared = ("policies",)
    details_are_for_comparing = True
    fixed = ("path",)
    create_only = ("service", "source_account", "provider", "cluster", "service_account", "brought")
    shown = ("path", "boundary")

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # The names of instance profiles that the same part deletes before any role.
        self.own_profiles: set[str] = set()

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        roles = self.items("list_roles", "Roles", PaginationConfig={"PageSize": 1000})
        names = dict.fromkeys(one["RoleName"] for one in roles if self.could_be_managed(one["RoleName"]))
        # It can't be narrowed, so it pays only where these are a good share of the account's roles.
        pages = len(names) // ROLES_FOR_A_PAGE if len(roles) <= len(names) // ROLES_FOR_A_PAGE * PAGE_SIZE else 0
        ask = partial(self.call, "get_account_authorization_details", Filter=["Role"], MaxItems=1000)
        swept = sweep(ask, "RoleDetailList", "Marker", "RoleName", names, pages)
        return [*swept.values(), *self.fetch_each(name for name in names if name not in swept)]

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("get_role", RoleName=actual.id).get("Role")

    def details(self, actual: Actual) -> Fields:
        if (attached := actual.data.get("AttachedManagedPolicies")) is None:
            attached = self.items("list_attached_role_policies", "AttachedPolicies", RoleName=actual.id)
        return {"policies": [one["PolicyArn"] for one in attached]}

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {
            "trust": document_text(actual.data["AssumeRolePolicyDocument"], self.goal(actual, desired)["trust"]),
            "policies": actual.data["policies"],
            "path": actual.data["Path"],
            "boundary": actual.data.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn"),
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        is_tagging = _TAG_SESSION in json.dumps(actual.data["AssumeRolePolicyDocument"])
        return {"trust": json.dumps(_trust(desired.fields, is_tagging=is_tagging))}

    def validate(self, change: Change) -> list[str]:
        role = change.actual
        # Only a role that EC2 may assume is of use in a profile. With `planned`, an earlier call has looked.
        is_for_instances = role and '"ec2.amazonaws.com' in json.dumps(role.data["AssumeRolePolicyDocument"])
        if change.desired or not role or not is_for_instances or self.cloud.params["planned"] is not None:
            return super().validate(change)
        if (listed := self.cloud.remember((self, "profiles"), partial(if_allowed, self.all_profiles))) is None:
            change.note = "its instance profiles were not checked, which needs iam:ListInstanceProfiles"
        foreign = {
            one["Arn"]: name
            for one in listed or []
            if role.id in [each["RoleName"] for each in one["Roles"]]
            and (name := one["InstanceProfileName"]) not in self.own_profiles
            and not _OF_A_NODE_GROUP.fullmatch(name)
        }
        if not foreign:
            return []
        change.note = f"taken out of the instance profile {some_of(sorted(foreign.values()))}"
        alive = {"iam-instance-profile.arn": list(foreign), "instance-state-name": ALIVE}
        users = self.cloud.items("ec2", "describe_instances", "Reservations[].Instances[]", Filters=filters(alive))
        if not users or role.key in self.cloud.params["allow_delete"]:
            return []
        profiles = sorted({foreign[one["IamInstanceProfile"]["Arn"]] for one in users})
        return [
            f"{some_of(one['InstanceId'] for one in users)} would lose it, through the instance profile"
            f" {some_of(profiles)}, which groundwork does not manage. End those instances or give them another"
            f" profile, or list {role.key} in groundwork_allow_delete"
        ]

    def all_profiles(self) -> list[Fields]:
        """With their roles, and without their tags."""
        return self.items("list_instance_profiles", "InstanceProfiles", PaginationConfig={"PageSize": 1000})

    def validate_create(self, desired: Desired) -> list[str]:
        return self._missing(desired.fields["brought"])

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        return self._missing(desired["brought"])

    def _missing(self, policies: list[str]) -> list[str]:
        def exists(arn: str) -> bool:
            return self.cloud.remember((self, arn), lambda: bool(self.get("get_policy", PolicyArn=arn)))

        return [f"there is no policy {arn}" for arn in policies if not exists(arn)]

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        """A new role has no policies, so they are attached without a look."""
        made = super().create(desired, parent)
        for arn in desired.fields["policies"]:
            attach = partial(self.about(made), "attach_role_policy", PolicyArn=arn)
            self.cloud.patiently(f"AWS to attach {arn} to {made.name}", attach)
        return made

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        return self.call_once(
            "create_role",
            RoleName=desired.name,
            Path=desired.fields.get("path"),
            # Where a boundary is the rule, a create without it is denied.
            PermissionsBoundary=desired.fields.get("boundary"),
            AssumeRolePolicyDocument=json.dumps(_trust(desired.fields)),
            Tags=as_list(tags),
        )["Role"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if "boundary" in changed:
            self.about(actual)("put_role_permissions_boundary", PermissionsBoundary=desired["boundary"])
        if "trust" in changed:
            self.about(actual)("update_assume_role_policy", PolicyDocument=desired["trust"])
        live = changed.get("policies", desired["policies"])
        for arn in coming(desired["policies"], live):
            self.about(actual)("attach_role_policy", PolicyArn=arn)
        for arn in going(desired["policies"], live):
            self.about(actual)("detach_role_policy", PolicyArn=arn)

    def detach_all(self, actual: Actual) -> None:
        for arn in self.details(actual)["policies"]:
            self.about(actual)("detach_role_policy", PolicyArn=arn)

    def send_delete(self, actual: Actual) -> None:
        self.detach_all(actual)
        for name in self.items("list_role_policies", "PolicyNames", RoleName=actual.id):
            self.about(actual)("delete_role_policy", PolicyName=name)
        try:
            self.about(actual)("delete_role")
        except AwsError as error:
            if error.code == "DeleteConflict":
                # Without the right it is waited for, as EKS may be about to delete its own.
                if_allowed(partial(self._leave_profiles, actual))
            raise

    def _leave_profiles(self, actual: Actual) -> None:
        for one in self.items("list_instance_profiles_for_role", "InstanceProfiles", RoleName=actual.id):
            self.about(actual)("remove_role_from_instance_profile", InstanceProfileName=one["InstanceProfileName"])


def _trust(fields: Fields, *, is_tagging: bool = False) -> Fields:
    """IRSA tags no session, but a role that the Terraform module made allows it, and keeps that."""
    if service := fields.get("service"):
        actions = ["sts:AssumeRole", *([_TAG_SESSION] if service.startswith("eks.") else [])]
        statement = {"Principal": {"Service": service}, "Action": actions}
        if account := fields.get("source_account"):
            statement["Condition"] = {"StringEquals": {"aws:SourceAccount": account}}
    elif cluster := fields.get("cluster"):
        namespace, name = fields["service_account"].split("/")
        session = {"eks-cluster-arn": cluster, "kubernetes-namespace": namespace, "kubernetes-service-account": name}
        statement = {
            "Principal": {"Service": "pods.eks.amazonaws.com"},
            "Action": ["sts:AssumeRole", _TAG_SESSION],
            "Condition": {"StringEquals": {f"aws:RequestTag/{tag}": value for tag, value in session.items()}},
        }
    else:
        issuer = fields["provider"].split("/", 1)[-1]
        subject = f"system:serviceaccount:{fields['service_account'].replace('/', ':')}"
        statement = {
            "Principal": {"Federated": fields["provider"]},
            "Action": ["sts:AssumeRoleWithWebIdentity", _TAG_SESSION]
            if is_tagging
            else "sts:AssumeRoleWithWebIdentity",
            "Condition": {"StringEquals": {f"{issuer}:sub": subject, f"{issuer}:aud": STS}},
        }
    return {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]}
