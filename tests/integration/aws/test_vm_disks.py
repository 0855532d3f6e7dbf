"""No disk grows unless its VM uses the space. tests/real/vm shows what a real one does with a larger disk."""

from tests.integration.aws import account
from tests.integration.aws.account import named


def raid_disks(lab):
    return [one["VolumeId"] for one in account.every(lab, "volume") if account.tags(one)["Name"].endswith("server-vm")]


def test_larger_raid_disks_are_refused_until_they_have_been_grown_by_hand(built):
    built.set(nfs_raid_disk_size=256, tags={"team": "web"})
    text = built.refused()
    assert "has 128 GiB, and is not enlarged to 256" in text
    assert "Set nfs_raid_disk_size to its present size" in text

    built.set(tags={"team": "data", "stage": "test"})
    for disk in raid_disks(built.lab):
        built.lab.client("ec2").modify_volume(VolumeId=disk, Size=256)
    built.assert_settled()


def test_a_vm_restarts_for_a_larger_root_disk_and_for_no_other_change_of_a_disk(built):
    lab = built.lab
    built.set(os_disk_type="gp3", nfs_raid_disk_type="gp3")
    assert "restarts at once" not in built.site().text
    assert built.written().count("ModifyVolume") == 6
    assert "StopInstances" not in built.written()

    built.set(os_disk_size=80)
    assert "restarts at once, for its larger root disk" in built.site().text
    writes = [(one.operation, str(one.params)) for one in lab.writes() if one.status < 300]
    for name in ("demo-nfs-server-vm", "demo-jump-vm"):
        vm = named(lab, "instance", name)
        [root] = [one["Ebs"] for one in vm["BlockDeviceMappings"] if one["DeviceName"] == vm["RootDeviceName"]]
        own = [operation for operation, params in writes if vm["InstanceId"] in params or root["VolumeId"] in params]
        assert (own, vm["State"]["Name"]) == (["ModifyVolume", "StopInstances", "StartInstances"], "running")
