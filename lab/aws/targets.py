"""The resources that a request names, as IAM would see them: their ARNs, and their tags before the request."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from . import autoscaling
from .account import Account
from .eks_access import entry_arn
from .errors import AwsError
from .wire import Json

Tags = dict[str, str]
Arns = Iterator[str]

# By an id's prefix.
_EC2_TYPES = {
    "ami": "image",
    "eipalloc": "elastic-ip",
    "eni": "network-interface",
    "fl": "vpc-flow-log",
    "i": "instance",
    "igw": "internet-gateway",
    "lt": "launch-template",
    "nat": "natgateway",
    "rtb": "route-table",
    "sg": "security-group",
    "snap": "snapshot",
    "subnet": "subnet",
    "vol": "volume",
    "vpc": "vpc",
    "vpce": "vpc-endpoint",
}
# By service and parameter, where the parameter's value is all that it takes. {arn} ends with the account.
_PLAIN = {
    "efs": {"FileSystemId": "{arn}:file-system/{}", "AccessPointId": "{arn}:access-point/{}"},
    "elb": {"LoadBalancerName": "{arn}:loadbalancer/{}"},
    "events": {"Name": "{arn}:rule/{}", "Rule": "{arn}:rule/{}"},
    "fsx": {"FileSystemId": "{arn}:file-system/{}"},
    "logs": {"logGroupName": "{arn}:log-group:{}"},
    "rds": {
        "DBInstanceIdentifier": "{arn}:db:{}",
        "NewDBInstanceIdentifier": "{arn}:db:{}",
        "DBParameterGroupName": "{arn}:pg:{}",
        "DBSubnetGroupName": "{arn}:subgrp:{}",
        "DBSnapshotIdentifier": "{arn}:snapshot:{}",
        "FinalDBSnapshotIdentifier": "{arn}:snapshot:{}",
    },
    "resource-groups": dict.fromkeys(("Name", "Group", "GroupName"), "{arn}:group/{}"),
    "s3": {"Bucket": "arn:aws:s3:::{}"},
    "sqs": {"QueueName": "{arn}:{}"},
}
_IN_ARNS = {"efs": "elasticfilesystem", "elb": "elasticloadbalancing"}
# The field that has an item's own ARN, by table.
_TABLES = {
    "access_points": "AccessPointArn",
    "buckets": "BucketArn",
    "certificates": "CertificateArn",
    "databases": "DBInstanceArn",
    "efs": "FileSystemArn",
    "event_rules": "Arn",
    "fsx": "ResourceARN",
    "fsx_volumes": "ResourceARN",
    "parameter_groups": "DBParameterGroupArn",
    "resource_groups": "GroupArn",
    "snapshots": "DBSnapshotArn",
    "subnet_groups": "DBSubnetGroupArn",
    "svms": "ResourceARN",
    "web_acls": "ARN",
}
# For EKS, by the parameter: the cluster's table, and the type in an ARN.
_IN_CLUSTER = {
    "nodegroupName": ("groups", "nodegroup"),
    "addonName": ("addons", "addon"),
    "principalArn": ("entries", "access-entry"),
    "associationId": ("identities", "podidentityassociation"),
}
# For what moto holds, by a pattern that picks its name from its ARN: the call that lists its tags, and its parameter.
_IN_MOTO = {
    r".*:role/(?:.*/)?(.*)": ("iam", "ListRoleTags", "RoleName"),
    r".*:instance-profile/(?:.*/)?(.*)": ("iam", "GetInstanceProfile", "InstanceProfileName"),
    r"(arn:aws:iam::\d+:policy/.*)": ("iam", "ListPolicyTags", "PolicyArn"),
    r"(.*:oidc-provider/.*)": ("iam", "ListOpenIDConnectProviderTags", "OpenIDConnectProviderArn"),
    r".*:log-group:([^:]*).*": ("logs", "ListTagsLogGroup", "logGroupName"),
    r"(arn:aws:secretsmanager:.*)": ("secretsmanager", "DescribeSecret", "SecretId"),
    r"(arn:aws:kms:.*:key/.*)": ("kms", "ListResourceTags", "KeyId"),
    r".*:loadbalancer/([^/]*)": ("elb", "DescribeTags", "LoadBalancerNames"),
    r"(arn:aws:elasticloadbalancing:.*)": ("elbv2", "DescribeTags", "ResourceArns"),
}
_TAGS = ("TagList", "Tags", "tags")
_KEYS = ("KeyId", "TargetKeyId", "AliasName", "KmsKeyId", "keyArn")


def _texts(node: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Each text at any depth, with the name of its parameter. Filters and tags name no resource."""
    if isinstance(node, str):
        yield name, node
    elif isinstance(node, list):
        for inner in node:
            yield from _texts(inner, name)
    elif isinstance(node, dict):
        for key, inner in node.items():
            if key not in (*_TAGS, "TagSpecifications", "Filters", "Filter"):
                yield from _texts(inner, key)


def _ec2(aws: Account, params: Json) -> Arns:
    for name, value in _texts(params):
        if name == "KeyName":
            yield aws.arn("ec2", f"key-pair/{value}")
        elif value.startswith("key-"):
            pair = next((one.key_name for one in aws.ec2.key_pairs.values() if one.id == value), value)
            yield aws.arn("ec2", f"key-pair/{pair}")
        key = _associated(aws, value) if name == "AssociationId" else value
        if (found := re.fullmatch(r"([a-z]+)-\w+", key)) and found[1] in _EC2_TYPES:
            arn = aws.arn("ec2", f"{_EC2_TYPES[found[1]]}/{key}")
            yield arn.replace(aws.id, "") if found[1] in ("ami", "snap") else arn


def _associated(aws: Account, association: str) -> str:
    holders = [one.id for one in aws.ec2.route_tables.values() if association in one.all_associations_ids]
    holders += [one.id for one in aws.ec2.vpcs.values() if association in str(one.cidr_block_association_set)]
    holders += [one.allocation_id for one in aws.ec2.addresses if one.association_id == association]
    kind = {"rtbassoc": "rtb", "eipassoc": "eipalloc"}.get(association.partition("-")[0], "vpc")
    return next(iter(holders), f"{kind}-gone")


def _eks(aws: Account, params: Json) -> Arns:
    if not (name := params.get("clusterName") or params.get("name")):
        return
    yield aws.arn("eks", f"cluster/{name}")
    cluster = aws["clusters"].get(name, {})
    for parameter, (table, kind) in _IN_CLUSTER.items():
        if not (key := params.get(parameter)):
            continue
        if item := cluster.get(table, {}).get(key):
            yield item["arn"]
            yield from (one["arn"] for one in cluster["identities"].values() if one.get("ownerArn") == item["arn"])
        elif table == "entries":
            yield entry_arn(aws, name, key)
        else:
            yield aws.arn("eks", f"{kind}/{name}/{key}" + "/id" * (table != "identities"))


def _iam(aws: Account, params: Json) -> Arns:
    iam, start = aws.moto.backend("iam"), f"arn:aws:iam::{aws.id}"
    for parameter, kind, held in (
        ("RoleName", "role", iam.roles),
        ("InstanceProfileName", "instance-profile", iam.instance_profiles),
        ("UserName", "user", iam.users),
        ("PolicyName", "policy", {}),
    ):
        if name := params.get(parameter):
            new = f"{start}:{kind}{params.get('Path') or '/'}{name}"
            yield next((one.arn for one in held.values() if one.name == name), new)
    if "Url" in params:
        yield f"{start}:oidc-provider/{params['Url'].removeprefix('https://')}"


def _keys(aws: Account, params: Json) -> Arns:
    for name, value in _texts(params):
        if name == "AliasName":
            yield aws.arn("kms", value)
        if name in _KEYS and not re.match(r"arn:.*:key/", value):
            short, keys = value.rpartition(":")[2], aws.moto.backend("kms").keys.values()
            found = [one.arn for one in keys if short == one.id or short in one.aliases]
            yield from found or [aws.arn("kms", "key/none")] * ("TargetKeyId" not in params)


def _secrets(aws: Account, params: Json) -> Arns:
    if (name := params.get("SecretId") or params.get("Name")) and not name.startswith("arn:"):
        held = aws.moto.backend("secretsmanager").secrets.values()
        yield next((one.arn for one in held if one.name == name), aws.arn("secretsmanager", f"secret:{name}-AbCdEf"))


def _efs(aws: Account, params: Json) -> Arns:
    if "MountTargetId" in params:  # IAM asks about its file system.
        key = aws["mount_targets"].get(params["MountTargetId"], {}).get("FileSystemId", "fs-gone")
        yield aws.arn("elasticfilesystem", f"file-system/{key}")
    if key := params.get("ResourceId"):
        yield aws.arn("elasticfilesystem", f"{'access-point' if key.startswith('fsap-') else 'file-system'}/{key}")


def _fsx(aws: Account, params: Json) -> Arns:
    kinds = {"StorageVirtualMachineId": ("svms", "storage-virtual-machine"), "VolumeId": ("fsx_volumes", "volume")}
    for name, key in _texts(params):
        if name in kinds:
            table, kind = kinds[name]
            yield aws[table].get(key, {}).get("ResourceARN") or aws.arn("fsx", f"{kind}/fs-gone/{key}")


def _scaling_groups(aws: Account, params: Json) -> Arns:
    for name in {one.get("ResourceId") for one in params.get("Tags", [])}:
        yield aws.arn("autoscaling", f"autoScalingGroup:id:autoScalingGroupName/{name}")


def _zones(_: Account, params: Json) -> Arns:
    if key := params.get("HostedZoneId") or params.get("Id"):
        yield f"arn:aws:route53:::hostedzone/{key.rpartition('/')[2]}"


def _objects(_: Account, params: Json) -> Arns:
    yield from (f"arn:aws:s3:::{params.get('Bucket')}/{key}" for name, key in _texts(params) if name == "Key")


def _queues(aws: Account, params: Json) -> Arns:
    if "QueueUrl" in params:
        yield aws.arn("sqs", params["QueueUrl"].rpartition("/")[2])


def _web_acls(aws: Account, params: Json) -> Arns:
    if "Name" in params:
        yield aws.arn("wafv2", f"regional/webacl/{params['Name']}/{params.get('Id', 'new')}")


def _quotas(aws: Account, params: Json) -> Arns:
    yield aws.arn("servicequotas", f"{params.get('ServiceCode')}/{params.get('QuotaCode')}")


_LOOKED_UP: dict[str, Callable[[Account, Json], Arns]] = {
    "autoscaling": _scaling_groups,
    "ec2": _ec2,
    "efs": _efs,
    "eks": _eks,
    "fsx": _fsx,
    "iam": _iam,
    "route53": _zones,
    "s3": _objects,
    "secretsmanager": _secrets,
    "service-quotas": _quotas,
    "sqs": _queues,
    "wafv2": _web_acls,
}


def _arns(aws: Account, service: str, params: Json) -> Arns:
    yield from (value for _, value in _texts(params) if re.fullmatch(r"arn:aws(:[^:]*){3}:\S+", value))
    for name, form in _PLAIN.get(service, {}).items():
        if (value := params.get(name)) and not value.startswith("arn:"):
            yield form.format(value, arn=aws.arn(_IN_ARNS.get(service, service), "")[:-1])
    yield from _keys(aws, params)
    if service in _LOOKED_UP:
        yield from _LOOKED_UP[service](aws, params)


def _holder(aws: Account, arn: str) -> Json | None:
    """What has the resource's tags as a field."""
    service, name = arn.split(":")[2], re.split("[:/]", arn)[-1]
    if service == "ec2":
        key = getattr(aws.ec2.key_pairs.get(name), "id", name)
        return {"tags": aws.ec2.tags[key]} if aws.ec2.tags.get(key) else aws["endpoints"].get(key, {})
    if service == "sqs":
        return aws["queues"].get(name)
    if service == "autoscaling":
        tags = autoscaling.tags_by_group(aws).get(name)
        return tags and {"Tags": list(tags.values())}
    for pattern, (held_by, operation, parameter) in _IN_MOTO.items():
        if found := re.fullmatch(pattern, arn):
            with suppress(AwsError):
                reply = aws.moto.call(held_by, operation, {parameter: [found[1]] if parameter[-1] == "s" else found[1]})
                return next(iter(reply.get("TagDescriptions", [reply.get("InstanceProfile", reply)])), None)
            return None
    items = [(one, field) for table, field in _TABLES.items() for one in aws[table].values()]
    for cluster in aws["clusters"].values():
        inside = [one for table, _ in _IN_CLUSTER.values() for one in cluster[table].values()]
        items += [(one, "arn") for one in (cluster, *inside)]
    return next((one for one, field in items if one[field] == arn), None)


def tags_in(item: Json) -> Tags:
    """From any of the forms that AWS has for them."""
    found = next((item[name] for name in _TAGS if item.get(name)), {})
    if isinstance(found, list):
        return {one.get("Key", one.get("TagKey")): one.get("Value", one.get("TagValue", "")) for one in found}
    return dict(found)


def named_by(aws: Account, service: str, params: Json, *, with_tags: bool) -> dict[str, Tags | None]:
    """By ARN. None stands for what does not exist, but EC2's missing resources only have no tags."""
    holders = {arn: _holder(aws, arn) if with_tags else {} for arn in _arns(aws, service, params)}
    return {arn: None if holder is None else tags_in(holder) for arn, holder in holders.items()}
