"""The documented IAM policies, filled in as the docs say, and what the evaluator makes of the lab's log under them."""

import json
import re

from tests.iam.evaluator import decisions
from tests.iam.questions import questions_about
from tests.playbooks import ROOT

POLICIES = {
    stack: json.loads((ROOT / f"docs/{stack}_policy.json").read_text())["Statement"] for stack in ("aws_eks", "ipa")
}
# The rights on the user's own keys are only in prose: first a plan's, then a run's.
_ON_KEYS = re.search(
    r"(?s)A plan needs (`kms:.*?)A run also needs (.*?)\. ", (ROOT / "docs/stacks/eks_hardening.md").read_text()
)
# Whoever assumes the run's role is not held to that role's policy.
RUNS_ROLE = ":role/team/"


def allow(sid, actions, resources="*"):
    return {"Sid": sid, "Effect": "Allow", "Action": actions, "Resource": resources}


def filled(node, **values):
    """A list of values repeats each text that has that placeholder."""
    if isinstance(node, dict):
        return {filled(key, **values): filled(inner, **values) for key, inner in node.items()}
    texts = [node] if isinstance(node, str) else node
    if not all(isinstance(one, str) for one in texts):
        return [filled(one, **values) for one in texts]
    for name, given in values.items():
        texts = [text.replace(name, one) for text in texts for one in ([given] if isinstance(given, str) else given)]
    texts = list(dict.fromkeys(texts))
    return texts[0] if isinstance(node, str) and len(texts) == 1 else texts


def eks_policy(prefix, own_roles=()):
    """With what the docs tell the user to add for their own keys and roles."""
    plan, run = (re.findall(r"kms:[\w*]+", text) for text in _ON_KEYS.groups())
    roles = [allow("OwnRoles", ["iam:PassRole"], list(own_roles))] if own_roles else []
    return [*filled(POLICIES["aws_eks"], PREFIX=prefix), allow("PlanKeys", plan), allow("Keys", run), *roles]


def for_imported(*arns):
    """What the docs tell the user to add for names without the prefix."""
    named = [one for one in POLICIES["aws_eks"] if one["Sid"].endswith("ByName")]
    return [allow(f"{one['Sid']}Imported", one["Action"], list(arns)) for one in named]


def ipa_policy(**values):
    return filled(POLICIES["ipa"], **values)


def _is_gone(request):
    """A repeated deletion. How AWS judges a condition on the tags of what is gone differs by service."""
    tags = [tags for arn, tags in request.targets.items() if not re.search(":snapshot:|:alias/", arn)]
    return bool(request.error) and (None in tags or ("NotFound" in request.error and not all(tags)))


def not_allowed(requests, statements, *, plan_only=False):
    """A line for each action and resource that the requests need and the statements don't allow."""
    statements = [one for one in statements if one["Sid"].startswith("Plan") or not plan_only]
    any_tags = [
        {key: value for key, value in one.items() if key != "Condition" or "aws:ResourceTag/" not in str(value)}
        for one in statements
    ]
    usual, repeated = [], []
    for one in requests:
        if one.operation != "AssumeRole" or RUNS_ROLE not in one.params["RoleArn"]:
            is_deletion = re.match("Delete|Terminate|Release|ScheduleKeyDeletion", one.operation)
            (repeated if is_deletion and _is_gone(one) else usual).extend(questions_about(one))
    return sorted(
        {
            f"{question.action} on {arn}"
            for policy, questions in ((statements, usual), (any_tags, repeated))
            for question, answer in zip(questions, decisions(policy, questions), strict=True)
            for arn, decision in answer.items()
            if decision != "Allowed"
        }
    )
