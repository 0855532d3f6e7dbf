"""Whether the caller may make the calls that a host's EKS stack needs."""

from __future__ import annotations

import re
import textwrap
from typing import Any

from ...module_utils.aws import simulator
from ...module_utils.aws.cloud import Cloud
from ...module_utils.aws.errors import AwsError
from ...module_utils.errors import GroundworkError
from ...module_utils.json_types import Json
from ..aws_eks import policy
from .findings import Unchecked

# The type of resource that IAM asks about, by the first pattern that fits the action.
_TYPES = {
    r"iam:.*InstanceProfile": "instance-profile/",
    r"iam:.*Role": "role/",
    r"iam:.*Policy": "policy/",
    r"eks:Create": "cluster/",
    r"eks:.*Nodegroup": "nodegroup/",
    r"eks:.*Addon": "addon/",
    r"eks:.*Access": "access-entry/",
    r"eks:.*PodIdentity": "podidentityassociation/",
    r"eks:": "cluster/",
    r"rds:.*ParameterGroup": "pg:",
    r"rds:.*SubnetGroup": "subgrp:",
    r"rds:.*Snapshot$": "snapshot:",
    r"rds:": "db:",
}
# What follows the cluster's name in the ARN of something that is in it.
_IN_CLUSTER = {
    "nodegroup/": "/default/id",
    "addon/": "/vpc-cni/id",
    "access-entry/": "/role/{account}/admin/id",
    "podidentityassociation/": "/id",
}


def judged(cloud: Cloud, settings: Any) -> str:
    if cloud.caller.principal[1] not in ("role", "user"):
        raise Unchecked(f"IAM simulates only roles and users, and this is {cloud.caller.arn}")
    statements = policy.needed_by(settings)
    arns: dict[str, list[str]] = {}
    for one in statements:
        for action in one["Action"]:
            arns.setdefault(action, []).extend(_examples(cloud, settings, one["Resource"], action))
    try:
        denied = simulator.denied(cloud, arns, _context(cloud, settings, statements))
    except AwsError as error:
        if not error.is_denial:
            raise
        raise Unchecked(f"needs iam:SimulatePrincipalPolicy, and for a role iam:GetRole on itself. {error}") from None
    required = {action for one in statements if policy.is_for_building(one) for action in one["Action"]}
    missing = [action for action, keys in denied.items() if not keys]
    keys = sorted({key for lacking in denied.values() for key in lacking})
    lines = [
        *_listed("A build needs", [action for action in missing if action in required]),
        *_listed("Removing things, or a plan's optional checks, need", [one for one in missing if one not in required]),
        *_listed(f"IAM can't tell without {', '.join(keys)} about", sorted(denied.keys() - set(missing))),
    ]
    text = "\n".join([f"IAM allows {len(arns) - len(denied)} of {len(arns)} actions", *lines])
    if required.intersection(missing):
        raise GroundworkError(text)
    return text


def _listed(heading: str, actions: list[str]) -> list[str]:
    return textwrap.wrap(f"{heading}: {', '.join(sorted(actions))}", 100, break_on_hyphens=False) if actions else []


def _filled(text: str, settings: Any) -> str:
    return text.replace("PREFIX-*", "PREFIX-eks").replace("PREFIX", settings.prefix).replace("*", settings.location)


def _examples(cloud: Cloud, settings: Any, patterns: str | list[str], action: str) -> list[str]:
    """An ARN of this stack's for each pattern that the action may be about."""
    found, kind = [], next((kind for pattern, kind in _TYPES.items() if re.match(pattern, action)), "")
    for pattern in patterns if isinstance(patterns, list) else []:
        _, _, service, region, account, resource = pattern.split(":", 5)
        if service == action.partition(":")[0] and resource.startswith(kind):
            resource = re.sub(r"^(role|instance-profile)/(\*/)?", rf"\1{settings.iam_role_path or '/'}", resource)
            resource += _IN_CLUSTER.get(kind, "").format(account=cloud.caller.account)
            place = f"{cloud.caller.partition}:{service}:{region and cloud.region}:{account and cloud.caller.account}"
            found.append(f"arn:{place}:{_filled(resource, settings)}")
    return list(dict.fromkeys(found))


def _context(cloud: Cloud, settings: Any, statements: list[Json]) -> dict[str, str]:
    """What the policy's conditions ask about, and what an organisation's often do."""
    tests = [test for one in statements for test in one.get("Condition", {}).values()]
    context = {key: value if isinstance(value, str) else value[0] for test in tests for key, value in test.items()}
    context = {_filled(key, settings): _filled(value, settings) for key, value in context.items()}
    context |= {f"aws:RequestTag/{key}": value for key, value in settings.tags.items()}
    context |= (
        {"iam:PermissionsBoundary": settings.iam_permissions_boundary} if settings.iam_permissions_boundary else {}
    )
    return context | {"aws:RequestedRegion": cloud.region}
