"""An account that already holds something, of ours or of others."""

import json
import re

import pytest

from lab.aws import Fault
from lab.aws.settings import REAL_TIMES
from tests.integration.aws.ipa_modules.shop import DOCUMENT, DOMAIN, UNKNOWN, WHOLE, added, put_record, records
from tests.integration.aws.test_modules import holds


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


def test_existing_resources_are_returned_and_left_alone_and_our_access_point_on_one_goes(first, shop, lab):
    """What the first owner built is brought to a second."""
    actual = {key: one for part in ("buckets", "storage", "edge") for key, one in first[part]["resources"].items()}
    shop.placeholders["OWNER"] = "second"
    point = {"key": "more", "path": "/more", "uid": 1, "gid": 1}
    points = [{"key": "registry", "id": actual["efs/files/access_point/registry"]["id"]}, point]
    shop.buckets = {
        "keys": [{"key": "main", "id": "alias/shop-key"}],
        "buckets": [{"key": "data", "name": "shop-data", "existing": True}],
    }
    shop.storage = {
        "efs": [{"key": "files", "id": actual["efs/files"]["id"], "access_points": points}],
        "lustre": [{"key": "fast", "id": actual["lustre/fast"]["id"]}],
    }
    shop.edge = {key: {"id": actual[key]["arn"]} for key in ("certificate", "web_acl")}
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
        assert got[key].items() <= actual[key].items()
    assert (shop.written(), added(first)) == (["CreateAccessPoint", "DeleteAccessPoint"], WHOLE)
    assert (results["edge"]["zone"], [one for one in lab.requests if one.service == "route53"]) == (None, [])
    assert [one["key"] for one in results["early"]["changes"]] == ["storage/efs/a/access_point/more"]
    assert (results["early"]["refusals"], set(results["early"]["resources"]["efs/a"].values())) == ([], {UNKNOWN})
    assert ["is this stack's own" in one for one in results["own"]["refusals"]] == [True, True]


def test_what_has_our_names_and_not_the_ownership_tags_is_refused_until_it_is_taken_over(first, shop, lab):
    actual = {key: one for part in ("buckets", "storage", "edge") for key, one in first[part]["resources"].items()}
    ours = ["groundwork-owner", "groundwork-key", "groundwork-entries"]
    lab.client("kms").untag_resource(KeyId=actual["key/main"]["id"], TagKeys=ours)
    lab.client("s3").delete_bucket_tagging(Bucket="shop-data")
    lab.client("efs").untag_resource(ResourceId=actual["efs/files/access_point/registry"]["id"], TagKeys=ours)
    lab.client("fsx").untag_resource(ResourceARN=actual["lustre/fast"]["arn"], TagKeys=ours)
    lab.client("iam").untag_policy(PolicyArn=first["role_policies"]["resources"]["nodes"]["arn"], TagKeys=ours)
    lab.client("wafv2").untag_resource(ResourceARN=actual["web_acl"]["arn"], TagKeys=ours)
    tags = [{"Key": name} for name in ours]
    lab.client("acm").remove_tags_from_certificate(CertificateArn=actual["certificate"]["arn"], Tags=tags)
    batch = {"Changes": [{"Action": "DELETE", "ResourceRecordSet": one} for one in records(lab, "TXT")]}
    lab.client("route53").change_resource_record_sets(HostedZoneId=lab.zone_id("example.test"), ChangeBatch=batch)

    refused = re.findall(
        r"^\w+/(\S+): .* is not managed by groundwork", shop.refusals(*shop.all(phase="plan")), re.MULTILINE
    )
    assert set(refused) == {*actual, "nodes"} - {"efs/files", "certificate", "certificate/validation"}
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
