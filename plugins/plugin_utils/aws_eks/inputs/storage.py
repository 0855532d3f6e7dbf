"""The inputs of the shared storage and the VMs."""

from __future__ import annotations

import base64
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, ValidationInfo, field_validator

from ....module_utils.aws.disks import DISKS
from ...models.declare import Switch, Text, Whole, between, folders_of, locate, matching, must_be, one_of
from ...models.sections import Section
from .values import InstanceType, KmsKey

THROUGHPUTS = (128, 256, 512, 1024, 2048, 4096)
_BACKENDS = {("standard", "nfs"): "nfs", ("ha", "nfs"): "efs", ("ha", "efs"): "efs", ("ha", "ontap"): "ontap"}
_KEY = re.compile(r"(ssh-rsa|ssh-ed25519)\s+([A-Za-z0-9+/]+=*)(\s.*)?")
_MAX_KEY_FILE = 16384

Login = Annotated[str, matching(r"[a-z_][a-z0-9_-]{0,31}", "a Linux user's name")]
OntapPassword = Annotated[
    SecretStr | None,
    must_be(
        "8 to 50 characters with a letter and a digit",
        lambda secret: re.fullmatch(r"(?=.*[A-Za-z])(?=.*\d).{8,50}", secret.get_secret_value()),
    ),
]
_VM_TYPE = "Its instance type, of x86. Without it, a new VM is m6in.xlarge, and an existing one stays as it is."


class Storage(Section):
    storage_type: Annotated[str, one_of("standard", "ha", "none")] = Field(
        "standard", description="standard is an NFS server VM, and ha is EFS or ONTAP."
    )
    storage_type_backend: Annotated[str, one_of("nfs", "efs", "ontap", "none")] = Field(
        "nfs", description="For ha, ontap. Anything else there means EFS."
    )
    efs_performance_mode: Annotated[str, one_of("generalPurpose", "maxIO")] = Field(
        "generalPurpose", description="It can't be changed."
    )
    efs_throughput_mode: Annotated[str, one_of("bursting", "provisioned")] | None = Field(
        None, description="EFS's mode. Without it, a new one is bursting, and an existing one stays as it is."
    )
    efs_throughput_rate: Annotated[Whole, between(1, 1024)] = Field(1024, description="In MiB/s, if provisioned.")
    enable_efs_encryption: Switch | None = Field(
        None, description="It can't be changed. Without it, a new EFS is encrypted."
    )
    shared_storage_kms_key: KmsKey = Field(None, description="Encrypt EFS or ONTAP with this. It can't be changed.")
    aws_fsx_ontap_deployment_type: Annotated[str, one_of("SINGLE_AZ_1", "MULTI_AZ_1")] = Field(
        "SINGLE_AZ_1", description="MULTI_AZ_1 needs private subnets in two zones. It can't be changed."
    )
    aws_fsx_ontap_file_system_storage_capacity: Annotated[Whole, between(1024, 196608)] = Field(
        1024, description="In GiB. It only grows, by at least 10%."
    )
    aws_fsx_ontap_file_system_throughput_capacity: Annotated[
        Whole, must_be(f"one of {', '.join(map(str, THROUGHPUTS))}", THROUGHPUTS.__contains__)
    ] = Field(256, description="In MB/s.")
    aws_fsx_ontap_fsxadmin_password: OntapPassword = Field(None, description="Without it, one is generated.")
    aws_fsx_ontap_svmadmin_password: OntapPassword = Field(None, description="Without it, vsadmin has none.")
    grant_fsx_to_caller: Switch = Field(
        False, description="With ONTAP, attach a policy for FSx to the user or role that runs this."
    )

    ssh_public_key: str = Field("~/.ssh/id_rsa.pub", description="The VMs' key file. It is read only if there is a VM.")
    vm_image_owner: Annotated[Text | None, matching(r"\d{12}", "an account's 12 digits, in quotes")] = Field(
        None,
        description="The account whose Ubuntu 24.04 a new VM gets. Canonical's is known for the usual regions, GovCloud"
        " and China.",
    )
    create_jump_vm: Switch = Field(True, description="Make a VM that mounts the shared storage.")
    create_jump_public_ip: Switch = Field(True, description="Give it a public address.")
    jump_vm_admin: Login = Field("jumpuser", description="Its login.")
    jump_vm_type: InstanceType | None = Field(None, description=_VM_TYPE)
    jump_rwx_filestore_path: Annotated[str, matching(r"/[^\0\n]+", "an absolute path")] = Field(
        "/viya-share", description="Where it mounts the storage."
    )
    create_nfs_public_ip: Switch = Field(False, description="Give the NFS server a public address.")
    nfs_vm_admin: Login = Field("nfsuser", description="Its login.")
    nfs_vm_type: InstanceType | None = Field(None, description=_VM_TYPE)
    nfs_vm_deletion_protection: Switch | None = Field(
        None, description="Refuse to delete or replace it. Without it, its protection stays as it is."
    )
    nfs_raid_disk_size: Whole = Field(128, description="In GiB, for each of its four disks. A run never enlarges them.")
    nfs_raid_disk_type: Annotated[str, one_of(*DISKS)] = Field("gp2", description="Their type.")
    nfs_raid_disk_iops: Whole = Field(0, description="Their IOPS, where the type takes any.")
    os_disk_size: Annotated[Whole, between(8, 16384)] = Field(
        64, description="The VMs' root disks, in GiB. A larger size restarts the VMs."
    )
    os_disk_type: Annotated[str, one_of("standard", "gp2", "gp3", "io1", "io2")] = Field(
        "standard", description="Their type."
    )
    os_disk_iops: Whole = Field(0, description="Their IOPS, where the type takes any.")
    os_disk_delete_on_termination: Switch | None = Field(
        None,
        description="Whether a root disk goes with its VM. Without it, a new one does, and others stay as they are.",
    )
    vm_disks_kms_key: KmsKey = Field(
        None, description="Encrypt the VMs' disks, the NFS server's four too, with this. It can't be changed."
    )
    storage_class_kms_key: KmsKey = Field(None, description="Encrypt the default storage class's volumes with this.")
    passwords_kms_key: KmsKey = Field(
        None, description="Encrypt the databases' and ONTAP's passwords in Secrets Manager with this."
    )

    @field_validator("ssh_public_key")
    @classmethod
    def _find_key(cls, name: str, info: ValidationInfo) -> str:
        # Whether it may be missing depends on other inputs.
        with suppress(ValueError):
            return str(locate(name, folders_of(info)))
        return name

    @cached_property
    def backend(self) -> str | None:
        """None for a pair that makes no sense."""
        return "none" if self.storage_type == "none" else _BACKENDS.get((self.storage_type, self.storage_type_backend))

    @cached_property
    def vms(self) -> dict[str, bool]:
        """Each VM that is desired, and whether it has a public address."""
        nfs = {"nfs": self.create_nfs_public_ip} if self.backend == "nfs" else {}
        return nfs | ({"jump": self.create_jump_public_ip} if self.create_jump_vm else {})

    @cached_property
    def public_key(self) -> str:
        """Empty if the file is not needed or holds no key that EC2 takes."""
        with suppress(OSError, ValueError), Path(self.ssh_public_key).open(encoding="utf-8-sig") as file:
            match = self.vms and _KEY.fullmatch(file.read(_MAX_KEY_FILE).strip())
            if match and match[1].encode() in base64.b64decode(match[2], validate=True):
                return f"{match[1]} {match[2]}"
        return ""
