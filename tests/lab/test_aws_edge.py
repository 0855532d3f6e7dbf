"""The AWS lab's buckets, keys, shared storage, DNS, certificates and firewalls behave as docs/lab.md says."""

import json
from functools import cache

import pytest
from botocore.exceptions import ConnectionClosedError

from tests.lab.aws import REGION, AwsLab, Fault
from tests.lab.test_aws import TAGS, assert_only_the_network_is_left, client, network, refused, role


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, AwsLab(tmp_path_factory.mktemp("aws"), api_servers=False) as lab:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield lab, lab.snapshot(), cache(lambda service: client(lab.env, service))


@pytest.fixture
def lab(shared):
    lab, empty, _ = shared
    lab.restore(empty)
    lab.configure(page_size=None, foreign_buckets=[], stale_tag_index=False)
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


def record(name, kind, *values):
    return {"Name": name, "Type": kind, "TTL": 60, "ResourceRecords": [{"Value": each} for each in values]}


def change(dns, zone, *steps):
    changes = [{"Action": action, "ResourceRecordSet": each} for action, each in steps]
    return dns.change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": changes})["ChangeInfo"]


def test_zones_of_two_accounts(lab, builder):
    dns, vpc = lab.client("route53"), lab.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    made = dns.create_hosted_zone(Name="Example.test", CallerReference="a", VPC={"VPCId": vpc, "VPCRegion": REGION})
    dns.create_hosted_zone(Name="a.example.test", CallerReference="b")
    assert "DelegationSet" not in dns.get_hosted_zone(Id=made["HostedZone"]["Id"])
    assert len(dns.get_hosted_zone(Id=lab.zone_id("example.test"))["DelegationSet"]["NameServers"]) == 4
    first = dns.list_hosted_zones_by_name(DNSName="absent.test", MaxItems="2")
    assert sorted(each["Config"]["PrivateZone"] for each in first["HostedZones"]) == [False, True]
    assert first["NextDNSName"] == "a.example.test."
    assert [each.split()[0] for each in lab.holdings()] == ["hosted-zone", "hosted-zone", "vpc"]
    keys = builder("sts").assume_role(RoleArn=lab.dns_role_arn, RoleSessionName="test")["Credentials"]
    names = {"AWS_ACCESS_KEY_ID": "AccessKeyId", "AWS_SECRET_ACCESS_KEY": "SecretAccessKey"}
    env = lab.env | {variable: keys[name] for variable, name in names.items()}
    assert listed(client(env, "route53"), "list_hosted_zones", "HostedZones[].Name") == ["customer.test."]
    with refused("AccessDenied"):
        dns.get_hosted_zone(Id=lab.zone_id("customer.test"))
    with refused("AccessDenied"):
        lab.client("s3", other_account=True).list_buckets()


def test_records(lab, builder):
    dns, zone = builder("route53"), lab.zone_id("example.test")
    names = ["a-b.example.test.", "a.example.test.", "\\052.a.example.test.", "b.example.test."]
    made = change(dns, zone, *(("CREATE", record(name.replace("\\052", "*"), "TXT", '"x"')) for name in names[::-1]))
    assert [dns.get_change(Id=made["Id"])["ChangeInfo"]["Status"] for _ in "12"] == ["PENDING", "INSYNC"]
    for text, action, bad in (
        ("already exists", "CREATE", record("A.example.test", "TXT", '"y"')),
        ("do not match", "DELETE", record("a.example.test", "TXT", '"y"')),
        ("not found", "DELETE", record("c.example.test", "TXT", '"x"')),
        ("conflicts", "UPSERT", record("a.example.test", "CNAME", "b.example.test")),
        ("not permitted in zone", "UPSERT", record("anexample.test", "TXT", '"x"')),
        ("quotation marks", "UPSERT", record("c.example.test", "TXT", "x")),
        ("255", "UPSERT", record("c.example.test", "TXT", f'"{"x" * 256}"')),
        ("quotation marks", "UPSERT", record("c.example.test", "CAA", "0 issue amazon.com")),
    ):
        with refused("InvalidChangeBatch", text):
            change(dns, zone, ("CREATE", record("good.example.test", "A", "192.0.2.1")), (action, bad))
    lab.configure(page_size=2)
    everything = listed(dns, "list_resource_record_sets", "ResourceRecordSets[].Name", HostedZoneId=zone)
    assert everything == ["example.test.", "example.test.", *names]
    found = dns.list_resource_record_sets(HostedZoneId=zone, StartRecordName="aa.example.test")["ResourceRecordSets"]
    assert found == [record("b.example.test.", "TXT", '"x"')]
    assert lab.holdings() == sorted(f"record {name} TXT" for name in names)


def test_certificates(lab, builder):
    acm, dns, zone = builder("acm"), lab.client("route53", other_account=True), lab.zone_id("customer.test")

    def request(token):
        params = {"DomainName": "ipa.customer.test", "ValidationMethod": "DNS", "Tags": TAGS}
        return acm.request_certificate(IdempotencyToken=token, **params)["CertificateArn"]

    def look(arn):
        found = acm.describe_certificate(CertificateArn=arn)["Certificate"]
        return found.get("FailureReason", found["Status"]), found["DomainValidationOptions"][0].get("ResourceRecord")

    with refused("ValidationException", "IdempotencyToken"):
        request("no-dashes")
    first = request("a")
    assert (request("a"), look(first)) == (first, ("PENDING_VALIDATION", None))
    proof = look(first)[1]
    change(dns, zone, ("CREATE", record(proof["Name"], "CNAME", "wrong.test")))
    assert look(first) == ("PENDING_VALIDATION", proof)
    forbidding = record("customer.test", "CAA", '0 issue "sectigo.com"')
    change(dns, zone, ("UPSERT", record(proof["Name"], "CNAME", proof["Value"])), ("CREATE", forbidding))
    assert look(first) == ("CAA_ERROR", proof)
    change(dns, zone, ("CREATE", record("ipa.customer.test", "CAA", '0 issue "amazontrust.com"')))
    second = request("b")
    assert [look(second) for _ in "123"][1:] == [("PENDING_VALIDATION", proof), ("ISSUED", proof)]
    issued = listed(acm, "list_certificates", "CertificateSummaryList[].CertificateArn", CertificateStatuses=["ISSUED"])
    assert issued == [second]
    assert acm.list_tags_for_certificate(CertificateArn=second)["Tags"] == TAGS


VISIBLE = {"VisibilityConfig": {"SampledRequestsEnabled": True, "CloudWatchMetricsEnabled": True, "MetricName": "m"}}
ACL = {"Name": "ours", "Scope": "REGIONAL", "DefaultAction": {"Allow": {}}, **VISIBLE}


def managed(name, priority, group="AWSManagedRulesUnixRuleSet"):
    statement = {"ManagedRuleGroupStatement": {"VendorName": "AWS", "Name": group}}
    return {"Name": name, "Priority": priority, "Statement": statement, "OverrideAction": {"None": {}}, **VISIBLE}


def test_web_acls(lab):
    waf = lab.client("wafv2")
    for code, rules in (
        ("WAFInvalidParameterException", [managed("a", 0), managed("b", 0)]),
        ("WAFInvalidParameterException", [managed("a", 0), managed("a", 1)]),
        ("WAFInvalidParameterException", [managed("a", 0) | {"Action": {"Block": {}}}]),
        ("WAFNonexistentItemException", [managed("a", 0, "UnixRuleSet")]),
    ):
        with refused(code):
            waf.create_web_acl(Rules=rules, **ACL)
    made = waf.create_web_acl(Description="old", Tags=TAGS, **ACL)["Summary"]
    with refused("WAFDuplicateItemException"):
        waf.create_web_acl(**ACL)
    which = {"Name": "ours", "Scope": "REGIONAL", "Id": made["Id"]}
    token = waf.update_web_acl(Rules=[managed("a", 0)], LockToken=made["LockToken"], **ACL | which)["NextLockToken"]
    found = waf.get_web_acl(**which)["WebACL"]
    assert (found["Rules"], found["Description"]) == ([managed("a", 0)], "")
    assert waf.list_tags_for_resource(ResourceARN=made["ARN"])["TagInfoForResource"]["TagList"] == TAGS
    offered = waf.list_available_managed_rule_groups(Scope="REGIONAL")["ManagedRuleGroups"]
    assert {"VendorName": "AWS", "Name": "AWSManagedRulesUnixRuleSet"} in offered
    marker = waf.list_web_acls(Scope="REGIONAL")["NextMarker"]
    assert waf.list_web_acls(Scope="REGIONAL", NextMarker=marker)["WebACLs"] == []
    with refused("WAFOptimisticLockException"):
        waf.delete_web_acl(LockToken=made["LockToken"], **which)
    assert lab.holdings() == ["web-acl ours"]
    waf.delete_web_acl(LockToken=token, **which)
    assert lab.holdings() == []


def test_the_index_of_tags(lab):
    def found(**params):
        index = lab.client("resourcegroupstaggingapi")
        arns = listed(index, "get_resources", "ResourceTagMappingList[].ResourceARN", **params)
        return sorted(arn.split(":")[2] for arn in arns)

    s3, ours = lab.client("s3"), [{"Key": "stack", "Values": ["ours"]}]
    s3.create_bucket(Bucket="ours", CreateBucketConfiguration={"Tags": TAGS})
    s3.create_bucket(Bucket="theirs", CreateBucketConfiguration={"Tags": [{"Key": "stack", "Value": "theirs"}]})
    lab.client("kms").create_key(Tags=[{"TagKey": "stack", "TagValue": "ours"}])
    lab.client("acm").request_certificate(DomainName="example.test", ValidationMethod="DNS", Tags=TAGS)
    assert found(ResourceTypeFilters=["s3", "kms:key"]) == ["kms", "s3", "s3"]
    lab.configure(stale_tag_index=True, page_size=2)
    s3.delete_bucket(Bucket="ours")
    lab.client("wafv2").create_web_acl(Tags=TAGS, **ACL)
    assert found(TagFilters=ours) == ["acm", "kms", "s3"]
    lab.configure(stale_tag_index=False)
    assert found(TagFilters=ours) == ["acm", "kms", "wafv2"]


def test_a_role_takes_as_many_policies_as_the_summary_says(lab):
    iam, name = lab.client("iam"), role(lab, "ec2").rpartition("/")[2]
    statement = {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "*"}
    document = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    quota = iam.get_account_summary()["SummaryMap"]["AttachedPoliciesPerRoleQuota"]
    *fitting, extra = (
        iam.create_policy(PolicyName=f"p{index}", PolicyDocument=document)["Policy"]["Arn"]
        for index in range(quota + 1)
    )
    for arn in (*fitting, fitting[0]):
        iam.attach_role_policy(RoleName=name, PolicyArn=arn)
    with refused("LimitExceeded"):
        iam.attach_role_policy(RoleName=name, PolicyArn=extra)


def test_a_load_balancer_holds_its_certificate_and_web_acl(lab):
    net, acm, waf, elb = network(lab), lab.client("acm"), lab.client("wafv2"), lab.client("elbv2")
    certificate, acl = (
        {"CertificateArn": lab.issued_certificate("ipa.example.test")},
        waf.create_web_acl(**ACL)["Summary"],
    )
    which = {"Name": "ours", "Scope": "REGIONAL", "Id": acl["Id"], "LockToken": acl["LockToken"]}
    arn = elb.create_load_balancer(Name="edge", Subnets=net.subnets)["LoadBalancers"][0]["LoadBalancerArn"]
    answer = {"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404", "ContentType": "text/plain"}}
    elb.create_listener(
        LoadBalancerArn=arn, Protocol="HTTPS", Port=443, Certificates=[certificate], DefaultActions=[answer]
    )
    waf.associate_web_acl(WebACLArn=acl["ARN"], ResourceArn=arn)
    built = lab.snapshot()
    waf.disassociate_web_acl(ResourceArn=arn)
    waf.delete_web_acl(**which)
    lab.restore(built)
    assert acm.describe_certificate(**certificate)["Certificate"]["InUseBy"] == [arn]
    assert waf.list_resources_for_web_acl(WebACLArn=acl["ARN"])["ResourceArns"] == [arn]
    with refused("ResourceInUseException"):
        acm.delete_certificate(**certificate)
    with refused("WAFAssociatedItemException"):
        waf.delete_web_acl(**which)
    elb.delete_load_balancer(LoadBalancerArn=arn)
    acm.delete_certificate(**certificate)
    waf.delete_web_acl(**which)
    assert_only_the_network_is_left(lab, net)
