"""The user data of the NFS VM and the jump VM."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

import yaml

from ...module_utils.errors import GroundworkError

EXPORT = "/export"
# With `mountpoint`, the root disk's empty folder is never served in the array's place.
_EXPORT_OPTIONS = "rw,no_root_squash,async,insecure,fsid=0,crossmnt,no_subtree_check,mountpoint"
_MOUNT_OPTIONS = "rsize=1048576,wsize=1048576,hard,timeo=600,retrans=2,noresvport,_netdev,nofail"
_FILES = Path(__file__).with_name("files")
_INSTALLED = "/usr/local/lib/groundwork"
# Unlike runcmd, this runs at every boot, so a restart finishes what was cut off.
_AT_BOOT = "/var/lib/cloud/scripts/per-boot/groundwork.sh"
_LARGEST = 16_000


def nfs_server(*, admin: str, public_key: str, volume_ids: list[str], client_cidrs: list[str]) -> str:
    """`volume_ids` are in the order of their attachments, from /dev/sdd on."""
    # exports(5) has no quoting that keeps a client from being read as options or a wildcard.
    for what, words in (("a volume id", volume_ids), ("a CIDR", client_cidrs)):
        for word in words:
            if not re.fullmatch(r"\w[\w.:/-]*", word, re.ASCII):
                raise GroundworkError(f"{word!r} is not {what}")
    exports = [f"{EXPORT} {cidr}({_EXPORT_OPTIONS})" for cidr in sorted(set(client_cidrs))]
    steps = {"raid.sh": [EXPORT, *volume_ids], "export.sh": exports}
    return _cloud_config(admin, public_key, ["mdadm", "nfs-kernel-server"], steps)


def jump_host(*, admin: str, public_key: str, share: tuple[str, str] | None, mount_path: str) -> str:
    """`share` is an endpoint and a path."""
    steps = {}
    if share:
        if not mount_path.startswith("/") or not mount_path.strip("/."):
            raise GroundworkError(f"the share's mount path must be an absolute path below /, not {mount_path!r}")
        entry = f"{_fstab_field(':'.join(share))} {_fstab_field(mount_path)} nfs {_MOUNT_OPTIONS} 0 0"
        steps["share.sh"] = [mount_path, entry]
    return _cloud_config(admin, public_key, ["nfs-common"], steps)


def _fstab_field(text: str) -> str:
    return re.sub(r"[\x01-\x20#\\]", lambda match: f"\\{ord(match[0]):03o}", text)


def _cloud_config(admin: str, public_key: str, packages: list[str], steps: dict[str, list[str]]) -> str:
    steps = {"packages.sh": packages} | steps
    commands = [shlex.join([f"{_INSTALLED}/{script}", *arguments]) for script, arguments in steps.items()]
    files = {f"{_INSTALLED}/{script}": (_FILES / script).read_text(encoding="utf-8") for script in steps}
    files[_AT_BOOT] = "\n".join(["#!/bin/sh", "set -e", *commands, ""])
    if "\0" in files[_AT_BOOT]:
        raise GroundworkError("a path can't hold a NUL character")
    config = {
        # Renames the image's own user. With its group named, useradd also takes a name that a group has, as `admin`.
        # str.__str__ gives plain text for Ansible's subclasses, which safe_dump refuses.
        "user": {"name": str.__str__(admin), "primary_group": str.__str__(admin)},
        "ssh_authorized_keys": [str.__str__(public_key).strip()],
        "package_update": True,
        "package_upgrade": True,
        "packages": packages,
        "write_files": [{"path": path, "permissions": "0755", "content": text} for path, text in files.items()],
    }
    # A folded line could split a placeholder, which is later replaced in this text.
    text = "#cloud-config\n" + yaml.safe_dump(config, sort_keys=False, width=sys.maxsize)
    if len(text) > _LARGEST:
        raise GroundworkError(f"the VM's user data has {len(text)} bytes, and EC2 takes 16 KB")
    return text
