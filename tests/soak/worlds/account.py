"""The essence of an AWS account, asked as somebody else would ask."""

import json
import re
from datetime import datetime

from lab.leases import LEASE

from .world import lines_of

# By service, each call that lists a kind whole, and the list in its reply.
LISTINGS = {
    "ec2": {
        "describe_addresses": "Addresses",
        "describe_flow_logs": "FlowLogs",
        "describe_instances": "Reservations[].Instances",
        "describe_internet_gateways": "InternetGateways",
        "describe_key_pairs": "KeyPairs",
        "describe_nat_gateways": "NatGateways",
        "describe_route_tables": "RouteTables",
        "describe_security_groups": "SecurityGroups",
        "describe_subnets": "Subnets",
        "describe_volumes": "Volumes",
        "describe_vpc_endpoints": "VpcEndpoints",
        "describe_vpcs": "Vpcs",
    },
    "efs": {"describe_file_systems": "FileSystems", "describe_access_points": "AccessPoints"},
    "fsx": {"describe_file_systems": "FileSystems", "describe_storage_virtual_machines": "StorageVirtualMachines"},
    "rds": {"describe_db_instances": "DBInstances"},
    "secretsmanager": {"list_secrets": "SecretList"},
}
# Not the end of a UUID.
ID = re.compile(r"(?<![0-9a-f]{4}-[0-9a-f]{4}-)\b[a-z]+-[0-9a-f]{8,17}\b")
# EKS ends the name of a cluster's group with a number of any length.
GROUP_NUMBER = re.compile(r"(eks-cluster-sg-[\w-]+-)\d+")
BY_CHANCE = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9A-Fa-f]{16,}|\d+[.-]\d+[.-]\d+[.-]\d+(?![\d/])|(?<=-)[0-9a-f]{8}\b"
)
UNCOUNTED = ("snapshot", "backup", "network-interface")
MADE_UP = re.compile(
    r"^\S+ \S*(Token|MacAddress|RoleId|PolicyId|VersionId|ResourceId|DnsName|Endpoint.Address|\.ARN|ToStages\S*"
    r"|InstanceProfileId|association(Id|Arn)|DNSName"
    r"|groundwork-(password|setup|entries)|certificateAuthority.data|\.endpoint|VersionNumber|launchTemplate.version):"
)


def keys_by_id(resources):
    return {
        found[0]: key
        for kind, one in resources
        if (key := _key(one)) and (found := [one[name] for name in one if name.lower() == _id_field(kind)])
    }


def essence(lab):
    resources = list(described(lab))
    keys = keys_by_id(resources)
    text = "\n".join(line for kind, one in resources for line in lines_of(_key(one) or "-", {kind: _plain(one)}))
    held = [f"- holds: {line}" for line in lab.holdings() if not line.startswith(UNCOUNTED)]
    named = ID.sub(lambda match: keys.get(match[0], "ID"), GROUP_NUMBER.sub(r"\1*", "\n".join([text, *held])))
    return [BY_CHANCE.sub("*", line) for line in named.splitlines() if line and not MADE_UP.match(line)]


def described(lab):
    for service, calls in LISTINGS.items():
        for call, where in calls.items():
            reply = getattr(lab.client(service), call)()
            outer, _, inner = where.partition("[].")
            for one in [each for group in reply[outer] for each in group[inner]] if inner else reply[outer]:
                state = json.dumps(one.get("State"))
                if not re.search("deleted|terminated", state) and not one.get("IsDefault") and _is_ours(one):
                    yield inner or outer, one
    for more in (_templates, _identities, _clusters, _database_groups, _buckets, _volumes, _log_groups, _events):
        yield from more(lab)


def tags_of(one):
    tags = next((one[name] for name in ("Tags", "TagList", "TagSet", "tags") if name in one), {})
    return tags if isinstance(tags, dict) else {tag["Key"]: tag["Value"] for tag in tags}


def _is_ours(one):
    """The rest is counted by the lab's own list of holdings."""
    return any("groundwork" in name for name in tags_of(one))


def _key(one):
    return tags_of(one).get("groundwork-key")


def _id_field(kind):
    special = {"Addresses": "allocationid", "SecurityGroups": "groupid"}
    return special.get(kind, f"{kind.removesuffix('s').lower()}id")


def _plain(value):
    if isinstance(value, list) and value and all(isinstance(one, dict) and "Key" in one for one in value):
        return {one["Key"]: one.get("Value") for one in value}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items() if name != "ResponseMetadata"}
    return None if isinstance(value, datetime) else value


def _templates(lab):
    ec2 = lab.client("ec2")
    for one in ec2.describe_launch_templates()["LaunchTemplates"]:
        if LEASE in one["LaunchTemplateName"]:
            continue
        reply = ec2.describe_launch_template_versions(LaunchTemplateId=one["LaunchTemplateId"], Versions=["$Latest"])
        data = reply["LaunchTemplateVersions"][0]["LaunchTemplateData"]
        yield "LaunchTemplates", one | data


def _identities(lab):
    iam = lab.client("iam")
    for name in (one["RoleName"] for one in iam.list_roles()["Roles"]):
        attached = iam.list_attached_role_policies(RoleName=name)["AttachedPolicies"]
        yield "Role", iam.get_role(RoleName=name)["Role"] | {"Attached": [one["PolicyName"] for one in attached]}
    for arn in (one["Arn"] for one in iam.list_policies(Scope="Local")["Policies"]):
        policy = iam.get_policy(PolicyArn=arn)["Policy"]
        version = iam.get_policy_version(PolicyArn=arn, VersionId=policy["DefaultVersionId"])["PolicyVersion"]
        yield "Policy", policy | {"Document": version["Document"]}
    for name in (one["InstanceProfileName"] for one in iam.list_instance_profiles()["InstanceProfiles"]):
        profile = iam.get_instance_profile(InstanceProfileName=name)["InstanceProfile"]
        yield "Profile", profile | {"Roles": [one["RoleName"] for one in profile["Roles"]]}
    for one in iam.list_open_id_connect_providers()["OpenIDConnectProviderList"]:
        yield "Provider", one | iam.get_open_id_connect_provider(OpenIDConnectProviderArn=one["Arn"])


def _clusters(lab):
    eks = lab.client("eks")
    for name in eks.list_clusters()["clusters"]:
        yield "Cluster", eks.describe_cluster(name=name)["cluster"]
        for group in eks.list_nodegroups(clusterName=name)["nodegroups"]:
            yield "NodeGroup", eks.describe_nodegroup(clusterName=name, nodegroupName=group)["nodegroup"]
        for addon in eks.list_addons(clusterName=name)["addons"]:
            yield "Addon", eks.describe_addon(clusterName=name, addonName=addon)["addon"]
        for one in eks.list_pod_identity_associations(clusterName=name)["associations"]:
            which = {"clusterName": name, "associationId": one["associationId"]}
            association = eks.describe_pod_identity_association(**which)["association"]
            yield "PodIdentity", association
        for arn in eks.list_access_entries(clusterName=name)["accessEntries"]:
            which = {"clusterName": name, "principalArn": arn}
            policies = eks.list_associated_access_policies(**which)["associatedAccessPolicies"]
            yield "Entry", eks.describe_access_entry(**which)["accessEntry"] | {"policies": policies}


def _database_groups(lab):
    rds = lab.client("rds")
    for one in rds.describe_db_subnet_groups()["DBSubnetGroups"]:
        yield "SubnetGroup", one | rds.list_tags_for_resource(ResourceName=one["DBSubnetGroupArn"])
    for one in rds.describe_db_parameter_groups()["DBParameterGroups"]:
        given = rds.describe_db_parameters(DBParameterGroupName=one["DBParameterGroupName"], Source="user")
        yield "ParameterGroup", one | given | rds.list_tags_for_resource(ResourceName=one["DBParameterGroupArn"])


def _buckets(lab):
    s3 = lab.client("s3")
    for name in (one["Name"] for one in s3.list_buckets()["Buckets"]):
        settings = {"Name": name}
        for call in (s3.get_bucket_tagging, s3.get_bucket_encryption, s3.get_public_access_block):
            try:
                settings |= call(Bucket=name)
            except s3.exceptions.ClientError as error:
                settings[call.__name__] = error.response["Error"]["Code"]
        yield "Bucket", settings


def _volumes(lab):
    fsx = lab.client("fsx")
    for one in fsx.describe_volumes()["Volumes"]:
        yield "OntapVolume", one | fsx.list_tags_for_resource(ResourceARN=one["ResourceARN"])


def _log_groups(lab):
    logs = lab.client("logs")
    for one in logs.describe_log_groups()["logGroups"]:
        kept = {name: one.get(name) for name in ("logGroupName", "retentionInDays", "kmsKeyId")}
        yield "LogGroup", kept | logs.list_tags_log_group(logGroupName=one["logGroupName"])


def _events(lab):
    sqs, events, held = lab.client("sqs"), lab.client("events"), [line.split()[:2] for line in lab.holdings()]
    for url in (sqs.get_queue_url(QueueName=name)["QueueUrl"] for kind, name in held if kind == "queue"):
        settings = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        kept = {name: value for name, value in settings.items() if not name.endswith("Timestamp")}
        yield "Queue", kept | {"Url": url} | sqs.list_queue_tags(QueueUrl=url)
    for one in (events.describe_rule(Name=name) for kind, name in held if kind == "event-rule"):
        targets = events.list_targets_by_rule(Rule=one["Name"])
        yield "EventRule", one | targets | events.list_tags_for_resource(ResourceARN=one["Arn"])


def retag(lab, name, value):
    """Give this tag another value wherever it is."""
    listed = [{"Key": name, "Value": value}]
    ec2, efs, iam, rds = map(lab.client, ("ec2", "efs", "iam", "rds"))
    calls = {
        "AccessPoints": lambda one: efs.tag_resource(ResourceId=one["AccessPointId"], Tags=listed),
        "FileSystems": lambda one: efs.tag_resource(ResourceId=one["FileSystemId"], Tags=listed),
        "SecretList": lambda one: lab.client("secretsmanager").tag_resource(SecretId=one["ARN"], Tags=listed),
        "Role": lambda one: iam.tag_role(RoleName=one["RoleName"], Tags=listed),
        "Policy": lambda one: iam.tag_policy(PolicyArn=one["Arn"], Tags=listed),
        "Provider": lambda one: iam.tag_open_id_connect_provider(OpenIDConnectProviderArn=one["Arn"], Tags=listed),
        "Profile": lambda one: iam.tag_instance_profile(InstanceProfileName=one["InstanceProfileName"], Tags=listed),
        "LogGroup": lambda one: lab.client("logs").tag_log_group(logGroupName=one["logGroupName"], tags={name: value}),
        "Queue": lambda one: lab.client("sqs").tag_queue(QueueUrl=one["Url"], Tags={name: value}),
        "EventRule": lambda one: lab.client("events").tag_resource(ResourceARN=one["Arn"], Tags=listed),
        "Bucket": lambda one: lab.client("s3").put_bucket_tagging(
            Bucket=one["Name"], Tagging={"TagSet": [tag for tag in one["TagSet"] if tag["Key"] != name] + listed}
        ),
    }
    in_eks = {"Cluster": "arn", "NodeGroup": "nodegroupArn", "Addon": "addonArn", "Entry": "accessEntryArn"}
    in_eks["PodIdentity"] = "associationArn"
    in_rds = {"DBInstances": "DBInstance", "SubnetGroup": "DBSubnetGroup", "ParameterGroup": "DBParameterGroup"}
    for kind, one in list(described(lab)):
        if name not in tags_of(one):
            continue
        if "ResourceARN" in one:
            lab.client("fsx").tag_resource(ResourceARN=one["ResourceARN"], Tags=listed)
        elif kind in calls:
            calls[kind](one)
        elif kind in in_eks:
            lab.client("eks").tag_resource(resourceArn=one[in_eks[kind]], tags={name: value})
        elif kind in in_rds:
            rds.add_tags_to_resource(ResourceName=one[f"{in_rds[kind]}Arn"], Tags=listed)
        else:
            ec2.create_tags(Resources=[one[field] for field in one if field.lower() == _id_field(kind)], Tags=listed)
