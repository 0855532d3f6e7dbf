"""The IAM policies of the add-ons, and of a caller who manages FSx."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]


def autoscaler(cluster_name: str) -> Json:
    tag = "autoscaling:ResourceTag/k8s.io/cluster-autoscaler"
    return _policy(
        _allow(
            _named("autoscaling:Describe", "AutoScalingGroups AutoScalingInstances LaunchConfigurations")
            + _named("autoscaling:Describe", "ScalingActivities Tags")
            + _named("ec2:Describe", "InstanceTypes LaunchTemplateVersions Images")
            + ["ec2:GetInstanceTypesFromInstanceRequirements", "eks:DescribeNodegroup"]
        ),
        _allow(
            _named("autoscaling:", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup UpdateAutoScalingGroup"),
            StringEquals={f"{tag}/{cluster_name}": "owned", f"{tag}/enabled": "true"},
        ),
    )


def ebs_csi(partition: str) -> Json:
    volumes, snapshots = (f"arn:{partition}:ec2:*:*:{kind}/*" for kind in ("volume", "snapshot"))
    managed = {"ebs.csi.aws.com/cluster": "true"}
    volume_marks = managed | {"CSIVolumeName": "*", "kubernetes.io/cluster/*": "owned"}
    # The last is on volumes that Kubernetes made itself, before the driver took its classes over.
    old_volume_marks = volume_marks | {"kubernetes.io/created-for/pvc/name": "*"}
    snapshot_marks = managed | {"CSIVolumeSnapshotName": "*"}

    def given_any(marks: dict[str, str], source: str, actions: str, resource: str) -> list[Json]:
        # The conditions of one statement must all hold.
        return [
            _allow(_named("ec2:", actions), [resource], StringLike={f"{source}/{key}": value})
            for key, value in marks.items()
        ]

    return _policy(
        _allow(
            _named("ec2:", "CreateSnapshot AttachVolume DetachVolume ModifyVolume")
            + _named("ec2:Describe", "AvailabilityZones Instances InstanceTypes Snapshots Tags")
            + _named("ec2:Describe", "Volumes VolumesModifications VolumeStatus")
        ),
        _allow(["ec2:DeleteTags"], [volumes, snapshots]),
        _allow(
            ["ec2:CreateTags"],
            [volumes, snapshots],
            StringEquals={"ec2:CreateAction": ["CreateVolume", "CreateSnapshot", "CopyVolumes"]},
        ),
        # A restore or a clone is also authorized against its source, which has no request tags.
        _allow(_named("ec2:", "CreateVolume EnableFastSnapshotRestores"), [snapshots]),
        _allow(["ec2:CopyVolumes"], [f"arn:{partition}:ec2:*:*:volume/vol-*"]),
        *given_any(volume_marks, "aws:RequestTag", "CreateVolume CopyVolumes", volumes),
        *given_any(old_volume_marks, "ec2:ResourceTag", "DeleteVolume", volumes),
        *given_any(snapshot_marks, "ec2:ResourceTag", "DeleteSnapshot LockSnapshot", snapshots),
    )


def fsx_ontap(partition: str) -> Json:
    return _policy(
        _allow(
            _named("fsx:", "CreateFileSystem UpdateFileSystem DeleteFileSystem CreateBackup TagResource UntagResource")
            + _named("fsx:Describe", "FileSystems Volumes StorageVirtualMachines")
        ),
        _allow(
            _named("fsx:", "CreateVolume UpdateVolume DeleteVolume ListTagsForResource")
            + _named("fsx:", "CreateStorageVirtualMachine DeleteStorageVirtualMachine UpdateStorageVirtualMachine"),
            [f"arn:{partition}:fsx:*:*:*/*"],
        ),
    )


def load_balancer_controller(partition: str) -> Json:
    elb = "elasticloadbalancing:"
    arn = f"arn:{partition}:{elb}*:*:"
    groups, targets = [f"arn:{partition}:ec2:*:*:security-group/*"], [f"{arn}targetgroup/*/*"]
    balancers = [f"{arn}loadbalancer/{kind}/*/*" for kind in ("app", "net")]
    listeners = [f"{arn}{part}/{kind}/*/*/*" for part in ("listener", "listener-rule") for kind in ("app", "net")]
    # The controller marks what it makes. It may change only what has the mark, and never the mark itself.
    in_request, on_resource = (f"aws:{place}Tag/elbv2.k8s.aws/cluster" for place in ("Request", "Resource"))
    marking, marked = {in_request: "false"}, {on_resource: "false"}
    mark_untouched = marked | {in_request: "true"}
    creates = ["CreateLoadBalancer", "CreateTargetGroup"]
    reads = (
        _named("ec2:Describe", "AccountAttributes Addresses AvailabilityZones CoipPools Instances InternetGateways")
        + _named("ec2:Describe", "IpamPools NetworkInterfaces RouteTables SecurityGroups Subnets Tags")
        + _named("ec2:", "DescribeVpcPeeringConnections DescribeVpcs GetCoipPoolUsage GetSecurityGroupsForVpc")
        + _named(f"{elb}Describe", "CapacityReservation ListenerAttributes ListenerCertificates Listeners")
        + _named(f"{elb}Describe", "LoadBalancerAttributes LoadBalancers Rules SSLPolicies Tags")
        + _named(f"{elb}Describe", "TargetGroupAttributes TargetGroups TargetHealth TrustStores")
        + _named("acm:", "DescribeCertificate ListCertificates")
        + _named("iam:", "GetServerCertificate ListServerCertificates")
        + ["cognito-idp:DescribeUserPoolClient"]
    )
    firewall = "AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource"
    return _policy(
        _allow(reads),
        _allow(
            _named("waf-regional:", firewall)
            + _named("wafv2:", firewall)
            + _named("shield:", "CreateProtection DeleteProtection DescribeProtection GetSubscriptionState")
            + _named("ec2:", "AuthorizeSecurityGroupIngress CreateSecurityGroup RevokeSecurityGroupIngress")
            + _named(elb, "CreateListener DeleteListener ModifyListener CreateRule DeleteRule ModifyRule")
            + _named(elb, "AddListenerCertificates RemoveListenerCertificates SetRulePriorities SetWebAcl")
        ),
        _allow(
            ["iam:CreateServiceLinkedRole"], StringEquals={"iam:AWSServiceName": "elasticloadbalancing.amazonaws.com"}
        ),
        _allow([elb + action for action in creates], Null=marking),
        _allow(
            _named(f"{elb}Modify", "CapacityReservation IpPools ListenerAttributes LoadBalancerAttributes")
            + _named(elb, "ModifyTargetGroup ModifyTargetGroupAttributes DeleteLoadBalancer DeleteTargetGroup")
            + _named(f"{elb}Set", "IpAddressType SecurityGroups Subnets")
            + ["ec2:DeleteSecurityGroup"],
            Null=marked,
        ),
        _allow(_named(elb, "RegisterTargets DeregisterTargets"), targets),
        _allow(["ec2:CreateTags"], groups, StringEquals={"ec2:CreateAction": "CreateSecurityGroup"}, Null=marking),
        _allow(_named("ec2:", "CreateTags DeleteTags"), groups, Null=mark_untouched),
        _allow([f"{elb}AddTags"], balancers + targets, StringEquals={f"{elb}CreateAction": creates}, Null=marking),
        _allow(_named(elb, "AddTags RemoveTags"), balancers + targets, Null=mark_untouched),
        _allow(_named(elb, "AddTags RemoveTags"), listeners),
    )


def external_dns(partition: str, zone_ids: list[str]) -> Json:
    """With no ids, every zone of the account."""
    ids = sorted({zone_id.removeprefix("/hostedzone/") for zone_id in zone_ids}) or ["*"]
    return _policy(
        _allow(["route53:ListHostedZones"]),
        _allow(
            _named("route53:", "ChangeResourceRecordSets ListResourceRecordSets ListTagsForResources"),
            [f"arn:{partition}:route53:::hostedzone/{zone_id}" for zone_id in ids],
        ),
    )


def _named(prefix: str, words: str) -> list[str]:
    return [prefix + word for word in words.split()]


def _allow(actions: list[str], resources: list[str] | None = None, **conditions: Json) -> Json:
    statement: Json = {"Effect": "Allow", "Action": sorted(actions), "Resource": resources or ["*"]}
    return statement | ({"Condition": conditions} if conditions else {})


def _policy(*statements: Json) -> Json:
    return {"Version": "2012-10-17", "Statement": list(statements)}
