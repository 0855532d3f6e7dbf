from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import instances

from lab.aws import REGION
from tests.eks import public_key
from tests.integration.aws import account


def test_an_adoption_may_change_a_root_disks_type_and_not_its_size_which_would_restart_the_vm(aws):
    module = aws(instances.OPERATION, adopt=True)
    network = account.own_network(module.lab)
    vm = {"key": "a", "name": "a", "subnet": network["subnets"]["private"][0], "zone": f"{REGION}a"}
    vm |= {"security_groups": network["groups"][:1], "public_key": public_key()}
    module(instances=[vm | {"root_disk": {"size": 20}}])
    live = account.named(module.lab, "instance", "a-vm")
    marks = [{"Key": name} for name in account.tags(live) if name.startswith("groundwork")]
    module.lab.client("ec2").delete_tags(Resources=[live["InstanceId"]], Tags=marks)

    def refusals(**root_disk):
        return module(instances=[vm | {"root_disk": root_disk}], phase="plan")["refusals"]

    assert refusals(size=20, type="gp2") == []
    [refusal] = refusals(size=30)
    assert "an adoption never restarts" in refusal
