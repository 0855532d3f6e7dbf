"""A playbook of the user's own that calls the AWS modules of the ipa stack, and looks at what they made."""

import base64
import json
import re
from collections import Counter

from lab.aws.identity import DNS_ROLE
from tests.eks import EksProject
from tests.iam.policy import ipa_policy, not_allowed
from tests.integration.aws import account

UNKNOWN = "(known after apply)"
DOMAIN = "shop.example.test"
UNIX, INPUTS, REPUTATION = (
    f"AWSManagedRules{name}" for name in ("UnixRuleSet", "KnownBadInputsRuleSet", "AmazonIpReputationList")
)
DOCUMENT = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "*"}]}
TRUST = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}
KEY_ARN = "{{ buckets.resources['key/main'].arn }}"
PLACEHOLDERS = {
    "PREFIX": "shop",
    "OWNER": "ipa/us-east-1/shop",
    "BUCKET": "shop-data",
    "NODE_ROLE_ARN": ["arn:aws:iam::*:role/a", "arn:aws:iam::*:role/b"],
    "ZONE_ID": "*",
    "DNS_NAME": [DOMAIN, "shop.other.test", "a.customer.test"],
    "DNS_ROLE_ARN": DNS_ROLE,
}


class Shop(EksProject):
    """Has the options of each module. Each run must get by with the policy in the docs."""

    def __init__(self, lab, directory, network):
        super().__init__(lab, directory)
        self.network, self.placeholders = network, dict(PLACEHOLDERS)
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
        assert not_allowed(self.lab.requests, ipa_policy(**self.placeholders), plan_only=True) == []
        return text

    def run(self, *arguments, **options):
        run = super().run(*arguments, **options)
        assert [one for one in self.lab.requests if one.error == "LabError"] == [], run.output
        assert not_allowed(self.lab.requests, ipa_policy(**self.placeholders)) == []
        return run

    def assert_settled(self):
        assert (self.play(self.all()).changed, self.lab.writes()) == (0, [])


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
