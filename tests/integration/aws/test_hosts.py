"""Several hosts in one run, each with stacks and steps of its own."""

import pytest
import yaml

from tests.eks import OFFICE
from tests.iam.policy import eks_policy
from tests.integration.aws import account

RELEASES = {"helm_releases": []}


def test_a_hosts_stacks_keep_their_order_beside_a_host_with_fewer(project):
    project.also_in = ("helm_releases",)
    project.hosts["cluster"] |= RELEASES
    first = {"another": RELEASES | {"groundwork_kubeconfig": "not-yet"}}
    project.write("inventory/a.yml", yaml.safe_dump({"helm_releases": {"hosts": first}}))
    text = project.check("--forks", "1").text
    assert "Plan for another: nothing to do" in text
    assert "Plan for cluster: " in text


def test_a_later_stacks_role_does_not_take_another_cluster_when_it_runs_alone(project):
    project.hosts["cluster"] |= RELEASES | {"groundwork_kubeconfig": "of-another-cluster"}
    run = project.play([{"ansible.builtin.include_role": {"name": "groundwork.platform.helm_releases"}}], fails=True)
    assert "cluster gets its cluster from aws_eks, so that role must run first" in run.text


@pytest.mark.exhaustive
def test_a_new_host_is_built_in_order_beside_one_that_only_changes_its_pool(built):
    built.set(default_nodepool_max_nodes=4)
    built.set("new", prefix="demo-new", default_public_access_cidrs=[OFFICE], node_pools={}, storage_type="none")
    built.more_statements = [one | {"Sid": f"{one['Sid']}New"} for one in eks_policy("demo-new")]
    built.site("--forks", "1")
    assert account.pools(built.lab)["default"]["scalingConfig"]["maxSize"] == 4
    assert built.outputs("new")["cluster_endpoint"] != built.outputs()["cluster_endpoint"]
