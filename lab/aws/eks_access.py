"""EKS access entries and their policies."""

import uuid

from . import identity
from .account import Account, handles, now, pick
from .eks_common import find, in_use, invalid, ready_cluster
from .errors import AwsError
from .wire import Json

POLICY_PREFIX = "arn:aws:eks::aws:cluster-access-policy/"
ADMIN_POLICY = f"{POLICY_PREFIX}AmazonEKSClusterAdminPolicy"
POLICIES = [f"{POLICY_PREFIX}AmazonEKS{name}Policy" for name in ("ClusterAdmin", "Admin", "AdminView", "Edit", "View")]


def has_entries(cluster: Json) -> bool:
    return cluster["accessConfig"]["authenticationMode"] != "CONFIG_MAP"


def entry_arn(aws: Account, cluster: str, principal: str) -> str:
    account, resource = ("", *principal.split(":"))[-2:]
    kind, name = resource.partition("/")[0], resource.rpartition("/")[2]
    return aws.arn("eks", f"access-entry/{cluster}/{kind}/{account}/{name}/{uuid.uuid4()}")


def add_entry(aws: Account, cluster: Json, principal: str, **values: object) -> Json:
    arn = entry_arn(aws, cluster["name"], principal)
    entry = {"type": "STANDARD", "kubernetesGroups": [], "tags": {}, "username": principal, **values}
    entry |= {"clusterName": cluster["name"], "principalArn": principal, "accessEntryArn": arn, "arn": arn}
    entry |= {"createdAt": now(), "modifiedAt": now(), "policies": {}, "usable": 0}
    return cluster["entries"].setdefault(principal, entry)


def add_node_entry(aws: Account, cluster: Json, role: str) -> None:
    if has_entries(cluster):
        node = {"username": "system:node:{{EC2PrivateDNSName}}", "kubernetesGroups": ["system:nodes"]}
        add_entry(aws, cluster, role, type="EC2_LINUX", **node)


def _associate(entry: Json, policy: str, scope: Json) -> Json:
    times = {"associatedAt": now(), "modifiedAt": now()}
    entry["policies"][policy] = {"policyArn": policy, "accessScope": {"namespaces": []} | scope, **times}
    return entry["policies"][policy]


def enable(aws: Account, cluster: Json) -> None:
    """Once a cluster takes access entries, EKS makes some: for itself, for the creator and for the nodes."""
    if not has_entries(cluster):
        return
    add_entry(aws, cluster, f"arn:aws:iam::{aws.id}:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS")
    if creator := cluster["hidden_admin"]:
        _associate(add_entry(aws, cluster, creator), ADMIN_POLICY, {"type": "cluster"})
        cluster["hidden_admin"] = None
    for group in cluster["groups"].values():
        add_node_entry(aws, cluster, group["nodeRole"])


def _cluster(aws: Account, params: Json) -> Json:
    cluster = ready_cluster(aws, params, "UPDATING")
    if not has_entries(cluster):
        message = "The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP]"
        raise AwsError("InvalidRequestException", message)
    return cluster


def _entry(aws: Account, params: Json) -> Json:
    return find(_cluster(aws, params)["entries"], params["principalArn"], "access entry")


@handles("eks")
def create_access_entry(aws: Account, params: Json) -> Json:
    cluster, principal = _cluster(aws, params), params["principalArn"]
    if principal in cluster["entries"]:
        raise in_use("The specified access entry resource is already in use on this cluster.")
    foreign = principal.startswith("arn:aws:iam::") and f"::{aws.id}:" not in principal
    if not foreign and not identity.principal_exists(aws, principal):
        raise invalid(f"The specified principalArn is invalid: invalid principal {principal}.")
    if any(each.startswith("system:") for each in params.get("kubernetesGroups", [])):
        raise invalid("The kubernetes group name is invalid, it cannot start with system:")
    entry = add_entry(aws, cluster, principal, **pick(params, "type", "kubernetesGroups", "tags", "username"))
    entry["usable"] = aws.clock() + (0 if aws.by_hand else aws.settings.access_lag)
    return {"accessEntry": entry}


@handles("eks")
def describe_access_entry(aws: Account, params: Json) -> Json:
    return {"accessEntry": _entry(aws, params)}


@handles("eks")
def update_access_entry(aws: Account, params: Json) -> Json:
    """What the request leaves out goes back to its default."""
    entry = _entry(aws, params)
    defaults = {"kubernetesGroups": [], "username": entry["principalArn"]}
    entry.update(defaults | pick(params, *defaults), modifiedAt=now())
    return {"accessEntry": entry}


@handles("eks")
def list_access_entries(aws: Account, params: Json) -> Json:
    policy, entries = params.get("associatedPolicyArn"), _cluster(aws, params)["entries"]
    return {"accessEntries": sorted(arn for arn, each in entries.items() if not policy or policy in each["policies"])}


@handles("eks")
def delete_access_entry(aws: Account, params: Json) -> None:
    del _cluster(aws, params)["entries"][_entry(aws, params)["principalArn"]]


@handles("eks")
def list_access_policies(aws: Account, params: Json) -> Json:
    return {"accessPolicies": [{"name": arn.removeprefix(POLICY_PREFIX), "arn": arn} for arn in POLICIES]}


@handles("eks")
def associate_access_policy(aws: Account, params: Json) -> Json:
    entry = _entry(aws, params)
    if params["policyArn"] not in POLICIES:
        raise AwsError("ResourceNotFoundException", "The specified policyArn could not be found.", 404)
    if (params["accessScope"]["type"] == "namespace") != bool(params["accessScope"].get("namespaces")):
        raise invalid("Namespaces must be given if, and only if, the access scope is of the type namespace.")
    if entry["type"] != "STANDARD":
        raise invalid("This operation can only be performed on Access Entries with a type of STANDARD.")
    return params | {"associatedAccessPolicy": _associate(entry, params["policyArn"], params["accessScope"])}


@handles("eks")
def disassociate_access_policy(aws: Account, params: Json) -> None:
    policies = _entry(aws, params)["policies"]
    del policies[find(policies, params["policyArn"], "policy association")["policyArn"]]


@handles("eks")
def list_associated_access_policies(aws: Account, params: Json) -> Json:
    return params | {"associatedAccessPolicies": list(_entry(aws, params)["policies"].values())}
