"""Whoever still has the IAM policy of the last release can go on with the inputs that they have."""

import json
import subprocess

import pytest

from lab.aws import Fault
from tests.iam.policy import POLICIES
from tests.iam.questions import PREFIXES
from tests.integration.aws import account
from tests.integration.aws.account import CLUSTER
from tests.playbooks import ROOT
from tests.upgrade.release import RELEASE

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs the project's history")


def deny_the_new_actions(lab):
    text = subprocess.check_output(["git", "show", f"{RELEASE}:docs/aws_eks_policy.json"], cwd=ROOT)
    old, new = (
        {action for one in statements for action in one["Action"]}
        for statements in (json.loads(text)["Statement"], POLICIES["aws_eks"])
    )
    services = {prefix: service for service, prefix in PREFIXES.items()}
    for prefix, operation in (action.split(":") for action in new - old):
        code = "UnauthorizedOperation" if prefix == "ec2" else "AccessDenied"
        lab.inject(Fault(operation, service=services.get(prefix, prefix), status=403, code=code, times=None))


def test_a_destroy_says_what_it_could_not_check_and_leaves_nothing(built):
    deny_the_new_actions(built.lab)
    text = built.destroy().text
    assert "iam:ListInstanceProfiles" in text
    assert "ec2:DescribeNetworkAcls" in text
    assert [one for one in account.leftovers(built.lab) if not one.startswith("kms-key ")] == []


@pytest.mark.exhaustive
def test_a_stack_is_upgraded_gets_and_loses_a_pool_and_settles(built):
    deny_the_new_actions(built.lab)
    built.lab.client("eks").update_addon(clusterName=CLUSTER, addonName="kube-proxy", configurationValues="mode: ipvs")
    pool = {"vm_type": "m6in.xlarge", "min_nodes": 1, "max_nodes": 2}
    built.set(kubernetes_version="1.32", node_pools={"extra": pool}, tags={"team": "web"})
    assert "its configuration was not checked" in built.site().text
    assert (account.cluster(built.lab)["version"], set(account.pools(built.lab))) == ("1.32", {"default", "extra"})
    built.set(node_pools={}, addon_coredns=None)
    built.site(allow_delete="cluster/pool/extra")
    assert set(account.pools(built.lab)) == {"default"}
    built.assert_settled()


@pytest.mark.exhaustive
def test_a_new_stack_is_built(project):
    deny_the_new_actions(project.lab)
    project.set(postgres_servers={"default": {}}, addon_vpc_cni=True, addon_ebs_csi=True)
    project.site()
    project.assert_settled()
