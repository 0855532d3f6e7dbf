"""Holds the documented IAM policy against the calls in the lab's log."""

import json

from tests.playbooks import ROOT

STATEMENTS = json.loads((ROOT / "docs/aws_eks_policy.json").read_text())["Statement"]
PREFIXES = {"efs": "elasticfilesystem", "elb": "elasticloadbalancing", "elbv2": "elasticloadbalancing"}
# IAM never refuses this one.
FREE = "sts:GetCallerIdentity"


def not_allowed(requests, prefix, *, plan_only):
    statements = [one for one in STATEMENTS if one["Sid"].startswith("Plan") or not plan_only]

    def allowed(action, params):
        ours = f"{prefix}-" in json.dumps(params, default=str)
        return action == FREE or any(action in one["Action"] and (ours or one["Resource"] == "*") for one in statements)

    calls = [(f"{PREFIXES.get(one.service, one.service)}:{one.operation}", one.params) for one in requests]
    return sorted({action for action, params in calls if not allowed(action, params)})
