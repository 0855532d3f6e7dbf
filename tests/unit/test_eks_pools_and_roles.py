"""The inputs of pools, roles and access entries, as people type them."""

import datetime
import re

import pytest
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.cluster import cluster
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.layout import Layout

from tests.unit.eks_inputs import FACTS, POOL, SUBNET, VPC, gather, their_vpc

pytestmark = pytest.mark.usefixtures("home")

DEV = "arn:aws:iam::111111111111:role/dev"
STATEMENT = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::a/${aws:username}/{{ b }}"}


def role(**keys):
    return {"service_account_roles": {"app": {"namespace": "shop"} | keys}}


def entry(**keys):
    return {"access_entries": {DEV: keys}}


def pool(**keys):
    return {"node_pools": {"own": POOL | keys}}


@pytest.mark.parametrize(
    ("inputs", "problem"),
    [
        (pool(max_unavailable="0%"), "from 1 to 100"),
        (pool(max_unavailable=True), "max_unavailable"),
        (pool(capacity_type="reserved"), "one of ON_DEMAND, SPOT"),
        (pool(release_version="latest"), "a release, such as"),
        (pool(other_vm_types=["m5.large"] * 20), "at most 19"),
        (
            pool(release_version="1.33.1-20260101", cpu_type="AL2023_x86_64_STANDARD") | {"kubernetes_version": "1.34"},
            "is not one for Kubernetes 1.34",
        ),
        ({"iam_role_path": "/a b/"}, "a path, such as"),
        ({"iam_permissions_boundary": "boundary"}, "an IAM policy's ARN"),
        (role(policy="{"), "as a mapping or as JSON"),
        (role(policy={"Effect": "Allow"}), "with a Statement"),
        (role(policy={"Statement": [STATEMENT] * 100}), "at most 6144"),
        (role(policy_arn="x"), "Did you mean policy_arns"),
        ({"service_account_roles": {"a" * 60: {"namespace": "shop"}}}, "IAM allows 64"),
        ({"service_account_roles": {key: {"namespace": "a", "service_account": "b"} for key in "xy"}}, "2 roles for"),
        (entry(), "needs policies or kubernetes_groups"),
        (entry(policies={"AmazonEKSViewPolicy": []}), "the word cluster, or a list"),
        (entry(policies={"AmazonEKSViewPolicy": None}), "the word cluster, or a list"),
        (entry(policies={"AmazonEKSClusterAdminPolicy": "cluster"}), "would be an administrator"),
        (entry(kubernetes_groups="system:masters"), "outside system:"),
        (entry(kubernetes_groups="devs") | {"admin_access_entry_role_arns": DEV}, "is in both"),
    ],
)
def test_a_bad_input_is_refused_with_its_reason(inputs, problem):
    assert re.search(problem, "\n".join(gather(**inputs)[1]))


def test_a_policy_keeps_its_text_and_a_version_that_yaml_read_as_a_date():
    settings, _ = gather(**role(policy={"Version": datetime.date(2012, 10, 17), "Statement": [STATEMENT]}))
    document = cluster(settings, FACTS, {})["roles"][-1]["policy"]["document"]
    assert document == {"Version": "2012-10-17", "Statement": [STATEMENT]}


@pytest.mark.parametrize("place", ["us-east-1b", "USE1-AZ2", "10.0.2.0/24"])
def test_a_pool_names_a_private_subnet_by_zone_or_block(place):
    subnets = {"private": ["10.0.1.0/24", "10.0.2.0/24"], "public": ["10.0.3.0/24"]}
    settings, _ = gather(vpc_cidr="10.0.0.0/16", subnets=subnets, **pool(subnets=place))
    assert [one.handle for one in Layout(settings, FACTS).pool_subnets(settings.pools["own"])] == ["private-2"]


def test_a_pools_own_subnet_must_exist_and_may_use_the_shared_storage():
    settings, _ = gather(**pool(subnets=[SUBNET]))
    assert f"node_pools[own].subnets = {SUBNET}: must be the block or zone" in Layout(settings, FACTS).problems()[0]
    settings, _ = gather(vpc_id=VPC, **pool(subnets=[SUBNET]))
    facts = their_vpc()
    assert cluster(settings, facts, {})["node_pools"][-1]["subnets"] == [SUBNET]
    assert "10.0.0.0/24" in Layout(settings, facts).client_cidrs
