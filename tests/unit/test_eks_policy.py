"""The documented IAM policies grant nothing that a run can't use. The integration tests check the other direction."""

import ast
import json
import re

import pytest
from botocore import xform_name

from tests.iam.policy import POLICIES
from tests.iam.questions import ACTIONS
from tests.playbooks import ROOT

# AWS asks for these during calls of other names.
IMPLIED = {"aws_eks": {"iam:PassRole", "rds:CreateDBSnapshot"}, "ipa": {"s3:DeleteObject"}}
MAX_POLICY = 6144


def operations_in_the_source():
    """Each text that could be an operation's name, as a pattern."""
    for path in (ROOT / "plugins/module_utils/aws").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node] if isinstance(node, ast.Constant) else []
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
            if re.fullmatch(r"[a-z_{}]+", text) and len(text.replace("{}", "")) > 2:
                yield text.replace("{}", "[a-z_]+")


@pytest.fixture(scope="module")
def ours():
    return re.compile("|".join(set(operations_in_the_source())))


@pytest.mark.parametrize("stack", POLICIES)
def test_each_action_is_a_call_that_the_modules_make(stack, ours):
    call_of = {action: call for call, action in ACTIONS.items()}
    statements = [one for one in POLICIES[stack] if "AskedForByAws" not in one["Sid"]]
    calls = {call_of.get(action, action) for one in statements for action in one["Action"]}
    assert {call for call in calls if not ours.fullmatch(xform_name(call.partition(":")[2]))} == IMPLIED[stack]


@pytest.mark.parametrize("stack", POLICIES)
def test_the_plans_part_the_deletions_and_the_rest_each_fit_in_a_managed_policy(stack):
    for sids in ("Plan", "Delete", "(?!Plan|Delete)"):
        part = [one for one in POLICIES[stack] if re.match(sids, one["Sid"])]
        text = json.dumps({"Version": "2012-10-17", "Statement": part}, separators=(",", ":"))
        assert len(text.replace("PREFIX", "p" * 44)) <= MAX_POLICY


# These remove a part of something, or what holds no data and has no tags.
PARTS = re.compile(r"Tags?$|Route$|Version$|RolePolicy$|NetworkInterface$|Alias$|LogDelivery$|^s3:|From")


@pytest.mark.parametrize("stack", POLICIES)
def test_nothing_may_be_deleted_without_a_tag(stack):
    free = [one for one in POLICIES[stack] if "aws:ResourceTag/" not in json.dumps(one.get("Condition"))]
    actions = {action for one in free if not one["Sid"].startswith("DeleteWith") for action in one["Action"]}
    deletions = {one for one in actions if re.search(r":(Delete|Terminate|Release|ScheduleKeyDeletion)", one)}
    assert {one for one in deletions if not PARTS.search(one)} == set()


@pytest.mark.parametrize("stack", POLICIES)
def test_each_arn_spells_out_its_type(stack):
    arns = [arn for one in POLICIES[stack] if isinstance(one["Resource"], list) for arn in one["Resource"]]
    assert arns
    assert [arn for arn in arns if arn.split(":", 5)[5].startswith("*")] == []
