"""The doctor's own questions are compared in tests/integration/aws/test_rights.py."""

import json

import pytest

from tests.iam.policy import allow
from tests.iam.simulator import disagreements

ROLES = "arn:aws:iam::*:role/"
DELETE = allow("One", "iam:DeleteRole")


def when(test, value, key="aws:ResourceTag/team"):
    return [DELETE | {"Condition": {test: {key: value}}}]


@pytest.mark.parametrize(
    "statements",
    [
        [allow("One", "IAM:delete*")],
        [DELETE | {"Resource": f"{ROLES}demo-?"}],
        [DELETE | {"Resource": f"{ROLES}demo-[ab]"}],
        [DELETE | {"Resource": f"{ROLES}Demo-*"}],
        [allow("All", "*"), DELETE | {"Effect": "Deny", "Resource": f"{ROLES}demo-*"}],
        when("StringLike", "da*"),
        when("StringEquals", "da*"),
        when("StringEquals", ["web", "data"]),
        when("StringEquals", "data", "AWS:resourcetag/team"),
        when("StringLike", "*", "aws:ResourceTag/stage"),
    ],
)
def test_the_labs_simulator_decides_as_the_evaluator_does(lab, statements):
    caller, document = lab.role_arn("A"), json.dumps({"Version": "2012-10-17", "Statement": statements})
    lab.client("iam").put_role_policy(RoleName="A", PolicyName="run", PolicyDocument=document)
    tag = {"ContextKeyName": "aws:ResourceTag/team", "ContextKeyValues": ["data"], "ContextKeyType": "string"}
    params = {"PolicySourceArn": caller, "ActionNames": ["iam:DeleteRole", "iam:TagRole"], "ContextEntries": [tag]}
    arns = [f"arn:aws:iam::{lab.account}:role/{name}" for name in ("demo-a", "demo-ab", "path/demo-a")]
    assert disagreements(lab, statements, params) == []
    assert disagreements(lab, statements, params | {"ResourceArns": arns}) == []
