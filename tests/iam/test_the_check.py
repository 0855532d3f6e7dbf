"""The check that every run is put through can fail."""

import json
from dataclasses import replace

import pytest

from tests.iam.evaluator import NotUnderstood, Question, decisions
from tests.iam.policy import POLICIES, allow, eks_policy, not_allowed
from tests.iam.test_strangers import TRUST, database
from tests.integration.aws.account import own_network

OURS = [{"Key": "groundwork-owner", "Value": "aws_eks/us-east-1/demo"}]
TAGGED = [{"ResourceType": "volume", "Tags": OURS}]


def without(*gone):
    """Statements, by their ids, or actions."""
    kept = [one | {"Action": [each for each in one["Action"] if each not in gone]} for one in eks_policy("demo")]
    return [one for one in kept if one["Action"] and one["Sid"] not in gone]


def actions_denied(requests, statements, **options):
    return [line.split()[0] for line in not_allowed(requests, statements, **options)]


@pytest.fixture
def new_disk(logged):
    return logged("ec2", "create_volume", AvailabilityZone="us-east-1a", Size=1, TagSpecifications=TAGGED)


def test_a_dropped_statement_is_missed_and_a_plan_may_not_write(new_disk):
    assert actions_denied(new_disk, without()) == []
    assert actions_denied(new_disk, without("WriteById")) == ["ec2:CreateTags", "ec2:CreateVolume"]
    assert actions_denied(new_disk, without(), plan_only=True) == ["ec2:CreateTags", "ec2:CreateVolume"]


@pytest.mark.parametrize(
    ("test", "key", "right"),
    [
        ("StringEquals", "ec2:CreateAction", "CreateVolume"),
        ("StringEquals", "aws:RequestTag/groundwork-owner", OURS[0]["Value"]),
        ("ForAllValues:StringEquals", "aws:TagKeys", "groundwork-owner"),
    ],
)
def test_tagging_on_create_has_its_context(new_disk, test, key, right):
    for value, denied in ((right, []), ("another", ["ec2:CreateTags"])):
        held = allow("Tags", ["ec2:CreateTags"]) | {"Condition": {test: {key: value}}}
        assert actions_denied(new_disk, [*without("ec2:CreateTags"), held]) == denied


@pytest.mark.parametrize("path", ["/", "/platform/"])
def test_a_role_of_any_path_is_made_and_passed_to_its_service(logged, path):
    name, trust = f"demo-{len(path)}", json.dumps({"Version": "2012-10-17", "Statement": [TRUST]})
    requests = [
        *logged("iam", "create_role", RoleName=name, Path=path, AssumeRolePolicyDocument=trust, Tags=OURS),
        *logged("iam", "create_instance_profile", InstanceProfileName=name, Path=path),
        *logged("iam", "add_role_to_instance_profile", InstanceProfileName=name, RoleName=name),
    ]
    assert actions_denied(requests, without()) == []
    assert actions_denied(requests, without("iam:TagRole")) == ["iam:TagRole"]
    for service, denied in (("ec2", []), ("eks", ["iam:PassRole"])):
        to = {"Condition": {"StringEquals": {"iam:PassedToService": f"{service}.amazonaws.com"}}}
        assert actions_denied(requests, [*without("iam:PassRole"), allow("Pass", ["iam:PassRole"]) | to]) == denied


def test_a_final_snapshot_needs_its_own_right(lab, logged):
    service, operation, params = database(lab, own_network(lab), "demo-db", OURS)
    requests = logged(service, operation, **params)
    assert set(actions_denied(requests, without("rds:CreateDBSnapshot"))) == {"rds:CreateDBSnapshot"}


def test_an_add_on_goes_with_its_pod_identity_which_has_no_tags():
    eks = "arn:aws:eks:us-east-1:123456789012"
    resources = {f"{eks}:addon/demo-eks/vpc-cni/id": {OURS[0]["Key"]: OURS[0]["Value"]}}
    resources[f"{eks}:podidentityassociation/demo-eks/a-1"] = {}
    question = Question("arn:aws:iam::123456789012:user/run", "eks:DeleteAddon", resources)
    assert decisions(without(), [question]) == [dict.fromkeys(resources, "Allowed")]
    assert [*decisions(without("DeleteWithItsAddon"), [question])[0].values()] == ["Allowed", "ImplicitlyDenied"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"operation": "CreateNothing"}, "no such action"),
        ({"operation": "CreateSnapshot"}, "no ARN was given"),
    ],
)
def test_a_request_that_is_not_understood_fails_though_all_is_allowed(new_disk, change, said):
    with pytest.raises(NotUnderstood, match=said):
        not_allowed([replace(new_disk[0], **change)], [allow("All", "*")])


def test_a_policy_that_iam_would_not_take_fails(new_disk):
    with pytest.raises(NotUnderstood, match=r"policy\.errors"):
        not_allowed(new_disk, [allow("All", "*") | {"Effect": "Permit"}])


@pytest.mark.parametrize("stack", POLICIES)
def test_iam_knows_each_action(stack):
    actions = {action for one in POLICIES[stack] for action in one["Action"]}
    questions = [Question("arn:aws:iam::123456789012:user/run", one, anywhere=True) for one in actions]
    assert {each for one in decisions([allow("All", "*")], questions) for each in one.values()} == {"Allowed"}
