"""The VMs' user data, and its scripts, run against stand-ins for the programs that touch devices."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.cloud_init import jump_host, nfs_server
from hypothesis import given
from hypothesis import strategies as st

from tests.lab.vm import Vm
from tests.playbooks import ROOT

SCHEMA = ROOT / ".tools/cloud-init/schema.json"
LOGIN = {"admin": "admin", "public_key": "ssh-ed25519 AAAA someone@example.org\n"}
VOLUMES = ["vol-0a", "vol-0b", "vol-0c", "vol-0d"]
CIDRS = ["10.0.1.0/24", "10.0.0.0/24"]
NFS = nfs_server(**LOGIN, volume_ids=VOLUMES, client_cidrs=CIDRS)
JUMP = jump_host(**LOGIN, share=("10.0.0.5", "/export"), mount_path="/viya-share")
LONE_JUMP = jump_host(**LOGIN, share=None, mount_path="")
MEMBER = "TYPE=linux_raid_member\nUUID=old\nLABEL=ip-10-0-0-9:nfs-raid\n"
FILES = "TYPE=ext4\nUUID=old-files\nUUID_SUB=other\n"
DISKS = "/dev/nvme4n1 /dev/nvme3n1 /dev/nvme2n1 /dev/nvme0n1"
CREATE = "mdadm --create /dev/md/nfs-raid --level=0 --metadata=1.2 --raid-devices=4"
PIECES = ["'", '"', "\\", "\n", "\r", "\t", " ", "#", ": ", "$(x)", "`x`", "{{ x }}", "\x85", "\u2028", "\\040", "- "]
HOSTILE = st.lists(st.sampled_from(PIECES) | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4))


@pytest.fixture
def vm(tmp_path):
    return Vm(tmp_path)


def attach(vm, holds=("",) * 4, late=False):
    """Neither the root disk nor the instance store is where a guess would put it."""
    vm.attach("nvme1n1", "vol0a0", "PTTYPE=gpt\n")
    vm.attach("nvme5n1", "AWS1234")
    for disk, volume, held in zip(DISKS.split(), VOLUMES, holds, strict=True):
        vm.attach(disk.removeprefix("/dev/"), volume.replace("-", ""), held, late)


def assert_serves(vm, uuid):
    result = vm.boot(NFS)
    assert result.returncode == 0, result.stderr
    assert vm.read("etc/fstab").splitlines()[1:] == [f"UUID={uuid} /export ext4 defaults,acl,nofail 0 2"]
    assert vm.calls("exportfs") == ["exportfs -ra"]


def assert_stops(vm, message):
    result = vm.boot(NFS)
    assert result.returncode == 1
    assert message in result.stderr
    assert vm.calls("mkfs", "mount", "exportfs") == []
    assert "--create" not in vm.read("calls")


@pytest.mark.skipif(not SCHEMA.exists(), reason="`make test` gets cloud-init's schema only where there is apt")
@pytest.mark.parametrize("text", [NFS, JUMP, LONE_JUMP], ids=["nfs", "jump", "lone jump"])
def test_cloud_inits_own_schema_accepts_it(text):
    schema, config = json.loads(SCHEMA.read_text()), yaml.safe_load(text)
    jsonschema.Draft4Validator(schema).validate(config)
    # The schema lets unknown keys pass.
    assert set(config) <= {key for part in schema["$defs"].values() for key in part.get("properties", ())}


def test_placeholders_can_be_replaced_in_the_text():
    tokens = [f"__VOLUME-{index}__" for index in range(4)]
    text = nfs_server(**LOGIN, volume_ids=tokens, client_cidrs=CIDRS[::-1])
    for token, volume in zip(tokens, VOLUMES, strict=True):
        text = text.replace(token, volume)
    assert text == NFS
    text = jump_host(**LOGIN, share=("__END-POINT__", "/export"), mount_path="/viya-share")
    assert text.replace("__END-POINT__", "10.0.0.5") == JUMP


@given(HOSTILE.map("".join))
def test_hostile_text_stays_text(text):
    user_data = jump_host(admin=text, public_key=f"k{text}k", share=(f"h{text}", f"/{text}"), mount_path=f"/m{text}")
    assert user_data.startswith("#cloud-config\n")
    assert user_data.isascii()
    config = yaml.safe_load(user_data)
    assert (config["user"]["name"], config["ssh_authorized_keys"]) == (text, [f"k{text}k"])
    script, folder, entry = shlex.split(config["write_files"][-1]["content"].partition("nfs-common\n")[2])
    assert (script, folder) == ("/usr/local/lib/groundwork/share.sh", f"/m{text}")
    fields = [re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), one) for one in re.split("[\x01- ]", entry)]
    assert fields[:3] == [f"h{text}:/{text}", folder, "nfs"]
    assert len(fields) == 6


@pytest.mark.parametrize("word", ["", "*", "10.0.0.0/8 *", "10.0.0.0/8(ro)", "10.0.0.0/8\n", "-x"])
def test_what_exports_could_misread_is_refused(word):
    with pytest.raises(GroundworkError, match="is not a CIDR"):
        nfs_server(**LOGIN, volume_ids=VOLUMES, client_cidrs=[word])


@pytest.mark.parametrize("path", ["", "/", "/.", "share", "/a\0b", "/" + "a" * 9000], ids=lambda path: repr(path[:9]))
def test_an_impossible_mount_path_is_refused(path):
    with pytest.raises(GroundworkError):
        jump_host(**LOGIN, share=("host", "/"), mount_path=path)


def test_blank_disks_that_come_late_become_the_share_once(vm):
    attach(vm, late=True)
    assert_serves(vm, "new-files")
    assert vm.calls("mdadm", "mkfs", "mount", "chown") == [
        f"{CREATE} {DISKS}",
        "mkfs -t ext4 /dev/md/nfs-raid",
        "mount /dev/md/nfs-raid /export -o acl",
        "chown nobody:nogroup /export",
    ]
    assert (vm.root / "export").stat().st_mode & 0o777 == 0o777
    options = "rw,no_root_squash,async,insecure,fsid=0,crossmnt,no_subtree_check,mountpoint"
    assert vm.read("etc/exports.d/groundwork.exports") == "".join(f"/export {one}({options})\n" for one in CIDRS[::-1])

    vm.put("export/data")
    assert_serves(vm, "new-files")
    assert vm.calls("mdadm", "mkfs", "mount", "chown", "apt-get") == []


def test_xen_disks_are_found_by_their_letters(vm):
    for letter in "abdefg":
        vm.attach(f"xvd{letter}")
    assert_serves(vm, "new-files")
    assert vm.calls("mdadm") == [f"{CREATE} /dev/xvdd /dev/xvde /dev/xvdf /dev/xvdg"]


@pytest.mark.parametrize(
    ("state", "calls"),
    [
        (None, [f"mdadm --assemble /dev/md/nfs-raid {DISKS}"]),
        ("inactive", ["mdadm --stop /dev/md126", f"mdadm --assemble /dev/md/nfs-raid {DISKS}"]),
        ("read-auto", []),
    ],
)
def test_a_new_vm_finds_the_old_data_however_far_udev_got(vm, state, calls):
    attach(vm, [MEMBER] * 4)
    vm.put("array", FILES)
    vm.put("export/data")
    if state:
        vm.put("dev/md126", FILES)
        for disk in ("nvme2n1", "nvme3n1"):
            vm.put(f"sys/block/{disk}/holders/md126/md/array_state", state)
    assert_serves(vm, "old-files")
    assert vm.calls("mdadm", "mkfs", "chown") == calls


@pytest.mark.parametrize(
    ("holds", "message"),
    [
        (["", "", "TYPE=xfs\n", ""], "nvme2n1 holds other data (xfs)"),
        (["", "", "", "PTTYPE=gpt\n"], "nvme0n1 holds other data (gpt)"),
        ([MEMBER, MEMBER, "", MEMBER], "1 of the 4 disks are blank"),
        ([MEMBER, MEMBER, MEMBER, MEMBER.replace("old", "other")], "different arrays"),
        *((["", f"FAILS={status}", "", ""], f"nvme3n1 failed ({status})") for status in (2, 4, 8)),
    ],
)
def test_disks_that_are_not_proven_blank_are_left_alone(vm, holds, message):
    attach(vm, holds)
    assert_stops(vm, message)
    assert vm.calls("mdadm") == []


def test_a_disk_that_cannot_be_read_is_not_taken_for_blank(vm):
    attach(vm)
    (vm.root / "dev/nvme2n1").unlink()
    assert_stops(vm, "nvme2n1 can't be read")


@pytest.mark.parametrize(
    ("holds", "message"),
    [("TYPE=LVM2_member\n", "other data (LVM2_member)"), ("FAILS=2", "failed (2)"), ("", "damaged file system")],
)
def test_an_array_that_is_not_proven_blank_is_left_alone(vm, holds, message):
    attach(vm, [MEMBER] * 4)
    vm.put("array", holds)
    vm.put("spare-superblock")
    assert_stops(vm, message)


@pytest.mark.parametrize("program", ["dpkg", "mdadm", "mkfs", "mount", "chown", "systemctl"])
def test_the_next_boot_finishes_one_that_was_cut_off(vm, program):
    attach(vm)
    vm.put("no-packages")
    vm.put("cut-after", program)
    assert vm.boot(NFS).returncode != 0
    before = vm.calls("mdadm", "mkfs")
    assert_serves(vm, "new-files")
    assert [call.split()[0] for call in before + vm.calls("mdadm", "mkfs")] == ["mdadm", "mkfs"]
    assert (vm.root / "export").stat().st_mode & 0o777 == 0o777


def test_the_jump_vm_waits_for_the_share_and_prepares_it_once(vm):
    folder = "a b/'$(mkdir x)\n#*"
    text = jump_host(**LOGIN, share=("10.0.0.5", "/export"), mount_path=f"/{folder}")
    vm.put("unreachable")
    assert vm.boot(text).returncode == 0
    assert len(vm.calls("mount")) == len(vm.calls("chown")) == 2
    assert (vm.root / folder / "pvs").stat().st_mode & 0o777 == 0o777
    assert not (vm.root / "x").exists()

    assert vm.boot(text).returncode == 0
    assert vm.calls("mount", "chown") == []
    [entry] = vm.read("etc/fstab").splitlines()[1:]
    assert entry.startswith(r"10.0.0.5:/export /a\040b/'$(mkdir\040x)\012\043* nfs rsize=1048576,")


def test_without_a_share_the_jump_vm_mounts_nothing(vm):
    assert vm.boot(LONE_JUMP).returncode == 0
    assert vm.calls("mount") == []
