"""What a cloud's waits say they are at."""

import re

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils import waiting
from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import cluster
from ansible_collections.groundwork.platform.plugins.module_utils.oci.parts import image

from lab.faults import Fault
from tests.calling import execute
from tests.iam.policy import eks_policy, not_allowed
from tests.integration.aws import account
from tests.playbooks import IMAGE_URI


@pytest.fixture
def waits_of(monkeypatch):
    """What a call's waits have seen. Each look is told, and after each, 200 s pass in the lab."""
    monkeypatch.setattr(waiting, "FIRST_REPORT_SECONDS", 0)
    monkeypatch.setattr(waiting, "REPORT_EVERY_SECONDS", 0)

    def waits_of(module, what, **options):
        seen = []

        def progress(line):
            if found := re.fullmatch(rf"waiting for {what}: (.*) \(\d+ s\)", line):
                seen.append(found[1])
                module.lab.skip(200)

        result = execute(
            module.operation, {"owner": "us", "part": "part"} | module.options | options, progress=progress
        )
        assert not result.get("failed"), result["msg"]
        return seen

    return waits_of


@pytest.mark.parametrize("is_allowed", [True, False])
def test_an_import_tells_its_percentage_to_whoever_may_read_that(oci, lab, waits_of, is_allowed):
    lab.configure(times={"image": 590})
    if not is_allowed:
        lab.inject(Fault("ListWorkRequests", status=404, times=None))
    seen = waits_of(oci(image.OPERATION, name="shop", source_uri=IMAGE_URI, shapes=[]), "image shop")
    # The first is from the reply to the create.
    assert (len(seen), seen[0]) == (3, "IMPORTING")
    percentages = [int(found[1]) for line in seen if (found := re.fullmatch(r"IMPORTING, (\d+)%", line))]
    assert [one // 30 for one in percentages] == ([1, 2] if is_allowed else [])


def test_a_roll_tells_how_many_nodes_are_replaced(aws, waits_of):
    module = aws(cluster.OPERATION)
    subnets = account.own_network(module.lab)["subnets"]["private"]
    policies = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryReadOnly"]
    module.options.update(
        cluster={"name": "shop", "version": "1.34", "role": "cluster", "subnets": subnets},
        administrators=[],
        addons=[],
        roles=[
            {"key": "cluster", "name": "a", "service": "eks.amazonaws.com", "aws_policies": ["AmazonEKSClusterPolicy"]},
            {"key": "nodes", "name": "b", "service": "ec2.amazonaws.com", "aws_policies": policies},
        ],
    )
    pool = {"name": "web", "instance_type": "m6in.xlarge", "role": "nodes", "subnets": subnets, "disk": {"size": 100}}
    pool |= {"min": 3, "max": 3, "desired": 3}
    module(node_pools=[pool | {"release": "1.34.1-20251201"}])

    module.lab.configure(time_scale=1)
    module.lab.requests.clear()
    seen = waits_of(module, "the new nodes of web", node_pools=[pool | {"release": "1.34.1-20260101"}])
    assert seen == [f"in progress, {count} of 3 nodes replaced" for count in range(3)]
    of_ec2 = [one for one in module.lab.requests if one.service == "ec2"]
    assert not_allowed(of_ec2, eks_policy("shop"), plan_only=True) == []
