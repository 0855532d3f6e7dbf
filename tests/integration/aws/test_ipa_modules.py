"""The AWS modules that the ipa stack calls, in a playbook of the user's own."""

import base64
import importlib
import json
import re
from collections import Counter

import pytest
import yaml
from botocore import xform_name

from tests.eks import EksProject
from tests.integration.aws import account
from tests.integration.aws.policy import not_allowed
from tests.integration.aws.test_modules import MODULES, holds
from tests.killing import kill_after
from tests.lab.aws import WRITES, AwsLab, Fault
from tests.lab.aws.settings import REAL_TIMES

UNKNOWN = "(known after apply)"
DOMAIN = "shop.example.test"
UNIX, INPUTS, REPUTATION = (
    f"AWSManagedRules{name}" for name in ("UnixRuleSet", "KnownBadInputsRuleSet", "AmazonIpReputationList")
)
DOCUMENT = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "*"}]}
TRUST = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}
KEY_ARN = "{{ buckets.resources['key/main'].arn }}"
BUILD_WRITES, DESTROY_WRITES = 15, 13


class Shop(EksProject):
    """Has the options of each module. Each run must get by with the policy in the docs."""

    def __init__(self, lab, directory, network):
        super().__init__(lab, directory)
        self.network = network
        subnets, place = network["subnets"]["private"], {"security_groups": network["groups"][:2], "kms_key": KEY_ARN}
        point = {"key": "registry", "path": "/registry", "uid": 1000, "gid": 1000, "permissions": "0777"}
        self.buckets = {
            "keys": [{"key": "main", "name": "shop-key"}],
            "buckets": [{"key": "data", "name": "shop-data", "kms_key": "main"}],
        }
        self.storage = {
            "efs": [{"key": "files", "name": "shop-files", "subnets": subnets[:1], "access_points": [point], **place}],
            "lustre": [
                {"key": "fast", "name": "shop-fast", "subnet": subnets[0], "capacity": 1200, "throughput": 100, **place}
            ],
        }
        self.role_policies = {
            "policies": [{"key": "nodes", "name": "shop-nodes", "document": DOCUMENT, "roles": ["a"]}]
        }
        self.edge = {
            "zone_names": [DOMAIN, "example.test"],
            "caa": {"name": DOMAIN, "issuers": ["amazon.com", "sectigo.com"]},
            "certificate": {"domain": DOMAIN},
            "web_acl": {"name": "shop-wafv2", "managed_rule_groups": [UNIX, INPUTS]},
        }

    def task(self, part, register=None, **options):
        common = {"owner": "ipa/us-east-1/shop", "part": part, "region": "us-east-1", "wait_timeout": 30}
        common |= {"tags": {"team": "data"}, "name_prefix": "" if part == "buckets" else "shop-"}
        common |= {"ontap": [], "lustre": [], "manage_access_points": True} if part == "storage" else {}
        given = {} if options.get("state") == "absent" else getattr(self, part)
        # A copy, as the test may go on to change the options.
        options = json.loads(json.dumps(common | given | options))
        return {f"groundwork.platform.aws_{part}": options, "register": register or part}

    def all(self, **options):
        return [self.task(part, **options) for part in ("buckets", "storage", "role_policies", "edge")]

    def results(self, *tasks):
        """What the tasks registered."""
        names = ", ".join(f"'{name}': {name}" for name in {one["register"] for one in tasks if "register" in one})
        save = {"ansible.builtin.debug": {"msg": "<<{{ { " + names + " } | to_json | b64encode }}>>"}}
        return json.loads(base64.b64decode(re.search(r"<<(\S+)>>", self.play([*tasks, save]).output)[1]))

    def refusals(self, *tasks):
        text = "\n".join(line for one in self.results(*tasks).values() for line in one.get("refusals", []))
        assert self.lab.writes() == []
        assert not_allowed(self.lab.requests, "shop", plan_only=True, stacks=["ipa"]) == []
        return text

    def run(self, *arguments, **options):
        run = super().run(*arguments, **options)
        assert [one for one in self.lab.requests if one.error == "LabError"] == [], run.output
        assert not_allowed(self.lab.requests, "shop", plan_only=False, stacks=["ipa"]) == []
        return run

    def assert_settled(self):
        assert (self.play(self.all()).changed, self.lab.writes()) == (0, [])


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A lab with a network and two roles, before and after a build that was held to its plan."""
    directory = tmp_path_factory.mktemp("ipa_modules")
    with AwsLab(directory / "lab", api_servers=False) as lab:
        network = account.own_network(lab)
        for group in network["groups"]:
            rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group}]}
            lab.client("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])
        for role in "ab":
            trust = json.dumps({"Version": "2012-10-17", "Statement": [TRUST]})
            lab.client("iam").create_role(RoleName=role, AssumeRolePolicyDocument=trust)
        empty, theirs = lab.snapshot(), lab.holdings()
        shop = Shop(lab, directory / "project", network)
        parts = ("buckets", "storage", "role_policies", "edge")
        results = shop.results(
            *shop.all(phase="plan"),
            {"ansible.builtin.set_fact": {"plans": {part: f"{{{{ {part}.changes }}}}" for part in parts}}},
            *(shop.task(part, planned=f"{{{{ plans.{part} }}}}") for part in parts),
        )
        yield {"lab": lab, "network": network, "empty": empty, "built": lab.snapshot(), "theirs": theirs} | results


@pytest.fixture
def lab(first):
    first["lab"].configure(page_size=None, foreign_buckets=[], stale_tag_index=False, time_scale=0)
    return first["lab"]


@pytest.fixture
def shop(first, lab, tmp_path):
    lab.restore(first["built"])
    return Shop(lab, tmp_path, first["network"])


@pytest.fixture
def new_shop(first, lab, tmp_path):
    lab.restore(first["empty"])
    return Shop(lab, tmp_path, first["network"])


def added(first):
    """How many of each kind the account has beside the network and the roles."""
    return Counter(one.split()[0] for one in first["lab"].holdings() if one not in first["theirs"])


WHOLE = Counter(
    {"kms-key": 1, "bucket": 1, "efs": 1, "mount-target": 1, "access-point": 1, "fsx": 1, "network-interface": 2}
    | {"policy": 1, "record": 4, "certificate": 1, "web-acl": 1}
)


def records(lab, type_, zone="example.test", **where):
    pages = lab.client("route53", **where).get_paginator("list_resource_record_sets")
    listed = pages.paginate(HostedZoneId=lab.zone_id(zone)).search("ResourceRecordSets")
    return [one for one in listed if one["Type"] == type_]


def put_record(lab, name, type_, value, ttl=300):
    record = {"Name": name, "Type": type_, "TTL": ttl, "ResourceRecords": [{"Value": value}]}
    batch = {"Changes": [{"Action": "UPSERT", "ResourceRecordSet": record}]}
    lab.client("route53").change_resource_record_sets(HostedZoneId=lab.zone_id("example.test"), ChangeBatch=batch)


def web_acl(lab):
    [one] = lab.client("wafv2").list_web_acls(Scope="REGIONAL")["WebACLs"]
    where = {"Scope": "REGIONAL", "Name": one["Name"], "Id": one["Id"]}
    reply = lab.client("wafv2").get_web_acl(**where)
    return reply["WebACL"], where | {"LockToken": reply["LockToken"]}


def attached(lab, role):
    return [
        one["PolicyName"] for one in lab.client("iam").list_attached_role_policies(RoleName=role)["AttachedPolicies"]
    ]


def bucket_tags(lab, name="shop-data"):
    return account.tags({"Tags": lab.client("s3").get_bucket_tagging(Bucket=name)["TagSet"]})


def assert_as_wanted(lab):
    kms, s3 = lab.client("kms"), lab.client("s3")
    key = kms.describe_key(KeyId="alias/shop-key")["KeyMetadata"]
    assert (key["KeyState"], kms.get_key_rotation_status(KeyId=key["Arn"])["KeyRotationEnabled"]) == ("Enabled", True)
    [rule] = s3.get_bucket_encryption(Bucket="shop-data")["ServerSideEncryptionConfiguration"]["Rules"]
    assert rule["ApplyServerSideEncryptionByDefault"] == {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key["Arn"]}
    assert rule["BucketKeyEnabled"]
    assert list(s3.get_public_access_block(Bucket="shop-data")["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert bucket_tags(lab).items() >= {"team": "data", "groundwork-key": "buckets/bucket/data"}.items()
    for service in ("efs", "fsx"):
        assert [one["KmsKeyId"] for one in lab.client(service).describe_file_systems()["FileSystems"]] == [key["Arn"]]
    assert attached(lab, "a") == ["shop-nodes"]
    [caa], [cname] = records(lab, "CAA"), records(lab, "CNAME")
    assert {one["Value"] for one in caa["ResourceRecords"]} == {'0 issue "amazon.com"', '0 issue "sectigo.com"'}
    assert (caa["Name"], caa["TTL"], cname["TTL"]) == (f"{DOMAIN}.", 300, 60)
    assert [one["Status"] for one in lab.client("acm").list_certificates()["CertificateSummaryList"]] == ["ISSUED"]
    acl, _ = web_acl(lab)
    assert (acl["DefaultAction"], acl["Description"]) == ({"Allow": {}}, "shop-wafv2 managed rules.")
    ours = sorted((one for one in acl["Rules"] if one["Name"] != "theirs"), key=lambda one: one["Priority"])
    assert [(one["Name"], one["OverrideAction"]) for one in ours] == [
        (f"AWS-{name}", {"None": {}}) for name in (UNIX, INPUTS)
    ]


def test_a_build_makes_what_was_asked_for_and_returns_it(first, shop, lab):
    assert added(first) == WHOLE
    assert_as_wanted(lab)
    [lustre] = lab.client("fsx").describe_file_systems()["FileSystems"]
    [point] = lab.client("efs").describe_access_points()["AccessPoints"]
    assert first["storage"]["resources"]["lustre/fast"] == {
        "id": lustre["FileSystemId"],
        "arn": lustre["ResourceARN"],
        "dns_name": lustre["DNSName"],
        "mount_name": lustre["LustreConfiguration"]["MountName"],
        "subnet": shop.network["subnets"]["private"][0],
        "security_group": shop.network["groups"][0],
    }
    assert first["storage"]["resources"]["efs/files/access_point/registry"] == {"id": point["AccessPointId"]}
    assert point["RootDirectory"] == {
        "Path": "/registry",
        "CreationInfo": {"OwnerUid": 1000, "OwnerGid": 1000, "Permissions": "0777"},
    }
    assert first["buckets"]["resources"]["bucket/data"] == {"id": "shop-data", "arn": "arn:aws:s3:::shop-data"}
    zone = lab.client("route53").get_hosted_zone(Id=lab.zone_id("example.test"))
    assert first["edge"]["zone"] == {
        "id": lab.zone_id("example.test"),
        "name": "example.test",
        "name_servers": zone["DelegationSet"]["NameServers"],
    }
    assert first["edge"]["resources"]["web_acl"]["arn"] == web_acl(lab)[0]["ARN"]


def test_a_second_run_changes_nothing_and_reads_nobody_elses_key_or_bucket(shop, lab):
    theirs = lab.client("kms").create_key()["KeyMetadata"]["KeyId"]
    lab.client("s3").create_bucket(Bucket="their-bucket")
    lab.configure(page_size=1)
    shop.assert_settled()
    assert not re.search(f"{theirs}|their-bucket", str([one.params for one in lab.requests]))


def test_drift_is_repaired_and_what_others_added_is_kept(shop, lab):
    kms, s3, iam = (lab.client(name) for name in ("kms", "s3", "iam"))
    key = kms.describe_key(KeyId="alias/shop-key")["KeyMetadata"]["KeyId"]
    kms.disable_key_rotation(KeyId=key)
    kms.delete_alias(AliasName="alias/shop-key")
    kms.disable_key(KeyId=key)
    s3.delete_public_access_block(Bucket="shop-data")
    s3.delete_bucket_encryption(Bucket="shop-data")
    tags = bucket_tags(lab) | {"team": "other", "cost": "7"}
    s3.put_bucket_tagging(Bucket="shop-data", Tagging={"TagSet": [{"Key": k, "Value": v} for k, v in tags.items()]})
    policy = f"arn:aws:iam::{lab.account}:policy/shop-nodes"
    iam.detach_role_policy(RoleName="a", PolicyArn=policy)
    iam.attach_role_policy(RoleName="b", PolicyArn=policy)
    put_record(lab, DOMAIN, "CAA", '0 issue "evil.test"')
    put_record(lab, records(lab, "CNAME")[0]["Name"], "CNAME", "elsewhere.test")
    acl, where = web_acl(lab)
    theirs = {"Name": "theirs", "Priority": 1, "Action": {"Block": {}}, "VisibilityConfig": acl["VisibilityConfig"]}
    theirs["Statement"] = {"GeoMatchStatement": {"CountryCodes": ["AQ"]}}
    lab.client("wafv2").update_web_acl(
        **where,
        DefaultAction={"Block": {}},
        VisibilityConfig=acl["VisibilityConfig"],
        TokenDomains=["example.test"],
        Rules=[acl["Rules"][0] | {"OverrideAction": {"Count": {}}}, theirs],
    )
    lab.inject(Fault("UpdateWebACL", code="WAFOptimisticLockException"))
    shop.play(shop.all())
    assert_as_wanted(lab)
    acl, _ = web_acl(lab)
    assert (theirs in acl["Rules"], acl["TokenDomains"]) == (True, ["example.test"])
    assert (bucket_tags(lab)["cost"], attached(lab, "b")) == ("7", ["shop-nodes"])


def test_changed_inputs_are_applied_in_place_or_by_a_successor(first, shop, lab):
    shop.buckets["keys"][0]["name"] = "shop-other"
    shop.storage["lustre"][0] |= {"capacity": 2400, "throughput": 200}
    shop.storage["efs"][0]["access_points"][0]["uid"] = 7
    shop.role_policies["policies"][0]["roles"] = ["b"]
    shop.edge["certificate"]["domain"] = f"*.{DOMAIN}"
    shop.edge["web_acl"]["managed_rule_groups"] = [REPUTATION, UNIX]
    after = shop.results(*shop.all())
    assert added(first) == WHOLE
    key = lab.client("kms").describe_key(KeyId="alias/shop-other")["KeyMetadata"]["KeyId"]
    assert [one["AliasName"] for one in lab.client("kms").list_aliases(KeyId=key)["Aliases"]] == ["alias/shop-other"]
    assert after["buckets"]["resources"] == first["buckets"]["resources"]
    [lustre] = lab.client("fsx").describe_file_systems()["FileSystems"]
    assert lustre["FileSystemId"] == first["storage"]["resources"]["lustre/fast"]["id"]
    assert (lustre["StorageCapacity"], lustre["LustreConfiguration"]["PerUnitStorageThroughput"]) == (2400, 200)
    assert lab.client("efs").describe_access_points()["AccessPoints"][0]["PosixUser"]["Uid"] == 7
    assert (attached(lab, "a"), attached(lab, "b")) == ([], ["shop-nodes"])
    [certificate] = lab.client("acm").list_certificates()["CertificateSummaryList"]
    assert (certificate["DomainName"], certificate["Status"]) == (f"*.{DOMAIN}", "ISSUED")
    rules = {one["Name"]: one["Priority"] for one in web_acl(lab)[0]["Rules"]}
    assert rules == {f"AWS-{REPUTATION}": 0, f"AWS-{UNIX}": 1}


def test_a_destroy_leaves_nothing_though_the_bucket_is_full_and_a_role_has_gone(first, shop, lab):
    s3, iam = lab.client("s3"), lab.client("iam")
    s3.put_bucket_versioning(Bucket="shop-data", VersioningConfiguration={"Status": "Enabled"})
    for name in "aab":
        s3.put_object(Bucket="shop-data", Key=name, Body=b"x")
        s3.create_multipart_upload(Bucket="shop-data", Key=name)
    s3.delete_object(Bucket="shop-data", Key="b")
    iam.detach_role_policy(RoleName="a", PolicyArn=f"arn:aws:iam::{lab.account}:policy/shop-nodes")
    iam.delete_role(RoleName="a")
    lab.configure(page_size=2)
    zones = shop.edge["zone_names"]
    shop.play(
        [
            shop.task("edge", state="absent", zone_names=zones),
            shop.task("edge", state="absent", zone_names=["gone.test"]),
            shop.task("role_policies", phase="prune"),
            *(shop.task(part, state="absent") for part in ("role_policies", "storage", "buckets")),
        ]
    )
    assert added(first) == {}
    assert shop.written()[-3:] == ["DeleteBucket", "DeleteAlias", "ScheduleKeyDeletion"]
    assert [one.params["PendingWindowInDays"] for one in lab.writes() if "PendingWindowInDays" in one.params] == [30]


def balancer_using(shop, first):
    elb, edge = shop.lab.client("elbv2"), first["edge"]["resources"]
    [made] = elb.create_load_balancer(Name="front", Subnets=shop.network["subnets"]["public"])["LoadBalancers"]
    elb.create_listener(
        LoadBalancerArn=made["LoadBalancerArn"],
        Protocol="HTTPS",
        Port=443,
        Certificates=[{"CertificateArn": edge["certificate"]["arn"]}],
        DefaultActions=[
            {"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "200", "ContentType": "text/plain"}}
        ],
    )
    shop.lab.client("wafv2").associate_web_acl(WebACLArn=edge["web_acl"]["arn"], ResourceArn=made["LoadBalancerArn"])
    return made["LoadBalancerArn"]


def test_what_would_lose_data_or_traffic_is_refused_in_the_plan(first, shop, lab):
    balancer = balancer_using(shop, first)
    lab.client("iam").attach_role_policy(RoleName="b", PolicyArn=first["role_policies"]["resources"]["nodes"]["arn"])
    other = {"subnet": shop.network["subnets"]["private"][1], "security_groups": shop.network["groups"][2:]}
    shop.storage["lustre"][0] |= other | {"kms_key": UNKNOWN, "capacity": 600}
    shop.storage["efs"][0]["kms_key"] = UNKNOWN
    text = shop.refusals(
        shop.task("buckets", phase="plan", keys=[], buckets=[{"key": "data", "name": "shop-new"}]),
        shop.task("storage", phase="plan"),
        shop.task("storage", "emptied", phase="plan", efs=[], lustre=[]),
        shop.task("role_policies", phase="plan", policies=[]),
        shop.task("edge", phase="plan", certificate=None, web_acl=None),
    )
    for pattern in (
        "buckets/key/main: would be deleted with all that it encrypts",
        "buckets/bucket/data: would be deleted with its objects, forced by name: shop-data -> shop-new",
        "storage/lustre/fast: subnet: .*; security_groups: .*; kms_key: .* can't be changed",
        "storage/lustre/fast: its capacity of 1200 GiB only grows",
        "storage/lustre/fast: would be deleted with its files",
        "storage/efs/files: kms_key: .* can't be changed",
        "role_policies/nodes: somebody else attached it to the role b",
        f"edge/certificate: would be deleted while {balancer} uses it",
        f"edge/web_acl: would be deleted while {balancer} uses it",
    ):
        assert re.search(pattern, text), text


@pytest.mark.exhaustive
def test_with_leave_a_deletion_waits_for_the_load_balancer_to_let_go(first, shop, lab):
    balancer = balancer_using(shop, first)

    def let_go():
        lab.client("elbv2").delete_load_balancer(LoadBalancerArn=balancer)

    lab.inject(Fault("ListResourcesForWebACL", skip=1, after=let_go))
    shop.play([shop.task("edge", certificate=None, web_acl=None, allow_delete=["edge/certificate", "edge/web_acl"])])
    assert added(first) == WHOLE - Counter({"certificate": 1, "web-acl": 1, "record": 2})
    assert [one.operation for one in lab.writes() if one.status >= 300] == []


def test_options_that_dont_fit_the_account_are_refused_in_the_plan(new_shop, lab):
    shop, iam = new_shop, lab.client("iam")
    lab.configure(foreign_buckets=["shop-data"])
    for number in range(10):
        arn = iam.create_policy(PolicyName=f"p{number}", PolicyDocument=json.dumps(DOCUMENT))["Policy"]["Arn"]
        iam.attach_role_policy(RoleName="a", PolicyArn=arn)
    pending = lab.client("acm").request_certificate(DomainName=DOMAIN, ValidationMethod="DNS")["CertificateArn"]
    put_record(lab, DOMAIN, "CNAME", "elsewhere.test")
    shop.buckets["keys"].append({"key": "b", "id": "alias/nosuch"})
    shop.buckets["buckets"] += [{"key": "b", "name": "No_Good"}, {"key": "c", "name": "nosuch", "existing": True}]
    shop.storage["lustre"][0] |= {"capacity": 3600, "throughput": 125}
    shop.storage["efs"][0] |= {"id": "fs-0123456789abcdef0"}
    shop.storage["efs"][0]["access_points"][0] |= {"path": "registry", "permissions": "rwx"}
    shop.role_policies["policies"][0]["roles"] = ["a", "nosuch", UNKNOWN]
    shop.edge["web_acl"]["managed_rule_groups"] = ["Nosuch"]
    shop.edge["caa"]["issuers"] = ["sectigo.com"]
    text = shop.refusals(
        *shop.all(phase="plan"),
        shop.task("edge", "b", phase="plan", zone_names=["a.test", "b.test"], certificate={"id": pending}),
        shop.task("edge", "c", phase="plan", certificate={"domain": "shop.other.test"}),
    )
    for problem in (
        "buckets/bucket/data: another account has the name shop-data",
        "buckets/key/b: the KMS key alias/nosuch does not exist",
        'buckets/bucket/b: "No_Good" must be',
        "buckets/bucket/c: the bucket nosuch does not exist",
        "its capacity is 3600 GiB, and must be 1200, 2400 or a multiple of 2400",
        "its throughput is 125, and for PERSISTENT_1 must be one of 50, 100, 200",
        "storage/efs/files: the EFS file system fs-0123456789abcdef0 does not exist",
        "registry must be an absolute path",
        "must be octal",
        "the role nosuch does not exist",
        "the role a would have 11 policies, and the account's quota is 10",
        "AWS has no managed rule group Nosuch",
        f"edge/caa: {DOMAIN} is a CNAME",
        "unless the issuers have amazon.com",
        "no public hosted zone named a.test or b.test",
        "is PENDING_VALIDATION, and must be ISSUED",
        "shop.other.test is not in the zone example.test",
    ):
        assert problem in text
    assert UNKNOWN not in text


def test_brought_resources_are_returned_and_left_alone_and_our_access_point_on_one_goes(first, shop, lab):
    """What the first owner built is brought to a second."""
    have = {key: one for part in ("buckets", "storage", "edge") for key, one in first[part]["resources"].items()}
    point = {"key": "more", "path": "/more", "uid": 1, "gid": 1}
    points = [{"key": "registry", "id": have["efs/files/access_point/registry"]["id"]}, point]
    shop.buckets = {
        "keys": [{"key": "main", "id": "alias/shop-key"}],
        "buckets": [{"key": "data", "name": "shop-data", "existing": True}],
    }
    shop.storage = {
        "efs": [{"key": "files", "id": have["efs/files"]["id"], "access_points": points}],
        "lustre": [{"key": "fast", "id": have["lustre/fast"]["id"]}],
    }
    shop.edge = {key: {"id": have[key]["arn"]} for key in ("certificate", "web_acl")}
    results = shop.results(
        *(shop.task(part, owner="second") for part in ("buckets", "storage", "edge")),
        shop.task("storage", "gone", owner="second", state="absent"),
        shop.task(
            "storage",
            "early",
            owner="second",
            phase="plan",
            efs=[{"key": "a", "id": UNKNOWN, "access_points": [point]}],
        ),
        shop.task("buckets", "own", phase="plan"),
    )
    got = {key: one for part in ("buckets", "storage", "edge") for key, one in results[part]["resources"].items()}
    assert got["lustre/fast"].pop("security_group") in shop.network["groups"][:2]
    for key in got.keys() - {"efs/files/access_point/more"}:
        assert got[key].items() <= have[key].items()
    assert (shop.written(), added(first)) == (["CreateAccessPoint", "DeleteAccessPoint"], WHOLE)
    assert (results["edge"]["zone"], [one for one in lab.requests if one.service == "route53"]) == (None, [])
    assert [one["key"] for one in results["early"]["changes"]] == ["storage/efs/a/access_point/more"]
    assert (results["early"]["refusals"], set(results["early"]["resources"]["efs/a"].values())) == ([], {UNKNOWN})
    assert ["is this stack's own" in one for one in results["own"]["refusals"]] == [True, True]


def test_what_has_our_names_and_not_our_marks_is_refused_until_it_is_taken_over(first, shop, lab):
    have = {key: one for part in ("buckets", "storage", "edge") for key, one in first[part]["resources"].items()}
    ours = ["groundwork-owner", "groundwork-key", "groundwork-entries"]
    lab.client("kms").untag_resource(KeyId=have["key/main"]["id"], TagKeys=ours)
    lab.client("s3").delete_bucket_tagging(Bucket="shop-data")
    lab.client("efs").untag_resource(ResourceId=have["efs/files/access_point/registry"]["id"], TagKeys=ours)
    lab.client("fsx").untag_resource(ResourceARN=have["lustre/fast"]["arn"], TagKeys=ours)
    lab.client("iam").untag_policy(PolicyArn=first["role_policies"]["resources"]["nodes"]["arn"], TagKeys=ours)
    lab.client("wafv2").untag_resource(ResourceARN=have["web_acl"]["arn"], TagKeys=ours)
    tags = [{"Key": name} for name in ours]
    lab.client("acm").remove_tags_from_certificate(CertificateArn=have["certificate"]["arn"], Tags=tags)
    batch = {"Changes": [{"Action": "DELETE", "ResourceRecordSet": one} for one in records(lab, "TXT")]}
    lab.client("route53").change_resource_record_sets(HostedZoneId=lab.zone_id("example.test"), ChangeBatch=batch)

    refused = re.findall(r"^\w+/(\S+): .* is not ours", shop.refusals(*shop.all(phase="plan")), re.MULTILINE)
    assert set(refused) == {*have, "nodes"} - {"efs/files", "certificate", "certificate/validation"}
    shop.play(shop.all(adopt=True))
    assert [one for one in shop.written() if "Tag" not in one] == ["ChangeResourceRecordSets"] * 2
    assert added(first) == WHOLE


def test_a_validation_record_that_was_there_is_used_and_stays(first, new_shop, lab):
    shop, acm = new_shop, lab.client("acm")
    theirs = acm.request_certificate(DomainName=DOMAIN, ValidationMethod="DNS")["CertificateArn"]
    acm.describe_certificate(CertificateArn=theirs)
    record = acm.describe_certificate(CertificateArn=theirs)["Certificate"]["DomainValidationOptions"][0][
        "ResourceRecord"
    ]
    put_record(lab, record["Name"], "CNAME", record["Value"])
    put_record(lab, DOMAIN, "TXT", '"v=spf1 -all"')
    held = lab.holdings()
    shop.play(
        [
            shop.task("edge"),
            shop.task("edge"),
            holds("edge is not changed", f"edge.resources.certificate.arn != '{theirs}'"),
            shop.task("edge", state="absent", **shop.edge),
        ]
    )
    assert (lab.holdings(), records(lab, "CNAME")[0]["TTL"]) == (held, 300)


def test_a_zone_in_another_account_is_reached_by_a_role_and_no_wait_goes_as_far_as_the_record(first, new_shop, lab):
    shop = new_shop
    keys = lab.env_as("dns")
    sign_in = {"role_arn": lab.dns_role_arn, "access_key": keys["AWS_ACCESS_KEY_ID"]}
    sign_in |= {"secret_key": keys["AWS_SECRET_ACCESS_KEY"], "session_token": keys["AWS_SESSION_TOKEN"]}
    shop.edge = {"zone_names": ["Customer.Test."], "dns_sign_in": sign_in, "certificate": {"domain": "a.customer.test"}}
    for one in (*shop.storage["efs"], *shop.storage["lustre"]):
        del one["kms_key"]
    lab.configure(time_scale=1)
    lab.inject(Fault("DescribeCertificate", after=lambda: lab.skip(REAL_TIMES["certificate_record"])))
    late = shop.task("edge", wait_timeout=1) | {"ignore_errors": True}
    run = shop.play([shop.task("storage", wait=False), shop.task("edge", wait=False), late], "-vvv")
    assert "waiting for ACM to issue the certificate; last seen: PENDING_VALIDATION" in run.text
    assert keys["AWS_SECRET_ACCESS_KEY"] not in run.output
    assert len(records(lab, "CNAME", "customer.test", other_account=True)) == 1
    assert added(first).items() >= {"efs": 1, "fsx": 1, "certificate": 1}.items()
    assert {"/dns/" in one.caller for one in lab.requests if one.operation == "AssumeRole"} == {True}


@pytest.mark.exhaustive
def test_a_key_that_waits_for_its_deletion_counts_as_gone_and_gives_up_its_alias(first, shop, lab):
    old = first["buckets"]["resources"]["key/main"]["id"]
    lab.client("kms").schedule_key_deletion(KeyId=old)
    shop.play([shop.task("buckets")])
    key = lab.client("kms").describe_key(KeyId="alias/shop-key")["KeyMetadata"]
    assert (key["KeyId"] != old, key["KeyState"]) == (True, "Enabled")


@pytest.mark.exhaustive
def test_a_certificate_that_failed_says_why_and_is_replaced_once_the_cause_is_gone(first, new_shop, lab):
    put_record(lab, "example.test", "CAA", '0 issue "sectigo.com"')
    assert "is FAILED: CAA_ERROR" in new_shop.play([new_shop.task("edge", caa=None)], fails=True).text
    new_shop.play([new_shop.task("edge", phase="plan"), new_shop.task("edge", planned="{{ edge.changes }}")])
    assert [one["Status"] for one in lab.client("acm").list_certificates()["CertificateSummaryList"]] == ["ISSUED"]
    assert len(records(lab, "CNAME")) == 1


@pytest.mark.exhaustive
def test_our_records_move_to_a_zone_that_comes_earlier_in_the_list(shop, lab):
    lab.client("route53").create_hosted_zone(Name=DOMAIN, CallerReference="nearer")
    shop.play([shop.task("edge")])
    counts = [
        [len(records(lab, type_, zone)) for type_ in ("CAA", "CNAME", "TXT")] for zone in (DOMAIN, "example.test")
    ]
    assert counts == [[1, 1, 2], [0, 0, 0]]


def test_lost_replies_leave_no_twin(first, new_shop, lab):
    for made in ("Key", "Alias", "Bucket", "AccessPoint", "Policy", "WebACL"):
        lab.inject(Fault(f"Create{made}", lose_reply=True))
    for operation in ("RequestCertificate", "ChangeResourceRecordSets"):
        lab.inject(Fault(operation, lose_reply=True))
    lab.inject(Fault("CreateFileSystem", service="fsx", lose_reply=True))
    lab.inject(Fault("CreateWebACL", code="WAFUnavailableEntityException"))
    new_shop.play(new_shop.all())
    assert added(first) == WHOLE
    assert_as_wanted(lab)


def kill(shop, tasks, operation, skip=0):
    play = {"hosts": "all", "gather_facts": False, "vars": {"ansible_connection": "local"}, "tasks": tasks}
    kill_after(shop, operation, shop.write("killed.yml", yaml.safe_dump([play])), skip=skip)


def test_a_key_that_a_killed_run_left_without_its_alias_is_found_though_the_index_lags(first, new_shop, lab):
    theirs = lab.client("kms").create_key()["KeyMetadata"]["KeyId"]
    lab.configure(stale_tag_index=True)
    lab.inject(Fault("ListResourceTags", code="AccessDeniedException"))
    kill(new_shop, [new_shop.task("buckets")], "CreateKey")
    assert [one.params["KeyId"] for one in lab.requests if one.error == "AccessDeniedException"] == [theirs]
    new_shop.play([new_shop.task("buckets"), new_shop.task("buckets", state="absent")])
    assert "CreateKey" not in new_shop.written()
    assert set(lab.holdings()) - set(first["theirs"]) == {f"kms-key {theirs}"}


@pytest.mark.parametrize(("part", "create"), [("buckets", "CreateKey"), ("edge", "RequestCertificate")])
def test_a_create_is_taken_back_if_another_run_has_just_made_the_same(new_shop, lab, part, create):
    def held():
        return [one for one in lab.holdings() if one.startswith(("kms-key", "certificate"))]

    def as_the_other_run():
        [ours] = [one.params for one in lab.requests if one.operation == create]
        theirs = {name: value for name, value in ours.items() if name != "IdempotencyToken"}
        getattr(lab.client("kms" if part == "buckets" else "acm"), xform_name(create))(**theirs)

    lab.inject(Fault(create, after=as_the_other_run))
    assert "another run has just made" in new_shop.play([new_shop.task(part)], fails=True).text
    [theirs] = held()
    new_shop.play([new_shop.task(part)])
    assert held() == [theirs]


@pytest.mark.exhaustive
@pytest.mark.parametrize("write", range(BUILD_WRITES))
@pytest.mark.parametrize("fault", ["kill", "lost reply"])
def test_a_build_gets_over_a_fault_at_any_write(first, new_shop, lab, fault, write):
    if fault == "kill":
        kill(new_shop, new_shop.all(), WRITES, write)
    else:
        lab.inject(Fault(WRITES, skip=write, lose_reply=True))
    new_shop.play(new_shop.all())
    assert added(first) == WHOLE
    assert_as_wanted(lab)


@pytest.mark.exhaustive
@pytest.mark.parametrize("write", range(DESTROY_WRITES))
@pytest.mark.parametrize("fault", ["kill", "lost reply"])
def test_a_destroy_gets_over_a_fault_at_any_write(first, shop, lab, fault, write):
    tasks = [shop.task("edge", state="absent", **shop.edge), *reversed(shop.all(state="absent")[:-1])]
    if fault == "kill":
        kill(shop, tasks, WRITES, write)
    else:
        lab.inject(Fault(WRITES, skip=write, lose_reply=True))
    shop.play(tasks)
    assert added(first) == {}


@pytest.mark.exhaustive
def test_the_documented_examples_work_and_settle_as_ordinary_modules(new_shop, lab):
    lab.client("route53").create_hosted_zone(Name="example.com", CallerReference="examples")
    names = ("aws_buckets", "aws_role_policies", "aws_edge")
    examples = [one for name in names for one in yaml.safe_load(importlib.import_module(f"{MODULES}.{name}").EXAMPLES)]
    again = [one | {"delegate_to": "localhost"} for one in examples]
    assert new_shop.play(examples + again, variables={"node_role_name": "a"}).changed == 3


@pytest.mark.exhaustive
def test_an_eks_role_keeps_our_policy_and_can_be_deleted_with_it(built):
    lab, user = built.lab, EksProject(built.lab, built.directory / "own")
    [role] = {one["nodeRole"].rpartition("/")[2] for one in account.pools(lab).values()}
    policies = [{"key": "a", "name": "shop-nodes", "document": DOCUMENT, "roles": [role]}]
    options = {"owner": "shop", "part": "access", "region": "us-east-1", "policies": policies}
    user.play([{"groundwork.platform.aws_role_policies": options}])
    built.assert_settled()
    assert "shop-nodes" in attached(lab, role)
    built.destroy()
    user.play([{"groundwork.platform.aws_role_policies": options | {"state": "absent"}}])
    assert [one for one in account.leftovers(lab) if not one.startswith("kms-key")] == []
