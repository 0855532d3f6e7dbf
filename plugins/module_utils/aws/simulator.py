"""What IAM's policy simulator says of the caller."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from ..reconcile.model import Fields
from ..reconcile.parallel import side_by_side
from .cloud import Cloud

# Actions in one question, whose answer then fits a page.
BATCH = 100


def denied(cloud: Cloud, actions: Mapping[str, list[str]], context: Mapping[str, str]) -> dict[str, list[str]]:
    """Those not allowed, each with the context keys that IAM lacks. `actions` has the ARNs that each may be held to."""
    entries = [
        {"ContextKeyName": key, "ContextKeyValues": [value], "ContextKeyType": "string"}
        for key, value in context.items()
    ]
    given = {"PolicySourceArn": _principal(cloud), "ContextEntries": entries}

    def ask(names: list[str], **where: list[str]) -> list[Fields]:
        return cloud.items("iam", "simulate_principal_policy", "EvaluationResults", ActionNames=names, **given, **where)

    names = list(actions)
    batches = side_by_side(partial(ask, names[start : start + BATCH]) for start in range(0, len(names), BATCH))
    results = {one["EvalActionName"]: [one] for batch in batches for one in batch}
    # With resources, IAM refuses some mixes of actions, which "require different authorization information". AWS does
    # not say which, so its own tool rain asks one at a time too (aws-cloudformation/rain, internal/aws/iam).
    again = [name for name in names if actions[name] and not _allows(results.get(name, []))]
    answers = side_by_side(partial(ask, [name], ResourceArns=actions[name]) for name in again)
    results |= dict(zip(again, answers, strict=True))
    return {
        name: sorted({key for one in results.get(name, []) for key in one.get("MissingContextValues", [])})
        for name in names
        if not _allows(results.get(name, []))
    }


def _allows(results: list[Fields]) -> bool:
    """On any of the resources."""
    decisions = [each["EvalResourceDecision"] for one in results for each in one.get("ResourceSpecificResults", [])]
    return "allowed" in decisions + [one["EvalDecision"] for one in results]


def _principal(cloud: Cloud) -> str:
    """A session's ARN lacks its role's path."""
    _, kind, name = cloud.caller.principal
    return cloud.call("iam", "get_role", RoleName=name)["Role"]["Arn"] if kind == "role" else cloud.caller.arn
