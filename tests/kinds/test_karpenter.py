"""What eks_cluster makes for Karpenter, and what it clears away after it."""

import json

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.karpenter_nodes import (
    Fleet,
    InstanceProfile,
)
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.karpenter_queue import EventRule, Queue
from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import cluster

from lab.aws import REGION, WRITES, Fault
from tests.calling import execute
from tests.integration.aws import account
from tests.kinds.coverage import covers
from tests.waiting import until

NAME = "shop-karpenter"
CLUSTER_ROLE = {
    "key": "cluster",
    "name": "shop-cluster",
    "service": "eks.amazonaws.com",
    "aws_policies": ["AmazonEKSClusterPolicy"],
}
RIGHTS = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "ec2:CreateFleet", "Resource": "*"}]}
ON = {
    "karpenter": True,
    "roles": [
        CLUSTER_ROLE,
        {
            "key": "karpenter",
            "name": NAME,
            "service_account": "kube-system/karpenter",
            "policy": {"name": NAME, "document": RIGHTS},
        },
        {"key": "karpenter_nodes", "name": "shop-node", "service": "ec2.amazonaws.com"},
    ],
}


@pytest.fixture
def module(aws):
    subnets = account.own_network(aws(None).lab)["subnets"]["private"]
    plane = {"name": "shop", "version": "1.34", "role": "cluster", "subnets": subnets}
    return aws(
        cluster.OPERATION,
        name_prefix="shop",
        cluster=plane,
        administrators=[],
        roles=[CLUSTER_ROLE],
        node_pools=[],
        addons=[],
    )


def listed(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def launch(module, of="shop", region=REGION, role=None, number=1):
    """What Karpenter makes for a node of that cluster. Returns the instance's id."""
    ec2, iam = module.lab.client("ec2"), module.lab.client("iam")
    marks = {f"kubernetes.io/cluster/{of}": "owned", "eks:eks-cluster-name": of, "karpenter.k8s.aws/ec2nodeclass": "a"}
    named = {"InstanceProfileName": f"{of}_{number}"}
    made = iam.create_instance_profile(**named, Tags=listed(marks | {"topology.kubernetes.io/region": region}))
    if role:
        iam.add_role_to_instance_profile(**named, RoleName=role)
    data = {"ImageId": ec2.describe_images()["Images"][0]["ImageId"], "InstanceType": "t3.medium"}
    data["IamInstanceProfile"] = {"Arn": made["InstanceProfile"]["Arn"]}

    def tagged(kind):
        return {"TagSpecifications": [{"ResourceType": kind, "Tags": listed(marks | {"karpenter.sh/nodepool": "a"})}]}

    if region != REGION:
        return None
    name = f"karpenter.k8s.aws/{of}{number}"
    ec2.create_launch_template(LaunchTemplateName=name, LaunchTemplateData=data, **tagged("launch-template"))
    place = {"SubnetId": module.options["cluster"]["subnets"][0], "MinCount": 1, "MaxCount": 1}
    return ec2.run_instances(**data, **place, **tagged("instance"))["Instances"][0]["InstanceId"]


@covers(Queue, EventRule, InstanceProfile)
def test_they_come_and_go_with_the_switch(module):
    module.lives("karpenter/queue", ON, ON | {"tags": {"team": "data"}}, ON)


def test_a_lost_reply_to_adding_the_profiles_role_is_got_over(module):
    module.lab.inject(Fault("AddRoleToInstanceProfile", lose_reply=True))
    module(**ON)
    assert module(**ON, phase="plan")["changes"] == []


def test_events_reach_an_encrypted_queue_and_nodes_may_join_and_drift_is_repaired(module):
    lab, options = module.lab, ON | {"role_path": "/platform/"}
    sqs, events, iam = map(lab.client, ("sqs", "events", "iam"))
    module(**options)
    url = sqs.get_queue_url(QueueName=NAME)["QueueUrl"]

    def assert_right():
        queue, rule = (
            sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"],
            events.describe_rule(Name=NAME),
        )
        assert (queue["SqsManagedSseEnabled"], queue["MessageRetentionPeriod"], rule["State"]) == (
            "true",
            "300",
            "ENABLED",
        )
        allowed, denied = json.loads(queue["Policy"])["Statement"]
        assert (allowed["Resource"], allowed["Condition"]) == (
            queue["QueueArn"],
            {"ArnEquals": {"aws:SourceArn": rule["Arn"]}},
        )
        assert (denied["Effect"], denied["Condition"]) == ("Deny", {"Bool": {"aws:SecureTransport": "false"}})
        assert [one["Arn"] for one in events.list_targets_by_rule(Rule=NAME)["Targets"]] == [queue["QueueArn"]]
        pattern = json.loads(rule["EventPattern"])
        assert (pattern["source"], len(pattern["detail-type"]), len(pattern)) == (["aws.ec2", "aws.health"], 5, 2)
        profile = iam.get_instance_profile(InstanceProfileName=NAME)["InstanceProfile"]
        assert (profile["Path"], [one["RoleName"] for one in profile["Roles"]]) == ("/platform/", ["shop-node"])

    assert_right()
    role = iam.get_role(RoleName="shop-node")["Role"]["Arn"]
    assert (
        lab.client("eks").describe_access_entry(clusterName="shop", principalArn=role)["accessEntry"]["type"]
        == "EC2_LINUX"
    )
    assert len(account.administrators(lab, "shop")) == 1

    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": "", "SqsManagedSseEnabled": "false"})
    narrowed = json.loads(events.describe_rule(Name=NAME)["EventPattern"]) | {"region": ["eu-west-1"]}
    events.put_rule(Name=NAME, EventPattern=json.dumps(narrowed), State="DISABLED")
    events.remove_targets(Rule=NAME, Ids=["karpenter"])
    iam.remove_role_from_instance_profile(InstanceProfileName=NAME, RoleName="shop-node")
    iam.add_role_to_instance_profile(InstanceProfileName=NAME, RoleName="shop-cluster")
    module(**options, planned=module(**options, phase="plan")["changes"])
    assert_right()
    # Without the input, a role keeps its path.
    assert module(**ON, phase="plan")["changes"] == []


def test_a_queue_or_a_rule_of_that_name_is_not_overwritten(module):
    module.lab.client("sqs").create_queue(QueueName=NAME)
    module.lab.client("events").put_rule(Name=NAME, EventPattern='{"source": ["theirs"]}')
    refusals = module(**ON, phase="plan")["refusals"]
    assert [one.split(":")[0] for one in refusals if "is not managed" in one] == [
        "part/karpenter/queue",
        "part/karpenter/events",
    ]


def test_switched_off_it_costs_no_request(module):
    module()
    module(state="absent", planned=module(state="absent", phase="plan")["changes"])
    asked = [
        one.operation
        for one in module.lab.requests
        if one.service in ("sqs", "events") or "InstanceProfile" in one.operation
    ]
    assert asked == []


def test_a_queue_is_made_again_once_its_name_is_free(module):
    module(**ON)
    lab, sqs = module.lab, module.lab.client("sqs")
    [name] = [one.params["QueueName"] for one in lab.requests if one.operation == "CreateQueue"]
    lab.configure(time_scale=1)
    sqs.delete_queue(QueueUrl=sqs.get_queue_url(QueueName=name)["QueueUrl"])
    lab.configure(time_scale=0)
    lab.on_request(lambda one: one.operation == "CreateQueue" and lab.skip(60))
    module(**ON)
    outcomes = [one.error for one in module.lab.requests if one.operation == "CreateQueue"]
    assert outcomes[1].endswith("QueueDeletedRecently")
    assert outcomes[-1] is None


@covers(Fleet, actions="delete")
@pytest.mark.parametrize("how", [{}, {"state": "absent"}], ids=["switched off", "destroyed"])
def test_what_karpenter_leaves_is_named_and_ended_and_nobody_elses(module, how):
    lab = module.lab
    launch(module, of="shop-2")
    launch(module, region="eu-west-1", number=9)
    if not how:
        module()
    before = lab.holdings()
    module(**ON)
    instance = launch(module, role="shop-node")
    assert module(**ON, phase="plan")["changes"] == []

    plan = module(**how, phase="plan")
    (change,) = [one for one in plan["changes"] if one["key"] == "part/karpenter/nodes"]
    assert plan["refusals"] == []
    assert change["note"] == (
        f"whatever Karpenter leaves of the instances {instance}; the launch templates karpenter.k8s.aws/shop1;"
        " the instance profiles shop_1"
    )
    assert [one["text"] for one in change["consequences"]] == ["ends what is left of Karpenter's 1 node"]

    launch(module, role="shop-node", number=2)
    lab.requests.clear()
    module(**how, planned=plan["changes"])
    assert lab.holdings() == before
    written = [one.operation for one in lab.writes()]
    assert written.index("DetachRolePolicy") < written.index("TerminateInstances") < written.index("DeleteRole")


def test_its_nodes_stay_when_their_role_is_forgotten(module):
    module(**ON)
    instance = launch(module, role="shop-node")
    module(forget=["part/role/karpenter*", "part/policy/karpenter", "part/karpenter/*"])
    assert {f"instance {instance}", f"queue {NAME}", "instance-profile shop_1"} <= set(module.lab.holdings())
    assert module(phase="plan")["changes"] == []


def test_a_destroy_finds_them_after_the_cluster_has_gone(module):
    before = module.lab.holdings()
    module(**ON)
    launch(module, role="shop-node")
    module.lab.client("eks").delete_cluster(name="shop")
    module(state="absent")
    assert module.lab.holdings() == before


@pytest.mark.exhaustive
@pytest.mark.parametrize("is_made", [False, True], ids=["switching on", "switching off"])
def test_whichever_write_fails_switching_off_then_leaves_nothing(module, is_made):
    lab = module.lab
    module()
    before = lab.holdings()
    if is_made:
        module(**ON)
        launch(module, role="shop-node")
    start = lab.snapshot()
    for number in range(100):
        lab.restore(start)
        lab.inject(Fault(WRITES, skip=number, status=403, times=100))
        given = {"owner": "us", "part": "part"} | module.options | ({} if is_made else ON)
        if not execute(module.operation, given).get("failed"):
            break
        lab.clear_faults()
        module()
        assert lab.holdings() == before, number
    assert 8 < number < 99


def test_the_nodes_of_somebody_elses_cluster_of_that_name_are_left(module):
    module(**ON)
    eks = module.lab.client("eks")
    role = eks.delete_cluster(name="shop")["cluster"]["roleArn"]
    until(lambda: not eks.list_clusters()["clusters"])
    eks.create_cluster(
        name="shop", roleArn=role, resourcesVpcConfig={"subnetIds": module.options["cluster"]["subnets"]}
    )
    instance = launch(module)
    module(state="absent")
    left = module.lab.holdings()
    assert {f"instance {instance}", "instance-profile shop_1"} <= set(left)
    assert [one for one in left if NAME in one] == []
