"""The aws_storage module."""

from __future__ import annotations

import json

from ...operation import Params, list_of, option
from ...reconcile.model import Want
from ...reconcile.run import Part
from ..cloud import Cloud
from ..kinds.efs import Efs
from ..kinds.iam import CallerPolicy
from ..kinds.ontap import Ontap, OntapVolume, StorageVm
from ..kinds.secret import Secret
from ..part import KEY, MORE_TAGS, aws_operation, wants_nothing

NAME = option("str", "Its name.", required=True)
GROUPS = option("list", "The ids of its security groups.", elements="str", required=True)
EFS = {
    "key": KEY,
    "name": NAME,
    "subnets": option(
        "list", "The ids of subnets for its mount targets, one for each zone.", elements="str", required=True
    ),
    "security_groups": GROUPS,
    "performance_mode": option(
        "str", "It can't be changed.", choices=["generalPurpose", "maxIO"], default="generalPurpose"
    ),
    "throughput_mode": option(
        "str", "Its throughput's mode.", choices=["bursting", "provisioned", "elastic"], default="bursting"
    ),
    "throughput": option("int", "In MiB/s. Used only if it is provisioned."),
    "encrypted": option("bool", "It can't be changed. Without it, a new one is not encrypted."),
}
ONTAP = {
    "key": KEY,
    "name": NAME,
    "deployment_type": option(
        "str", "It can't be changed.", choices=["SINGLE_AZ_1", "MULTI_AZ_1"], default="SINGLE_AZ_1"
    ),
    "subnets": option("list", "One subnet's id, or two with the preferred first.", elements="str", required=True),
    "security_groups": GROUPS,
    "route_tables": option("list", "For two zones, the ids of the clients' route tables.", elements="str", default=[]),
    "capacity": option("int", "In GiB. The volume has all of it.", required=True),
    "throughput": option("int", "In MB/s.", required=True),
    "password": option("str", "For fsxadmin. Without it, a new file system gets a generated one.", no_log=True),
    "svm_name": option("str", "Its storage VM's name.", required=True),
    "svm_password": option("str", "For vsadmin, who otherwise has none.", no_log=True),
    "volume_name": option("str", "Its volume's name.", required=True),
    "volume_tags": MORE_TAGS,
    "path": option("str", "Where the volume is exported.", default="/ontap"),
}
OPTIONS = {
    "efs": list_of("EFS file systems.", EFS),
    "ontap": list_of("FSx for ONTAP file systems, each with a storage VM and a volume.", ONTAP),
    "caller_policy": option(
        "dict",
        "A managed policy to attach to the caller's own user or role before any ONTAP file system is made.",
        options={"name": NAME, "document": option("dict", "Its document.", required=True)},
    ),
    "final_backup": option("bool", "Back an ONTAP volume up before deleting it.", default=True),
}


def build(cloud: Cloud) -> Part:
    given = cloud.params
    efs, ontap, svm, volume, policy = (
        Efs(cloud),
        Ontap(cloud),
        StorageVm(cloud),
        OntapVolume(cloud),
        CallerPolicy(cloud),
    )

    def secret_names() -> list[str]:
        systems = {*(one["name"] for one in given["ontap"] or []), *(one.name for one in ontap.ours())}
        return [f"{name}-{user}" for name in systems for user in ("fsxadmin", "vsadmin")]

    secret = Secret(cloud, secret_names)
    part = Part([efs, policy, secret, ontap, svm, volume])
    if wants_nothing(cloud):
        return part
    part.wants += [_efs(efs, one) for one in given["efs"]]
    first: tuple[str, ...] = ()
    if one := given["caller_policy"]:
        _, kind, name = cloud.caller.principal
        if kind not in ("role", "user"):
            part.refusals.append(
                f"{given['part']}/caller_policy: {cloud.caller.arn} is no IAM user or role, and can't hold it"
            )
        fields = {"document": json.dumps(one["document"]), "attached_to": [f"{kind} {name}"]}
        part.wants.append(policy.want("caller_policy", one["name"], fields))
        first = ("caller_policy",)
    for one in given["ontap"]:
        key, name = f"ontap/{one['key']}", one["name"]
        secrets, password = secret.want_for(f"{key}/password", f"{name}-fsxadmin", one["password"], ontap.named(name))
        plain = ("deployment_type", "subnets", "security_groups", "route_tables", "capacity", "throughput")
        fields = {field: one[field] for field in plain} | {"preferred_subnet": one["subnets"][0]} | password
        part.wants += [*secrets, ontap.want(key, name, fields, after=first)]
        secrets, password = [], {}
        if one["svm_password"]:
            secrets, password = secret.want_for(f"{key}/svm_password", f"{name}-vsadmin", one["svm_password"], None)
        part.wants += [*secrets, svm.want(f"{key}/svm", one["svm_name"], password, parent=key)]
        fields = {"path": one["path"], "size_mib": one["capacity"] * 1024}
        part.wants.append(
            volume.want(f"{key}/volume", one["volume_name"], fields, one["volume_tags"], parent=f"{key}/svm")
        )
    return part


def _efs(kind: Efs, given: Params) -> Want:
    fields = {name: given[name] for name in ("performance_mode", "throughput_mode", "encrypted")} | {
        "throughput": given["throughput"] if given["throughput_mode"] == "provisioned" else None,
        "mount_targets": dict.fromkeys(given["subnets"], " ".join(sorted(given["security_groups"]))),
    }
    # A placeholder among a mapping's keys would go unseen.
    return kind.want(f"efs/{given['key']}", given["name"], fields | {"subnets": given["subnets"]})


OPERATION = aws_operation(
    "Manage shared file systems on AWS: EFS and FSx for NetApp ONTAP",
    (
        "A file system grows in place and is never replaced. Deleting one needs O(allow_delete).",
        "ONTAP's passwords are kept in Secrets Manager as C(NAME-fsxadmin) and C(NAME-vsadmin).",
        "Its keys are C(efs/KEY), C(ontap/KEY), that followed by C(/svm), C(/volume), C(/password) or"
        " C(/svm_password), and C(caller_policy).",
    ),
    OPTIONS,
    build,
    required=("efs", "ontap"),
)
