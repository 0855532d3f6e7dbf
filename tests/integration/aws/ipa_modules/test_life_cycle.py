"""Building, keeping, changing and destroying."""

import importlib
import re
from collections import Counter

import pytest
import yaml

from lab.aws import Fault
from tests.eks import EksProject
from tests.integration.aws import account
from tests.integration.aws.ipa_modules.shop import (
    DOCUMENT,
    DOMAIN,
    REPUTATION,
    UNIX,
    UNKNOWN,
    WHOLE,
    added,
    assert_as_wanted,
    attached,
    bucket_tags,
    put_record,
    records,
    web_acl,
)
from tests.integration.aws.test_modules import MODULES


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


def test_changed_inputs_are_applied_in_place_or_by_a_replacement(first, shop, lab):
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
def test_with_allow_delete_a_deletion_waits_for_the_load_balancer_to_let_go(first, shop, lab):
    balancer = balancer_using(shop, first)

    def let_go():
        lab.client("elbv2").delete_load_balancer(LoadBalancerArn=balancer)

    lab.inject(Fault("ListResourcesForWebACL", skip=1, after=let_go))
    shop.play([shop.task("edge", certificate=None, web_acl=None, allow_delete=["edge/certificate", "edge/web_acl"])])
    assert added(first) == WHOLE - Counter({"certificate": 1, "web-acl": 1, "record": 2})
    assert [one.operation for one in lab.writes() if one.status >= 300] == []


@pytest.mark.exhaustive
def test_the_documented_examples_work_and_settle_as_ordinary_modules(new_shop, lab):
    lab.client("route53").create_hosted_zone(Name="example.com", CallerReference="examples")
    names = ("aws_buckets", "aws_role_policies", "aws_edge")
    examples = [one for name in names for one in yaml.safe_load(importlib.import_module(f"{MODULES}.{name}").EXAMPLES)]
    new_shop.placeholders |= {"BUCKET": "shop-backups", "DNS_NAME": "shop.example.com"}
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
