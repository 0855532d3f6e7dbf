"""What the shared storage and the VMs are to be."""

from __future__ import annotations

from ...module_utils.json_types import Json
from ...module_utils.reconcile.values import UNKNOWN
from ..aws import policies
from . import cloud_init
from .data_keys import key_arn
from .layout import Layout, one_for_each_zone
from .settings import Settings

PATHS = {"nfs": cloud_init.EXPORT, "efs": "/", "ontap": "/ontap"}
RAID_DEVICES = ("sdd", "sde", "sdf", "sdg")
_NO_GROWTH = (
    "the NFS server's RAID 0 would not use the space. Set nfs_raid_disk_size to its present size, or first follow"
    " 'A larger share' in docs/stacks/eks_network_and_nfs.md"
)


def storage(settings: Settings, facts: Json, network: Json, secrets: Json) -> Json:
    """The cluster's EFS or ONTAP file system.

    Options for M(groundwork.platform.aws_storage): `efs` and `ontap`, of which at most one has an entry, and with ONTAP
    perhaps a `caller_policy`.
    """
    layout, is_ontap = Layout(settings, facts, network), settings.backend == "ontap"
    policy = {"name": f"{settings.prefix}-fsx-ontap", "document": policies.fsx_ontap(facts["caller"]["partition"])}
    return {
        "efs": [_efs(layout)] if settings.backend == "efs" else [],
        "ontap": [_ontap(layout) | secrets.get("ontap", {})] if is_ontap else [],
        "caller_policy": policy if is_ontap and settings.grant_fsx_to_caller else None,
    }


def vms(settings: Settings, facts: Json, network: Json, storage: Json) -> Json:
    """The NFS server and the jump VM, with the scripts of their first boot.

    Options for M(groundwork.platform.aws_instances): `instances`, with the keys `nfs` and `jump` where the inputs ask
    for them.
    """
    layout, instances = Layout(settings, facts, network), []
    login = {"public_key": settings.public_key}
    if "nfs" in settings.vms:
        setup: Json = login | {"admin": settings.nfs_vm_admin, "client_cidrs": sorted(layout.client_cidrs)}
        # Nodes mount the volumes, so the pods' block is no reason to replace a server that lacks it.
        first_boot: Json = setup | {"client_cidrs": [*layout.client_cidrs, *filter(None, [settings.pod_cidr])]}
        user_data = cloud_init.nfs_server(volume_ids=[f"GROUNDWORK_DISK_{one}" for one in RAID_DEVICES], **first_boot)
        disk = _disk(settings, "nfs_raid_disk") | {"refuse_growth": _NO_GROWTH}
        disks = [disk | {"device": f"/dev/{device}"} for device in RAID_DEVICES]
        own = {"disks": disks, "deletion_protection": settings.nfs_vm_deletion_protection}
        instances.append(_vm(layout, "nfs", "nfs-server", setup, user_data) | own)
    if "jump" in settings.vms:
        endpoint = "GROUNDWORK_ADDRESS_nfs" if settings.backend == "nfs" else managed_endpoint(settings, storage)
        share = (endpoint, PATHS[settings.backend]) if endpoint and settings.backend else ()
        setup = login | {
            "admin": settings.jump_vm_admin,
            "share": share,
            "mount_path": settings.jump_rwx_filestore_path,
        }
        instances.append(
            _vm(layout, "jump", "jump", setup, UNKNOWN if endpoint == UNKNOWN else cloud_init.jump_host(**setup))
        )
    return {"instances": instances}


def managed_endpoint(settings: Settings, storage: Json) -> str | None:
    key = {"efs": "efs/shared", "ontap": "ontap/shared/svm"}.get(settings.backend or "")
    return storage[key]["endpoint"] if key else None


def _efs(layout: Layout) -> Json:
    settings = layout.settings
    return {
        "key": "shared",
        "name": f"{settings.prefix}-efs",
        "subnets": layout.ids(one_for_each_zone(layout.own["private"])),
        "security_groups": layout.group_ids("workers"),
        "performance_mode": settings.efs_performance_mode,
        "throughput_mode": settings.efs_throughput_mode,
        "throughput": settings.efs_throughput_rate,
        "encrypted": True if settings.shared_storage_kms_key else settings.enable_efs_encryption,
        "kms_key": key_arn(layout.facts, settings.shared_storage_kms_key),
    }


def _ontap(layout: Layout) -> Json:
    settings, prefix = layout.settings, layout.settings.prefix
    in_two_zones = settings.aws_fsx_ontap_deployment_type == "MULTI_AZ_1"
    return {
        "key": "shared",
        "name": f"{prefix}-ontap-fs",
        "deployment_type": settings.aws_fsx_ontap_deployment_type,
        "subnets": layout.ids(one_for_each_zone(layout.own["private"])[: 2 if in_two_zones else 1]),
        "security_groups": layout.group_ids("workers"),
        "route_tables": _clients_tables(layout) if in_two_zones else [],
        "capacity": settings.aws_fsx_ontap_file_system_storage_capacity,
        "throughput": settings.aws_fsx_ontap_file_system_throughput_capacity,
        "kms_key": key_arn(layout.facts, settings.shared_storage_kms_key),
        "password_kms_key": key_arn(layout.facts, settings.passwords_kms_key),
        "svm_name": f"{prefix}-ontap-svm",
        "volume_name": f"{prefix.replace('-', '_')}_ontap_vol",
        "volume_tags": {"Name": f"{prefix}-ontap-vol"},
        "path": PATHS["ontap"],
    }


def _clients_tables(layout: Layout) -> list[str]:
    """A file system in two zones has a floating address, which only the tables that FSx is given can reach."""
    clients = layout.own["private"] + (layout.own["public"][:1] if layout.settings.vms.get("jump") else [])
    return list(dict.fromkeys(filter(None, map(layout.table_id, clients))))


def _vm(layout: Layout, key: str, name: str, setup: Json, user_data: str) -> Json:
    settings = layout.settings
    goes_with_it = settings.os_disk_delete_on_termination
    subnet = layout.own["public" if settings.vms[key] else "private"][0]
    return {
        "key": key,
        "name": f"{settings.prefix}-{name}",
        "type": getattr(settings, f"{key}_vm_type"),
        "image": {"owner": settings.vm_image_owner},
        "subnet": layout.ids([subnet])[0],
        "zone": subnet.zone,
        "security_groups": layout.group_ids("aux", "workers"),
        "public_ip": settings.vms[key],
        "public_key": settings.public_key,
        "root_disk": _disk(settings, "os_disk"),
        "keep_root_disk": None if goes_with_it is None else not goes_with_it,
        "kms_key": key_arn(layout.facts, settings.vm_disks_kms_key),
        "user_data": user_data,
        "setup": setup,
    }


def _disk(settings: Settings, inputs: str) -> Json:
    disk = {key: getattr(settings, f"{inputs}_{key}") for key in ("type", "size", "iops")}
    return disk | {"encrypted": settings.enable_ebs_encryption}
