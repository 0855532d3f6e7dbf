"""doctor.yml asks IAM about the calls that a build needs."""

import json

import pytest

from lab.aws import AwsLab, Fault
from tests.iam.policy import POLICIES, allow, filled
from tests.iam.simulator import disagreements
from tests.install.test_doctor import findings

OURS = filled(POLICIES["aws_eks"], PREFIX="demo")
UPDATE = "eks:UpdateNodegroupConfig"


@pytest.fixture
def lab(tmp_path):
    with AwsLab(tmp_path / "lab", api_servers=False) as lab:
        yield lab


def rights_with(project, statements, **expected):
    project.env |= project.lab.env_as("A")
    document = json.dumps({"Version": "2012-10-17", "Statement": statements})
    project.lab.client("iam").put_role_policy(RoleName="A", PolicyName="run", PolicyDocument=document)
    found = findings(project.run("doctor.yml", **expected), "cluster")["rights"]
    assert project.lab.writes() == []
    asked = [one.params for one in project.lab.requests if one.operation == "SimulatePrincipalPolicy"]
    assert asked and [each for one in asked for each in disagreements(project.lab, statements, one)] == []
    return found


def without(*actions):
    less = [one | {"Action": [each for each in one["Action"] if each not in actions]} for one in OURS]
    return [one for one in less if one["Action"]]


def test_the_documented_policy_is_enough_and_unused_rights_are_not_asked_for(project):
    said = rights_with(project, without("rds:CreateDBInstance", "fsx:CreateFileSystem", "ec2:DescribeFlowLogs"))
    _, _, _, allowed, _, asked, *rest = said.split()
    assert (said[:13], allowed, rest) == ("ok IAM allows", asked, ["actions"])


def test_the_missing_rights_are_named(project):
    project.set(postgres_servers={"default": {}}, iam_role_path="/platform/")
    deny = {"Effect": "Deny", "Action": "ec2:CreateNatGateway", "Resource": "*"}
    from_the_office = {"Condition": {"StringEquals": {"aws:SourceVpc": "vpc-1"}}}
    conditional = {"Effect": "Allow", "Action": "ec2:CreateVpc", "Resource": "*"} | from_the_office
    lacking = without("rds:CreateDBInstance", "ec2:CreateVpc", "ec2:DeleteVolume", "iam:CreateRole", UPDATE)
    narrow = [
        allow("WithoutPath", "iam:CreateRole", "arn:aws:iam::*:role/demo-*"),
        allow("OurPools", UPDATE, "arn:aws:eks:*:*:nodegroup/demo-eks/*"),
    ]
    said = rights_with(project, [*lacking, *narrow, deny, conditional], fails=True)
    needed, _, rest = said.partition("Removing things")
    assert said.startswith("BAD ")
    assert all(action in needed for action in ("ec2:CreateNatGateway", "rds:CreateDBInstance", "iam:CreateRole"))
    assert not any(action in needed for action in ("ec2:CreateVpc", UPDATE, "iam:TagRole", "iam:CreatePolicy"))
    assert "need: ec2:DeleteVolume IAM can't tell without aws:SourceVpc about: ec2:CreateVpc" in rest


def test_a_caller_who_may_not_ask_is_told_so(project, lab):
    lab.inject(Fault("SimulatePrincipalPolicy", status=403, code="AccessDenied", times=None))
    assert findings(project.run("doctor.yml"), "cluster")["rights"].startswith("skipped needs iam:SimulatePrincipal")
