"""The aws_instances module."""

from __future__ import annotations

from ... import ownership
from ...operation import Params, list_of, option
from ...reconcile.model import Desired
from ...reconcile.run import Part
from ...reconcile.values import Ref
from .. import disks
from ..cloud import Cloud
from ..hidden import Script
from ..kinds.disk import Disk
from ..kinds.gateways import Address
from ..kinds.instance import FROM_DELETION, Instance
from ..kinds.key_pair import KeyPair, without_comment
from ..part import KEY, aws_operation, is_destroy
from ..partitions import UBUNTU_OWNERS, partition_of
from ..tags import marked
from .encryption import key_arn, key_option

UBUNTU = "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*"
DISK = disks.OPTIONS | {
    "encrypted": option(
        "bool",
        "Without it, a new one is encrypted, and an existing one stays as it is."
        " V(false) leaves it to the account's default.",
    )
}
INSTANCE = {
    "key": KEY,
    "name": option("str", "It is called NAME-vm, its key pair NAME-admin and its address NAME-eip.", required=True),
    "type": option(
        "str",
        f"Its type. A change restarts it. Without it, a new one is V({Instance.at_creation['type']}), and an existing"
        " one stays as it is.",
    ),
    "image": option(
        "dict",
        "The newest image that fits is used. A newer one never replaces the instance.",
        apply_defaults=True,
        options={
            "owner": option("str", "The account that publishes it. Without it, Ubuntu's in this partition."),
            "name": option("str", "A pattern of its name.", default=UBUNTU),
        },
    ),
    "subnet": option("str", "Its subnet's id.", required=True),
    "zone": option("str", "That subnet's zone.", required=True),
    "security_groups": option("list", "The ids of its security groups.", elements="str", required=True),
    "public_ip": option("bool", "Whether it has an Elastic IP.", default=False),
    "public_key": option("str", "An SSH public key.", required=True, no_log=False),
    "root_disk": option(
        "dict",
        "The EBS volume that it boots from. A larger size restarts it, so that it uses the space.",
        options=DISK,
        required=True,
    ),
    "keep_root_disk": option(
        "bool", "Whether the root disk outlives it. Without it, a new one does not, and an existing one stays as it is."
    ),
    "kms_key": key_option("all its disks, which it makes encrypted. A disk's key can't be changed."),
    "deletion_protection": option(
        "bool",
        "Have EC2 refuse to terminate it. V(false) lifts only a protection that this option set. Without it, the"
        " protection stays as it is.",
    ),
    "disks": list_of(
        "Disks that outlive it, and move to its replacement.",
        {
            "device": option("str", "Where it is attached, such as V(/dev/sdd).", required=True),
            **DISK,
            "refuse_growth": option("str", "Refuse a larger size for an existing disk, and give this as the reason."),
        },
        default=[],
    ),
    "user_data": option(
        "str",
        "For its first boot. In it, C(GROUNDWORK_DISK_sdd) stands for the id of that disk. Likewise,"
        " C(GROUNDWORK_ADDRESS_KEY) stands for"
        " the private address of an instance that is listed before it.",
        default="",
    ),
    "setup": option(
        "dict",
        "The facts that the user data is made from. When one changes, the instance is replaced. A change to the user"
        " data alone does nothing.",
        default={},
    ),
}


def build(cloud: Cloud) -> Part:
    instance, disk, key_pair, address = Instance(cloud), Disk(cloud), KeyPair(cloud), Address(cloud)
    part = Part([instance, disk, key_pair, address])
    earlier: dict[str, Ref] = {}
    given_instances = [] if is_destroy(cloud) else cloud.params["instances"]
    # The listing depends on these, and is needed before the first is desired.
    instance.desired_names = {one["key"]: f"{one['name']}-vm" for one in given_instances}
    for one in given_instances:
        key, name = one["key"], one["name"]
        encryption = {"encrypted": True, "kms_key": key_arn(cloud, one["kms_key"])} if one["kms_key"] else {}
        own = {given["device"]: _disk(disk, one, given, encryption) for given in one["disks"]}
        if (protected := one["deletion_protection"]) is None:
            protected = instance.keeps_managed_protection(key)
        instance.protects |= protected
        possible = earlier | {
            f"GROUNDWORK_DISK_{device.rpartition('/')[2]}": Ref(desired.key) for device, desired in own.items()
        }
        # Longest first, since one may begin another.
        placeholders = {
            text: possible[text] for text in sorted(possible, key=len, reverse=True) if text in one["user_data"]
        }
        root = _desired_disk(one["root_disk"])
        root_tags = instance.user_tags(f"{name}-root-vol") | {ownership.OWNER: cloud.scope.owner}
        fields = {field: one[field] for field in ("type", "subnet", "zone", "security_groups", "keep_root_disk")} | {
            "image": one["image"] | {"owner": one["image"]["owner"] or UBUNTU_OWNERS.get(partition_of(cloud.region))},
            "running": True,
            "key_pair": Ref(f"{key}/key_pair"),
            "encrypted": root.pop("encrypted"),
            **encryption,
            "protection": [FROM_DELETION] if protected else [],
            "root_disk": root,
            "root_tags": marked(root_tags),
            "disks": {device: Ref(desired.key) for device, desired in own.items()},
            "user_data": Script(one["user_data"]),
            "placeholders": placeholders,
            "setup": one["setup"] | {"ids": [ref for _, ref in sorted(placeholders.items())]},
        }
        part.declared += [
            key_pair.declare(f"{key}/key_pair", f"{name}-admin", {"public_key": without_comment(one["public_key"])}),
            *own.values(),
            instance.declare(key, instance.desired_names[key], fields),
        ]
        if one["public_ip"]:
            part.declared.append(address.declare(f"{key}/address", f"{name}-eip", {"instance": Ref(key)}))
        earlier[f"GROUNDWORK_ADDRESS_{key}"] = Ref(key, "private_ip")
    return part


def _desired_disk(given: Params) -> Params:
    return disks.desired_disk(given) | {"encrypted": given["encrypted"]}


def _disk(kind: Disk, instance: Params, given: Params, encryption: Params) -> Desired:
    fields = _desired_disk(given) | encryption | {"zone": instance["zone"]}
    fields |= {name: given[name] for name in ("device", "refuse_growth")}
    return kind.declare(
        f"{instance['key']}/disk/{given['device'].rpartition('/')[2]}", f"{instance['name']}-vm", fields
    )


OPERATION = aws_operation(
    "Manage EC2 instances, with their keys, disks and addresses",
    (
        "An instance whose subnet, encryption, key or O(instances[].setup) changes is replaced. The new one takes its"
        " disks and its Elastic IP. That, and deleting a disk or an instance that has any, needs O(allow_delete).",
        "Its keys are C(KEY), C(KEY/key_pair), C(KEY/disk/DEVICE) and C(KEY/address).",
    ),
    {"instances": list_of("All the instances of this part.", INSTANCE)},
    build,
    required=("instances",),
)
