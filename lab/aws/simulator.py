"""IAM's policy simulator, for identity policies with conditions on text.

The doctor asks it, in a lab that has no Node. tests/iam holds its answers to those of the independent evaluator.
"""

import json
import re
from typing import Any

from .account import Account, handles
from .errors import AwsError, not_emulated
from .paging import page
from .wire import Json


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _statements(aws: Account, arn: str) -> list[Json]:
    iam = aws.moto.backend("iam")
    principal = next((one for one in (*iam.roles.values(), *iam.users.values()) if one.arn == arn), None)
    if not principal:
        raise AwsError("NoSuchEntity", f"The entity {arn} cannot be found.", 404)
    documents = [*principal.policies.values(), *(one.document for one in principal.managed_policies.values())]
    if not documents:  # The lab's callers may do anything.
        return [{"Effect": "Allow", "Action": "*", "Resource": "*"}]
    return [one for text in documents for one in _listed(json.loads(text)["Statement"])]


def _fits(text: str, patterns: Any, flags: int = 0) -> bool:
    forms = (re.escape(one).replace(r"\*", ".*").replace(r"\?", ".") for one in _listed(patterns))
    return any(re.fullmatch(form, text, flags) for form in forms)


def _passes(test: str, value: str | None, wanted: Any) -> bool:
    return value is not None and (value in _listed(wanted) if test == "StringEquals" else _fits(value, wanted))


def _decide(statements: list[Json], action: str, resource: str, context: Json) -> tuple[str, set[str]]:
    effects, missing = set(), set()
    for one in statements:
        if _fits(action, one["Action"], re.IGNORECASE) and _fits(resource, one["Resource"]):
            if unknown := one.get("Condition", {}).keys() - {"StringLike", "StringEquals", "ArnLike"}:
                raise not_emulated(f"the condition {unknown}")
            tests = [(test, *pair) for test, pairs in one.get("Condition", {}).items() for pair in pairs.items()]
            missing |= {key for _, key, _ in tests if key.lower() not in context}
            if all(_passes(test, context.get(key.lower()), wanted) for test, key, wanted in tests):
                effects.add(one["Effect"])
    return "explicitDeny" if "Deny" in effects else "allowed" if effects else "implicitDeny", missing


@handles("iam")
def simulate_principal_policy(aws: Account, params: Json) -> Json:
    statements, resources = _statements(aws, params["PolicySourceArn"]), params.get("ResourceArns", [])
    context = {one["ContextKeyName"].lower(): one["ContextKeyValues"][0] for one in params.get("ContextEntries", [])}
    results = []
    for action in params["ActionNames"]:
        each = {arn: _decide(statements, action, arn, context) for arn in resources or ["*"]}
        results.append(
            {
                "EvalActionName": action,
                # The strictest.
                "EvalDecision": min((one for one, _ in each.values()), key=lambda one: (one == "allowed", one)),
                "MissingContextValues": sorted(set().union(*(keys for _, keys in each.values()))),
                "ResourceSpecificResults": [
                    {"EvalResourceName": arn, "EvalResourceDecision": each[arn][0]} for arn in resources
                ],
            }
        )
    found = page(aws, "EvaluationResults", results, params, "Marker", params.get("MaxItems", 100))
    return found | {"IsTruncated": bool(found["Marker"])}
