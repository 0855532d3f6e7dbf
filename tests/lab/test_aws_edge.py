"""The AWS lab's buckets, keys, shared storage, DNS, certificates and firewalls behave as docs/lab.md says."""

from functools import cache

import pytest
from botocore.exceptions import ConnectionClosedError

from tests.lab.aws import REGION, AwsLab, Fault
from tests.lab.test_aws import TAGS, assert_only_the_network_is_left, client, network, refused


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, AwsLab(tmp_path_factory.mktemp("aws"), api_servers=False) as lab:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield lab, lab.snapshot(), cache(lambda service: client(lab.env, service))


@pytest.fixture
def lab(shared):
    lab, empty, _ = shared
    lab.restore(empty)
    lab.configure(page_size=None, foreign_buckets=[])
    return lab


@pytest.fixture
def builder(shared):
    return shared[2]


def listed(service, operation, expression, **params):
    return list(filter(None, service.get_paginator(operation).paginate(**params).search(expression)))


def test_buckets(lab, builder):
    s3, ours = builder("s3"), {"Bucket": "ours"}
    lab.configure(foreign_buckets=["theirs"], page_size=1)
    for code, name, configuration in (
        ("InvalidBucketName", "Ours", {"Tags": TAGS}),
        ("InvalidLocationConstraint", "ours", {"LocationConstraint": REGION}),
        ("IllegalLocationConstraintException", "ours", {"LocationConstraint": "eu-west-1"}),
        ("InvalidTag", "ours", {"Tags": [{"Key": "list", "Value": "a,b"}]}),
        ("BucketAlreadyExists", "theirs", {"Tags": TAGS}),
    ):
        with refused(code):
            s3.create_bucket(Bucket=name, CreateBucketConfiguration=configuration)
    for code, name in (("403", "theirs"), ("404", "ours")):
        with refused(code):
            s3.head_bucket(Bucket=name)
    lab.inject(Fault("CreateBucket", lose_reply=True))
    with pytest.raises(ConnectionClosedError):
        s3.create_bucket(CreateBucketConfiguration={"Tags": TAGS}, **ours)
    with refused("BucketAlreadyOwnedByYou"):
        s3.create_bucket(CreateBucketConfiguration={"Tags": TAGS}, **ours)
    for name in ("ours", "ours-too", "zebra"):
        s3.create_bucket(Bucket=name)
    assert s3.get_bucket_tagging(**ours)["TagSet"] == TAGS
    assert s3.head_bucket(ExpectedBucketOwner=lab.account, **ours)["BucketRegion"] == REGION
    assert {each.operation for each in lab.writes()} == {"CreateBucket"}
    assert listed(s3, "list_buckets", "Buckets[].Name", Prefix="ours", BucketRegion=REGION) == ["ours", "ours-too"]
    rule = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": "k"}}
    s3.put_bucket_encryption(ServerSideEncryptionConfiguration={"Rules": [rule]}, **ours)
    found = s3.get_bucket_encryption(**ours)["ServerSideEncryptionConfiguration"]
    assert found == {"Rules": [rule | {"BucketKeyEnabled": False}]}
    s3.put_public_access_block(PublicAccessBlockConfiguration={"BlockPublicAcls": True}, **ours)
    assert sum(s3.get_public_access_block(**ours)["PublicAccessBlockConfiguration"].values()) == 1
    s3.delete_bucket_tagging(**ours)
    with refused("NoSuchTagSet"):
        s3.get_bucket_tagging(**ours)
    assert lab.holdings() == ["bucket ours", "bucket ours-too", "bucket zebra"]


def test_a_bucket_is_emptied_page_by_page(lab):
    s3, ours = lab.client("s3"), {"Bucket": "ours"}
    s3.create_bucket(**ours)
    s3.put_object(Key="a b/<c>+", Body=b"before", **ours)
    s3.put_bucket_versioning(VersioningConfiguration={"Status": "Enabled"}, **ours)
    for key in ("a b/<c>+", "a b/<c>+", "z"):
        s3.put_object(Key=key, Body=b"x", **ours)
    s3.delete_object(Key="z", **ours)
    assert listed(s3, "list_objects_v2", "Contents[].[Key, Size]", **ours) == [["a b/<c>+", 1]]
    s3.create_multipart_upload(Key="big", **ours)
    [upload] = listed(s3, "list_multipart_uploads", "Uploads[].{Key: Key, UploadId: UploadId}", **ours)
    s3.abort_multipart_upload(**upload, **ours)
    with refused("NoSuchUpload"):
        s3.abort_multipart_upload(**upload, **ours)
    with refused("MalformedXML"):
        s3.delete_objects(Delete={"Objects": []}, **ours)
    lab.configure(page_size=1)
    pages = 0
    for page in s3.get_paginator("list_object_versions").paginate(**ours):
        with refused("BucketNotEmpty"):
            s3.delete_bucket(**ours)
        [found] = page.get("Versions", []) + page.get("DeleteMarkers", [])
        s3.delete_objects(Delete={"Objects": [{"Key": found["Key"], "VersionId": found["VersionId"]}]}, **ours)
        pages += 1
    s3.delete_bucket(**ours)
    assert (pages, lab.holdings()) == (5, [])


def test_keys(lab):
    kms, efs = lab.client("kms"), lab.client("efs")
    key = {"KeyId": kms.create_key(Tags=[{"TagKey": "a", "TagValue": "b"}])["KeyMetadata"]["Arn"]}
    kms.create_alias(AliasName="alias/ours", TargetKeyId=key["KeyId"])
    kms.enable_key_rotation(**key)
    assert kms.get_key_rotation_status(**key)["KeyRotationEnabled"]
    assert kms.list_resource_tags(**key)["Tags"] == [{"TagKey": "a", "TagValue": "b"}]
    assert [each["AliasName"] for each in kms.list_aliases()["Aliases"] if "TargetKeyId" in each] == ["alias/ours"]
    with refused("BadRequest", "Encrypted"):
        efs.create_file_system(KmsKeyId="alias/ours")
    with refused("ValidationException"):
        kms.schedule_key_deletion(PendingWindowInDays=6, **key)
    kms.schedule_key_deletion(**key)
    assert lab.holdings() == ["kms-alias alias/ours"]
    for call in (kms.schedule_key_deletion, kms.enable_key):
        with refused("KMSInvalidStateException"):
            call(**key)
    kms.cancel_key_deletion(**key)
    with refused("DisabledException"):
        kms.enable_key_rotation(**key)
    with refused("BadRequest", "Disabled"):
        efs.create_file_system(KmsKeyId="alias/ours", Encrypted=True)
    kms.schedule_key_deletion(PendingWindowInDays=7, **key)
    lab.skip(7 * 86400)
    with refused("NotFoundException"):
        kms.describe_key(**key)
    assert lab.holdings() == []


def test_access_points(lab, builder):
    efs = builder("efs")
    system = {"FileSystemId": lab.client("efs").create_file_system()["FileSystemId"]}
    with refused("BadRequest", "RootDirectory.Path"):
        efs.create_access_point(RootDirectory={"Path": "relative"}, **system)
    first, second = (efs.create_access_point(ClientToken=token, **system)["AccessPointId"] for token in "ab")
    with refused("AccessPointAlreadyExists", first):
        efs.create_access_point(ClientToken="a", **system)
    efs.tag_resource(ResourceId=first, Tags=TAGS)
    assert listed(efs, "describe_access_points", "AccessPoints[].LifeCycleState", **system) == ["creating"] * 2
    lab.configure(page_size=1)
    found = listed(efs, "describe_access_points", "AccessPoints[].[LifeCycleState, Tags]", **system)
    assert found == [["available", TAGS], ["available", []]]
    efs.delete_access_point(AccessPointId=second)
    assert f"access-point {first}" in lab.holdings()
    lab.client("efs").delete_file_system(**system)
    lab.skip(60)
    assert lab.holdings() == []


def test_lustre(lab, builder):
    net, fsx, ec2 = network(lab), builder("fsx"), lab.client("ec2")
    lustre = {"DeploymentType": "PERSISTENT_1", "PerUnitStorageThroughput": 100}
    good = {"FileSystemType": "LUSTRE", "StorageCapacity": 1200, "LustreConfiguration": lustre}
    good |= {"SubnetIds": net.subnets[:1], "SecurityGroupIds": [net.group]}
    for code, text, change in (
        ("BadRequest", "capacity", {"StorageCapacity": 3600}),
        ("BadRequest", "one subnet", {"SubnetIds": net.subnets}),
        ("BadRequest", "Throughput", {"LustreConfiguration": lustre | {"DeploymentType": "PERSISTENT_2"}}),
        ("InvalidImportPath", "absent", {"LustreConfiguration": lustre | {"ImportPath": "s3://absent"}}),
        ("InvalidNetworkSettings", "988", {}),
    ):
        with refused(code, text):
            fsx.create_file_system(**good | change)
    rule = {"IpProtocol": "tcp", "FromPort": 988, "ToPort": 988, "UserIdGroupPairs": [{"GroupId": net.group}]}
    ec2.authorize_security_group_ingress(GroupId=net.group, IpPermissions=[rule])
    system = {"FileSystemId": fsx.create_file_system(**good)["FileSystem"]["FileSystemId"]}

    def look():
        [found] = fsx.describe_file_systems()["FileSystems"]
        actions = [each["Status"] for each in found.get("AdministrativeActions", [])]
        return found["Lifecycle"], found["StorageCapacity"], *actions

    assert [look(), look()] == [("CREATING", 1200), ("AVAILABLE", 1200)]
    [found] = fsx.describe_file_systems()["FileSystems"]
    assert found["DNSName"].startswith(system["FileSystemId"]) and found["LustreConfiguration"]["MountName"]
    [interface] = ec2.describe_network_interfaces(NetworkInterfaceIds=found["NetworkInterfaceIds"])["NetworkInterfaces"]
    assert [each["GroupId"] for each in interface["Groups"]] == [net.group]
    fsx.update_file_system(StorageCapacity=2400, **system)
    assert look() == ("UPDATING", 1200, "IN_PROGRESS", "PENDING")
    assert look() == ("AVAILABLE", 2400, "UPDATED_OPTIMIZING", "IN_PROGRESS")
    assert look() == ("AVAILABLE", 2400, "COMPLETED", "COMPLETED")
    with refused("BadRequest", "only grow"):
        fsx.update_file_system(StorageCapacity=1200, **system)
    lab.client("fsx").delete_file_system(**system)
    assert_only_the_network_is_left(lab, net)
