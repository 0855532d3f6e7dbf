"""The documented policies let a run delete what is its own, and nothing like it that is somebody else's."""

import itertools
import json

import pytest

from tests.iam.policy import eks_policy, ipa_policy, not_allowed
from tests.integration.aws.account import own_network

IPA = "acme-us-east-1-shop"
HOST = "shop.example.test"
OWNERS = {"aws_eks": "aws_eks/us-east-1/demo", "ipa": "ipa/us-east-1/acme-shop"}
TRUST = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}
numbers = itertools.count()


@pytest.fixture(scope="module")
def network(lab):
    return own_network(lab)


@pytest.fixture(scope="module")
def policies(lab):
    zone = lab.zone_id("example.test").rpartition("/")[2]
    names = {"PREFIX": IPA, "OWNER": OWNERS["ipa"], "BUCKET": f"{IPA}-pgbackup", "ZONE_ID": zone, "DNS_NAME": HOST}
    roles = {"NODE_ROLE_ARN": f"arn:aws:iam::{lab.account}:role/nodes", "DNS_ROLE_ARN": lab.dns_role_arn}
    return {"aws_eks": eks_policy("demo"), "ipa": ipa_policy(**names, **roles)}


# Each makes one resource, and returns the call that deletes it.
def disk(lab, network, name, tags):
    key = lab.client("ec2").create_volume(AvailabilityZone="us-east-1a", Size=1)["VolumeId"]
    lab.client("ec2").create_tags(Resources=[key], Tags=tags)
    return "ec2", "delete_volume", {"VolumeId": key}


def instance(lab, network, name, tags):
    ec2 = lab.client("ec2")
    image = next(one for one in ec2.describe_images()["Images"] if one["Architecture"] == "x86_64")["ImageId"]
    place = {"SubnetId": network["subnets"]["private"][0], "MinCount": 1, "MaxCount": 1}
    key = ec2.run_instances(ImageId=image, InstanceType="m6in.xlarge", **place)["Instances"][0]["InstanceId"]
    ec2.create_tags(Resources=[key], Tags=tags)
    return "ec2", "terminate_instances", {"InstanceIds": [key]}


def efs(lab, network, name, tags):
    key = lab.client("efs").create_file_system(CreationToken=name, Tags=tags)["FileSystemId"]
    return "efs", "delete_file_system", {"FileSystemId": key}


def fsx(lab, network, name, tags):
    ontap = {"DeploymentType": "SINGLE_AZ_1", "ThroughputCapacity": 256}
    given = {"StorageCapacity": 1024, "SubnetIds": network["subnets"]["private"][:1], "OntapConfiguration": ontap}
    made = lab.client("fsx").create_file_system(FileSystemType="ONTAP", Tags=tags, **given)
    return "fsx", "delete_file_system", {"FileSystemId": made["FileSystem"]["FileSystemId"]}


def database(lab, network, name, tags):
    rds, subnets = lab.client("rds"), network["subnets"]["database"]
    rds.create_db_subnet_group(DBSubnetGroupName=name, DBSubnetGroupDescription=name, SubnetIds=subnets)
    size = {"Engine": "postgres", "EngineVersion": "15", "DBInstanceClass": "db.m6idn.xlarge", "AllocatedStorage": 128}
    login = {"MasterUsername": "pgadmin", "MasterUserPassword": "their-password"}
    rds.create_db_instance(DBInstanceIdentifier=name, DBSubnetGroupName=name, Tags=tags, **size, **login)
    return "rds", "delete_db_instance", {"DBInstanceIdentifier": name, "FinalDBSnapshotIdentifier": f"final-{name}"}


def secret(lab, network, name, tags):
    lab.client("secretsmanager").create_secret(Name=name, SecretString="x", Tags=tags)
    return "secretsmanager", "delete_secret", {"SecretId": name}


def role(lab, network, name, tags):
    trust = json.dumps({"Version": "2012-10-17", "Statement": [TRUST]})
    lab.client("iam").create_role(RoleName=name, AssumeRolePolicyDocument=trust, Tags=tags)
    return "iam", "delete_role", {"RoleName": name}


def log_group(lab, network, name, tags):
    name = f"/aws/eks/{name}/cluster"
    lab.client("logs").create_log_group(logGroupName=name, tags={one["Key"]: one["Value"] for one in tags})
    return "logs", "delete_log_group", {"logGroupName": name}


def key(lab, network, name, tags):
    made = lab.client("kms").create_key(Tags=[{"TagKey": one["Key"], "TagValue": one["Value"]} for one in tags])
    return "kms", "schedule_key_deletion", {"KeyId": made["KeyMetadata"]["KeyId"]}


def alias(lab, network, name, tags):
    lab.client("kms").create_alias(AliasName=f"alias/{name}", TargetKeyId=key(lab, network, name, tags)[2]["KeyId"])
    return "kms", "delete_alias", {"AliasName": f"alias/{name}"}


def certificate(lab, network, name, tags):
    made = lab.client("acm").request_certificate(DomainName=HOST, ValidationMethod="DNS", Tags=tags)
    return "acm", "delete_certificate", {"CertificateArn": made["CertificateArn"]}


TAGGED = [("aws_eks", make) for make in (disk, instance, efs, fsx, database, secret, role, log_group)]
TAGGED += [("ipa", make) for make in (efs, fsx, key, alias, certificate)]


@pytest.mark.parametrize(("stack", "make"), TAGGED)
def test_only_what_has_our_tag_may_be_deleted_whatever_its_name(lab, network, logged, policies, stack, make):
    def denied(owner):
        tags = [{"Key": "groundwork-owner" if owner else "team", "Value": owner or "data"}]
        service, operation, params = make(lab, network, f"demo-{next(numbers)}", tags)
        return not_allowed(logged(service, operation, **params), policies[stack])

    assert denied(OWNERS[stack]) == []
    others = [None, f"{OWNERS[stack]}-eu", *(owner for name, owner in OWNERS.items() if name != stack)]
    assert [len(denied(owner)) for owner in others] == [1] * len(others)


@pytest.mark.parametrize(
    ("name", "is_ours"), [(f"{IPA}-pgbackup", True), (f"{IPA}-eu-pgbackup", False), (f"{IPA}-data", False)]
)
def test_only_our_bucket_may_be_emptied_and_deleted(lab, logged, policies, name, is_ours):
    lab.client("s3").create_bucket(Bucket=name)
    objects = {"Objects": [{"Key": "base/1", "VersionId": "null"}, {"Key": "wal/1"}]}
    requests = logged("s3", "delete_objects", Bucket=name, Delete=objects) + logged("s3", "delete_bucket", Bucket=name)
    denied = {line.split()[0] for line in not_allowed(requests, policies["ipa"])}
    assert denied == (set() if is_ours else {"s3:DeleteBucket", "s3:DeleteObject", "s3:DeleteObjectVersion"})


@pytest.mark.parametrize(
    ("name", "type_", "is_ours"),
    [
        (HOST, "CAA", True),
        (f"_0123abcd.{HOST}", "CNAME", True),
        ("0123abcd._groundwork.example.test", "TXT", True),
        ("example.test", "TXT", False),
        (HOST, "A", False),
        ("example.test", "CAA", False),
        ("www.example.test", "CNAME", False),
        ("_0123abcd.shop-eu.example.test", "CNAME", False),
        ("shop.other.test", "CAA", False),
    ],
)
def test_only_our_hosts_own_records_may_be_deleted(lab, logged, policies, name, type_, is_ours):
    if name.endswith("other.test"):
        lab.client("route53").create_hosted_zone(Name="other.test", CallerReference="other")
    value = {"CAA": '0 issue "amazon.com"', "CNAME": "elsewhere.test", "A": "192.0.2.1", "TXT": '"x"'}[type_]
    record = {"Name": name, "Type": type_, "TTL": 60, "ResourceRecords": [{"Value": value}]}

    def change(action):
        batch = {"Changes": [{"Action": action, "ResourceRecordSet": record}]}
        return {"HostedZoneId": lab.zone_id(".".join(name.split(".")[-2:])), "ChangeBatch": batch}

    lab.client("route53").change_resource_record_sets(**change("CREATE"))
    requests = logged("route53", "change_resource_record_sets", **change("DELETE"))
    assert len(not_allowed(requests, policies["ipa"])) == (0 if is_ours else 1)
