"""The documented IAM policy grants nothing that a run can't use. Each integration test checks the other direction."""

import ast
import json
import re

from botocore import xform_name

from tests.integration.aws.policy import STATEMENTS
from tests.playbooks import ROOT

# AWS asks for these during calls of other names.
IMPLIED = {"iam:PassRole", "rds:CreateDBSnapshot"}
MAX_POLICY = 6144


def operations_in_the_source():
    """Each text that could be an operation's name, as a pattern."""
    for path in (ROOT / "plugins/module_utils/aws").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node] if isinstance(node, ast.Constant) else []
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
            if re.fullmatch(r"[a-z_{}]+", text) and len(text.replace("{}", "")) > 2:
                yield text.replace("{}", "[a-z_]+")


def test_each_action_is_a_call_that_the_modules_make():
    ours = re.compile("|".join(set(operations_in_the_source())))
    actions = {action for one in STATEMENTS if one["Sid"] != "AskedForByAws" for action in one["Action"]}
    assert {action for action in actions if not ours.fullmatch(xform_name(action.partition(":")[2]))} == IMPLIED


def test_the_plans_part_and_the_rest_each_fit_in_a_managed_policy():
    for is_plan in (True, False):
        part = [one for one in STATEMENTS if one["Sid"].startswith("Plan") == is_plan]
        text = json.dumps({"Version": "2012-10-17", "Statement": part}, separators=(",", ":"))
        assert len(text.replace("PREFIX", "p" * 44)) <= MAX_POLICY
