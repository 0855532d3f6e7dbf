"""What a cloud accepts and then fails at stops the run, with the resource and the cloud's reason."""

import re

from lab.faults import Fault
from tests.soak.sample import each_journey, each_stack
from tests.soak.worlds import STACKS

WORDS = "Said by the lab"
HAS_A_WORK_REQUEST = re.compile(r"CreateImage|.*(LoadBalancer|Backend|Listener).*|DeleteTag|CascadeDeleteTagNamespace")

UNHEALTHY = {"health": {"issues": [{"code": "InternalFailure", "message": WORDS}]}}
TERMINATED = {"State": {"Name": "terminated"}, "StateReason": {"Message": WORDS}}
# By the call that makes it: the call that describes it, a field to know it by, and how it ends.
ENDINGS = {
    "CreateSubnet": ("DescribeSubnets", "SubnetId", {"State": "failed"}),
    "CreateNatGateway": ("DescribeNatGateways", "NatGatewayId", {"State": "failed", "FailureMessage": WORDS}),
    "CreateVpcEndpoint": ("DescribeVpcEndpoints", "ServiceName", {"State": "failed", "LastError": {"Message": WORDS}}),
    "CreateVolume": ("DescribeVolumes", "VolumeType", {"State": "error"}),
    "RunInstances": ("DescribeInstances", "InstanceType", TERMINATED),
    "CreateCluster": ("DescribeCluster", "roleArn", {"status": "FAILED"} | UNHEALTHY),
    "CreateNodegroup": ("DescribeNodegroup", "nodeRole", {"status": "CREATE_FAILED"} | UNHEALTHY),
    "CreateAddon": ("DescribeAddon", "addonName", {"status": "CREATE_FAILED"} | UNHEALTHY),
    "CreateDBInstance": ("DescribeDBInstances", "DBInstanceStatus", {"DBInstanceStatus": "failed"}),
    "CreateFileSystem": ("DescribeFileSystems", "LifeCycleState", {"LifeCycleState": "error"}),
}
SYSTEM_FAILED = {"Lifecycle": "FAILED", "FailureDetails": {"Message": WORDS}}
FSX_FAILED = {"Lifecycle": "FAILED", "LifecycleTransitionReason": {"Message": WORDS}}
# Two of these calls have the names of other services' calls.
FSX_ENDINGS = {
    "CreateFileSystem": ("DescribeFileSystems", "OwnerId", SYSTEM_FAILED),
    "CreateStorageVirtualMachine": ("DescribeStorageVirtualMachines", "StorageVirtualMachineId", FSX_FAILED),
    "CreateVolume": ("DescribeVolumes", "VolumeId", FSX_FAILED),
}


def assert_stopped(run, *words):
    assert run.code, run.output
    said = " ".join(re.findall(r"could not \w+ \w+/\S+: .*", run.text))
    assert [word for word in words if word not in said] == [], run.output


def end_each(value, field, ending):
    if isinstance(value, dict) and field in value:
        value.update(ending)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            end_each(item, field, ending)


@each_journey(("oci_openshift", "destroy"), among=["oci_openshift"])
def test_a_failed_work_request_is_told_and_the_next_run_finishes(world, journey, sweep):
    undisturbed = world.undisturbed(journey)

    def check(operation):
        world.begin(journey)
        with world.meddling(lambda call: Fault(fail_work_request=WORDS) if call.operation == operation else None):
            assert_stopped(world.go(journey, wait_timeout=6), WORDS)
        run = world.go(journey)
        assert run.code == 0, run.output
        world.assert_holds(undisturbed.essence)

    sweep(sorted(filter(HAS_A_WORK_REQUEST.fullmatch, {call.operation for call in undisturbed.writes})), check)


@each_stack(among=["aws_eks", "ipa", "more_of_eks", "more_of_ipa"])
def test_a_resource_that_ends_in_a_failed_state_is_told(world, stack, sweep):
    endings = ENDINGS if stack in STACKS else FSX_ENDINGS

    def check(operation):
        (describe, field, ending), seen = endings[operation], set()

        def meddle(call):
            seen.add(call.operation)
            is_due = call.operation == describe and operation in seen
            return Fault(rewrite=lambda result: end_each(result, field, ending)) if is_due else None

        world.begin("build")
        with world.meddling(meddle):
            run = world.go("build", wait_timeout=15)
        assert_stopped(run, WORDS if WORDS in str(ending) else next(iter(ending.values())))

    sweep(sorted(endings.keys() & {call.operation for call in world.undisturbed("build").writes}), check)
