"""The life of a share, in four boots. Each fixture goes on from the one before, so the tests keep their order."""

import re
import subprocess
import textwrap
from contextlib import ExitStack

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from lab.aws import AwsLab
from lab.aws.control_planes import stop_idle
from lab.kube import ChartServer
from lab.qemu import IMAGE
from lab.vm import Vm
from tests.eks import EksProject
from tests.integration.aws import account
from tests.playbooks import ROOT
from tests.real.vm.guests import CONTENT, JUMP, SERVER, Site

SHARE = "/viya-share"


@pytest.fixture(scope="module")
def first_boot(tmp_path_factory):
    if not IMAGE.exists():
        pytest.skip("`make test-vm` builds the image that this boots")
    folder = tmp_path_factory.mktemp("vms")
    with ExitStack() as stack:
        stack.callback(stop_idle)
        project = EksProject(stack.enter_context(AwsLab(folder / "lab")), folder / "project")
        charts = stack.enter_context(ChartServer(tmp_path_factory.mktemp("charts")))
        project.wait_timeout = 600
        project.set(nfs_raid_disk_size=1, os_disk_size=8, addon_chart_repository=charts.open_url)
        project.set(addon_nfs_csi=True, addon_shared_storage_class=True)
        project.site()
        site = Site(project, folder, stack)
        site.start(SERVER, order=(0, 1, 2, 3, 4))
        site.start(JUMP)
        site.await_setup(SERVER)
        site.await_setup(JUMP)
        outputs = project.outputs()
        write = f"{CONTENT} | dd of={outputs['jump_rwx_filestore_path']}/pvs/file bs=1M conv=fsync"
        site.guests[JUMP].run(f"runuser -u {outputs['jump_admin_username']} -- sh -c '{write}'")
        yield site


@pytest.fixture(scope="module")
def restarted(first_boot):
    """A run restarts the server for a larger root disk. Its other disks were enlarged, and come in another order."""
    site = first_boot
    for volume in site.volumes(SERVER)[1:]:
        site.lab.client("ec2").modify_volume(VolumeId=volume, Size=2)
    site.project.set(nfs_raid_disk_size=2, os_disk_size=16)
    site.project.site()
    stopped = [one.params["InstanceIds"] for one in site.lab.writes() if one.operation == "StopInstances"]
    assert [account.named(site.lab, "instance", SERVER)["InstanceId"]] in stopped
    site.guests[SERVER].shut_down()
    site.start(SERVER, order=(4, 2, 0, 1, 3))
    site.await_setup(SERVER)
    return site


@pytest.fixture(scope="module")
def replaced(restarted):
    """A run replaces the server, for another login. The disks come in a third order."""
    site = restarted
    before = site.volumes(SERVER)
    site.project.set(nfs_vm_admin="admin")
    site.project.site(allow_delete="vms/nfs,vms/jump")
    after = site.volumes(SERVER)
    assert (after[0] != before[0], after[1:]) == (True, before[1:])
    site.guests[SERVER].shut_down()
    site.start(SERVER, order=(3, 4, 1, 2, 0))
    site.await_setup(SERVER)
    return site


def gib(guest, folder):
    """The file system's size, rounded up, since it keeps a part for itself."""
    return int(guest.run(f"df --block-size=1G --output=size {folder}").split()[-1])


def assert_admin_logs_in(site, address, admin):
    key = Ed25519PrivateKey.from_private_bytes(b"1" * 32)
    text = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()).decode()
    site.guests[JUMP].run(f"umask 077; echo '{text}' >/root/key")
    ssh = "ssh -q -i /root/key -o BatchMode=yes -o StrictHostKeyChecking=accept-new"
    assert site.guests[JUMP].run(f"{ssh} {admin}@{address} 'sudo -n id -un 2>/dev/null'") == "root"


def test_the_jump_vm_wrote_to_a_share_of_all_four_disks(first_boot):
    first_boot.guests[SERVER].run(f"{CONTENT} | cmp - /export/pvs/file")
    assert gib(first_boot.guests[JUMP], SHARE) == 4


def test_the_share_mounts_as_the_storage_class_says(first_boot):
    first_boot.mount_as_the_class_says("/mnt/class")
    first_boot.assert_file_is_in("/mnt/class")


def test_the_outputs_path_mounts_by_nfs_3_and_not_by_4(first_boot):
    source = "{rwx_filestore_endpoint}:{rwx_filestore_path}".format(**first_boot.project.outputs())
    first_boot.mount("/mnt/outputs", source, "defaults")
    first_boot.assert_file_is_in("/mnt/outputs")
    assert "vers=3" in first_boot.guests[JUMP].run("findmnt /mnt/outputs")
    with pytest.raises(RuntimeError, match="No such file or directory"):
        first_boot.mount("/mnt/four", source, "nfsvers=4.1")


@pytest.mark.parametrize(("name", "key"), [(SERVER, "nfs"), (JUMP, "jump")])
def test_the_admin_logs_in_with_the_key_and_may_be_root(first_boot, name, key):
    admin = first_boot.project.outputs()[f"{key}_admin_username"]
    assert_admin_logs_in(first_boot, first_boot.guests[name].address, admin)


@pytest.mark.parametrize(
    ("name", "look"),
    [
        (SERVER, "cat etc/exports.d/*; grep -o ' /export .*' etc/fstab; stat -c %a export"),
        (JUMP, "grep nfs etc/fstab; stat -c %a viya-share viya-share/pvs"),
    ],
    ids=["server", "jump"],
)
def test_the_stand_in_is_left_as_the_real_vm_is(first_boot, tmp_path, name, look):
    vm = Vm(tmp_path)
    for number, volume in enumerate(first_boot.volumes(name)[1:], 1):
        vm.attach(f"nvme{number}n1", volume.replace("-", ""))
    assert vm.boot(account.user_data(first_boot.lab, name)).returncode == 0
    seen = subprocess.check_output(["bash", "-ec", look], cwd=tmp_path, text=True)
    assert seen.strip() == first_boot.guests[name].run(f"cd /; {look}")


def test_a_client_keeps_its_mount_while_the_server_restarts_with_its_disks_in_another_order(restarted):
    restarted.assert_file_is_in(SHARE)


def test_the_restart_gives_the_root_disks_space_and_not_that_of_the_raid_disks(restarted):
    server = restarted.guests[SERVER]
    assert server.run("lsblk --nodeps --noheadings --output SIZE").split().count("2G") == 4
    assert (gib(server, "/"), gib(server, "/export")) == (16, 4)


def test_the_manuals_steps_enlarge_the_share_and_keep_its_data(restarted):
    page = (ROOT / "docs/stacks/eks_network_and_nfs.md").read_text()
    [steps] = re.findall(r"```sh\n([^`]*devicesize[^`]*)```", page)
    restarted.guests[SERVER].run(textwrap.dedent(steps))
    restarted.assert_file_is_in(SHARE)
    assert gib(restarted.guests[JUMP], SHARE) == 8


def test_a_new_server_with_a_new_root_disk_serves_the_file(replaced):
    replaced.mount_as_the_class_says("/mnt/new")
    replaced.assert_file_is_in("/mnt/new")
    assert_admin_logs_in(replaced, replaced.guests[SERVER].address, "admin")
