"""What IAM would be asked about a request in the lab's log.

The actions that a call implies are from AWS's authorization reference, and from the calls' own documentation.
"""

import re

from lab.aws.targets import tags_in
from tests.iam.evaluator import Question

PREFIXES = {
    "efs": "elasticfilesystem",
    "elb": "elasticloadbalancing",
    "elbv2": "elasticloadbalancing",
    "resourcegroupstaggingapi": "tag",
    "s3control": "s3",
    "service-quotas": "servicequotas",
}
# The calls that IAM knows by another name.
ACTIONS = {
    "s3:DeleteObjects": "s3:DeleteObjectVersion",
    "s3:GetBucketEncryption": "s3:GetEncryptionConfiguration",
    "s3:GetPublicAccessBlock": "s3:GetBucketPublicAccessBlock",
    "s3:HeadBucket": "s3:ListBucket",
    "s3:ListBuckets": "s3:ListAllMyBuckets",
    "s3:ListMultipartUploads": "s3:ListBucketMultipartUploads",
    "s3:ListObjectVersions": "s3:ListBucketVersions",
    "s3:PutBucketEncryption": "s3:PutEncryptionConfiguration",
    "s3:PutPublicAccessBlock": "s3:PutBucketPublicAccessBlock",
}
# What a call is about, though no parameter names it: mostly what gets its id from AWS.
UNNAMED = {
    "acm:RequestCertificate": ["certificate/new"],
    "ec2:RunInstances": ["instance/new", "network-interface/new", "volume/new"],
    "eks:CreatePodIdentityAssociation": ["podidentityassociation/{clusterName}/new"],
    "elasticfilesystem:CreateAccessPoint": ["access-point/new"],
    "elasticfilesystem:CreateFileSystem": ["file-system/new"],
    "fsx:CreateFileSystem": ["file-system/new"],
    "fsx:CreateStorageVirtualMachine": ["storage-virtual-machine/{FileSystemId}/new"],
    "fsx:CreateVolume": ["volume/fs/new"],
    "kms:CreateKey": ["key/new"],
}
# The action that a create with tags needs too. EC2's and IAM's are below.
TAGGING = {"acm": "AddTagsToCertificate", "rds": "AddTagsToResource", "resource-groups": "Tag", "sqs": "TagQueue"}
# What AWS does in the caller's name, on resources that the request does not name.
DEPENDENT = {
    "ec2:CreateVpcEndpoint": "ec2:DescribeSecurityGroups ec2:DescribeSubnets ec2:DescribeVpcs",
    "eks:CreateNodegroup": "ec2:DescribeSubnets iam:GetRole iam:ListAttachedRolePolicies",
    "eks:CreatePodIdentityAssociation": "iam:GetRole",
    "elasticfilesystem:CreateMountTarget": (
        "ec2:CreateNetworkInterface ec2:DescribeNetworkInterfaces ec2:DescribeSubnets"
    ),
    "elasticfilesystem:DeleteMountTarget": "ec2:DeleteNetworkInterface",
    "elasticfilesystem:DescribeMountTargetSecurityGroups": "ec2:DescribeNetworkInterfaceAttribute",
    "elasticfilesystem:ModifyMountTargetSecurityGroups": "ec2:ModifyNetworkInterfaceAttribute",
    "fsx:CreateFileSystem": "ec2:GetSecurityGroupsForVpc",
    "resource-groups:CreateGroup": "cloudformation:DescribeStacks",
    "resource-groups:DeleteGroup": "tag:GetResources",
    "resource-groups:UpdateGroupQuery": "cloudformation:DescribeStacks",
    "wafv2:ListResourcesForWebACL": "elasticloadbalancing:DescribeWebACLAssociation",
}
# The same, for a request in whose parameters the pattern is found.
DEPENDENT_IF = {
    "ec2:CreateFlowLogs": ("'LogDestinationType': 's3'", "logs:CreateLogDelivery logs:DeleteLogDelivery"),
    "ec2:CreateLaunchTemplate": ("resolve:ssm:", "ssm:GetParameters"),
    "ec2:CreateLaunchTemplateVersion": ("resolve:ssm:", "ssm:GetParameters"),
    "ec2:CreateVpcEndpoint": ("'PrivateDnsEnabled': True", "route53:AssociateVPCWithHostedZone"),
    "eks:CreateNodegroup": ("'launchTemplate'", "ec2:RunInstances ec2:CreateTags"),
    "eks:UpdateNodegroupVersion": ("'launchTemplate'", "ec2:RunInstances ec2:CreateTags"),
    "kms:CreateKey": ("'Policy'", "kms:PutKeyPolicy"),
}
# The first of its kind in an account makes the service's own role.
LINKED = {
    "eks:CreateCluster": "eks",
    "eks:CreateNodegroup": "eks-nodegroup",
    "elasticfilesystem:CreateFileSystem": "elasticfilesystem",
    "fsx:CreateFileSystem": "fsx",
    "rds:CreateDBInstance": "rds",
    "rds:RestoreDBInstanceFromDBSnapshot": "rds",
}
# To whom a call passes the roles that it names.
PASSES = {
    r"ec2:CreateFlowLogs": "vpc-flow-logs",
    r"ec2:RunInstances|iam:AddRoleToInstanceProfile": "ec2",
    r"eks:(Create|Update)PodIdentityAssociation": "pods.eks",
    r"eks:(Create|Update)(Cluster|Nodegroup|Addon)": "eks",
    r"events:Put": "events",
    r"rds:(Create|Modify|Restore)DBInstance": "rds",
}
# What a service does, in the caller's name, with a key that the call names.
ENCRYPTS = {
    r"ec2:(CreateVolume|RunInstances)": "CreateGrant Decrypt GenerateDataKeyWithoutPlaintext",
    r"eks:(CreateCluster|AssociateEncryptionConfig)": "CreateGrant DescribeKey",
    r"elasticfilesystem:CreateFileSystem": "CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext",
    r"fsx:CreateFileSystem": "CreateGrant Decrypt DescribeKey GenerateDataKey",
    r"rds:": "CreateGrant Decrypt DescribeKey GenerateDataKey",
    r"secretsmanager:": "Decrypt GenerateDataKey",
}


def _tag_context(tags):
    return {f"aws:RequestTag/{key}": value for key, value in tags.items()} | ({"aws:TagKeys": [*tags]} if tags else {})


class _Request:
    def __init__(self, record):
        self.record, self.params = record, record.params
        self.service = PREFIXES.get(record.service, record.service)
        call = f"{self.service}:{record.operation}"
        self.action = ACTIONS.get(call, call)
        self.named = {arn: tags or {} for arn, tags in record.targets.items()}
        self.specifications = {
            self.arn(f"{one['ResourceType']}/new"): tags_in(one) for one in self.params.get("TagSpecifications", [])
        }
        self.unnamed = [self.arn(one.format(**self.params)) for one in UNNAMED.get(self.action, [])]
        self.tags = tags_in(self.params.get("CreateBucketConfiguration", self.params))

    def arn(self, resource, service=None):
        service, account = service or self.service, self.record.caller.split(":")[4]
        return f"arn:aws:{service}:{self.record.region * (service != 'iam')}:{account}:{resource}"

    def ask(self, action, arns=(), context=None, *, anywhere=False):
        resources = {arn: self.named.get(arn, {}) for arn in arns}
        context = {"aws:RequestedRegion": self.record.region} | (context or {})
        return Question(self.record.caller, action, resources, context, anywhere)

    def named_like(self, pattern):
        return [arn for arn in self.named if re.search(pattern, arn)]

    def by_action(self, table):
        return next((value for pattern, value in table.items() if re.match(pattern, self.action)), "")

    def itself(self):
        arns = [*self.named, *self.unnamed, *self.specifications, *self.defaults()]
        # A listing names nothing. A write that lacks an ARN is one that we don't know.
        yield self.ask(self.action, arns, self.context(), anywhere=not self.record.is_write)
        if any("VersionId" not in one for one in self.params.get("Delete", {}).get("Objects", [])):
            yield self.ask("s3:DeleteObject", arns)

    def defaults(self):
        if re.match("rds:(Create|Restore)DBInstance", self.action):
            yield self.arn("og:default:postgres-17")
            if "DBParameterGroupName" not in self.params:
                yield self.arn("pg:default.postgres17")
        if self.params.get("podIdentityAssociations"):
            yield self.arn(f"podidentityassociation/{self.params['clusterName']}/new")

    def context(self):
        tags = self.tags | {key: value for one in self.specifications.values() for key, value in one.items()}
        given = {
            "aws:TagKeys": self.params.get("TagKeys") or self.params.get("tagKeys"),
            "iam:PolicyARN": self.params.get("PolicyArn"),
            "iam:PermissionsBoundary": self.params.get("PermissionsBoundary"),
        }
        if changes := self.params.get("ChangeBatch", {}).get("Changes"):
            sets, key = [one["ResourceRecordSet"] for one in changes], "route53:ChangeResourceRecordSets"
            given[f"{key}NormalizedRecordNames"] = [
                one["Name"].lower().removesuffix(".").replace("*", r"\052") for one in sets
            ]
            given[f"{key}RecordTypes"] = [one["Type"] for one in sets]
            given[f"{key}Actions"] = [one["Action"] for one in changes]
        return _tag_context(tags) | {key: value for key, value in given.items() if value}

    def tagging(self):
        operation = self.record.operation
        for arn, tags in self.specifications.items():
            yield self.ask("ec2:CreateTags", [arn], _tag_context(tags) | {"ec2:CreateAction": operation})
        if self.tags and "Tag" not in operation:
            name = operation.replace("Create", "Tag") if self.service == "iam" else TAGGING.get(self.service)
            new = self.unnamed or [arn for arn, tags in self.record.targets.items() if tags is None]
            # A repeated create finds its resource there already.
            arns = [arn for arn in new if arn.split(":")[2] == self.service] or self.named
            yield self.ask(f"{self.service}:{name or 'TagResource'}", arns, _tag_context(self.tags))

    def last_copies(self):
        if "FinalDBSnapshotIdentifier" in self.params:
            yield self.ask("rds:CreateDBSnapshot", self.named)
            yield self.ask("rds:AddTagsToResource", self.named_like(":snapshot:"))
        if self.action == "fsx:DeleteVolume" and not self.params.get("OntapConfiguration", {}).get("SkipFinalBackup"):
            for action in (self.action, "fsx:CreateBackup", "fsx:TagResource"):
                yield self.ask(action, [*self.named, self.arn("backup/new")])

    def roles(self):
        if to := self.by_action(PASSES):
            for arn in self.named_like(r"^arn:aws:iam::\d+:role/"):
                yield self.ask("iam:PassRole", [arn], {"iam:PassedToService": f"{to}.amazonaws.com"})
        if name := LINKED.get(self.action):
            arn = self.arn(f"role/aws-service-role/{name}.amazonaws.com/AWSServiceRole", "iam")
            yield self.ask("iam:CreateServiceLinkedRole", [arn], {"iam:AWSServiceName": f"{name}.amazonaws.com"})

    def keys(self):
        via = {"kms:ViaService": f"{self.service}.{self.record.region}.amazonaws.com"}
        for arn in self.named_like("^arn:aws:kms:.*:key/"):
            yield from (self.ask(f"kms:{name}", [arn], via) for name in self.by_action(ENCRYPTS).split())

    def dependent(self):
        pattern, actions = DEPENDENT_IF.get(self.action, ("", ""))
        actions = actions.split() if pattern in str(self.params) else []
        yield from (self.ask(one, anywhere=True) for one in [*DEPENDENT.get(self.action, "").split(), *actions])


def questions_about(record):
    if (record.service, record.operation) == ("sts", "GetCallerIdentity"):  # IAM never refuses it.
        return []
    one = _Request(record)
    return [*one.itself(), *one.tagging(), *one.last_copies(), *one.roles(), *one.keys(), *one.dependent()]
