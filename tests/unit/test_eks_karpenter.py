"""Karpenter's inputs, its objects and its controller's policy."""

import json
import random
from fnmatch import fnmatchcase

import pytest

from tests.unit.eks_inputs import FACTS, POOL, gather, wanted

ON = {"addon_karpenter": True, "create_jump_vm": False, "storage_type": "none"}
KEY = "arn:aws:kms:us-east-1:111111111111:key/1234abcd-12ab-34cd-56ef-1234567890ab"
NETWORK = {"subnet/private-1": {"id": "subnet-1"}, "security_group/workers": {"id": "sg-1"}}
POLICIES = ("policy", "second_policy")
CLUSTER = {"resources": {"pool/default": {"ami_type": "AL2023_x86_64_STANDARD", "release": "1.36.1-20260715"}}}
TAINTED = {"default_nodepool_taints": ["only=us:NoSchedule"], "node_pools": {}}


def with_key():
    return FACTS | {"kms_keys": {KEY: {"arn": KEY}}}


def specs(facts=FACTS, **inputs):
    return {
        one["metadata"]["name"]: one["spec"]
        for one in wanted("karpenter", facts, NETWORK, CLUSTER, **ON, **inputs)["objects"]
    }


def refusals(kubernetes="1.36", installed=None, **inputs):
    releases = {"releases": {"kube-system/karpenter": {"version": installed}}} if installed else {}
    return wanted("karpenter_problems", FACTS, CLUSTER | {"access": {"version": kubernetes}}, releases, **ON, **inputs)[
        "refusals"
    ]


def test_a_bare_pool_gets_safe_nodes_in_the_stacks_own_places():
    made = specs(
        karpenter_node_pools={"web": None}, tags={"team": "a", "Name": "x", "kubernetes.io/cluster/b": "shared"}
    )
    disk = {"volumeSize": "100Gi", "volumeType": "gp3", "encrypted": True, "deleteOnTermination": True}
    assert made["default"] == {
        "amiSelectorTerms": [{"alias": "al2023@v20260715"}],
        "subnetSelectorTerms": [{"id": "subnet-1"}],
        "securityGroupSelectorTerms": [{"id": "sg-1"}],
        "instanceProfile": "demo-eks-karpenter",
        "blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": disk}],
        "metadataOptions": {"httpEndpoint": "enabled", "httpTokens": "required", "httpPutResponseHopLimit": 1},
        "tags": {"team": "a", "project_name": "viya"},
    }
    node = made["web"]["template"]["spec"]
    assert node["nodeClassRef"] == {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"}
    assert [one["values"] for one in node["requirements"][:2]] == [["on-demand"], ["amd64"]]


def test_with_no_pool_to_take_an_image_from_a_class_must_name_one():
    inputs = {"default_nodepool_cpu_type": "BOTTLEROCKET_x86_64", "node_pools": {}, "karpenter_node_pools": {"a": {}}}
    assert ["needs amiSelectorTerms" in one for one in refusals(**inputs)] == [True]
    named = {"default": {"amiSelectorTerms": [{"alias": "bottlerocket@v1.50.0"}]}}
    assert refusals(**inputs, karpenter_node_classes=named) == []


def test_what_a_class_says_wins_and_each_disk_that_it_leaves_open_gets_the_key():
    disks = [
        {"deviceName": "/dev/xvda", "ebs": {"volumeSize": "9Gi"}},
        {"deviceName": "/dev/xvdb", "ebs": {"encrypted": False}},
    ]
    own = {
        "role": "mine",
        "blockDeviceMappings": disks,
        "metadataOptions": {"httpPutResponseHopLimit": 2},
        "tags": {"n": 3},
    }
    classes = {"own": own, "rocket": {"amiSelectorTerms": [{"alias": "bottlerocket@latest"}]}}
    made = specs(with_key(), karpenter_node_classes=classes, node_disks_kms_key=KEY)
    keys = {name: [one["ebs"].get("kmsKeyID") for one in spec["blockDeviceMappings"]] for name, spec in made.items()}
    assert keys == {"own": [KEY, None], "rocket": [KEY, KEY]}
    assert ("instanceProfile" in made["own"], made["own"]["tags"]["n"]) == (False, "3")
    assert made["own"]["metadataOptions"] == {
        "httpEndpoint": "enabled",
        "httpTokens": "required",
        "httpPutResponseHopLimit": 2,
    }


def test_numbers_and_text_are_taken_as_people_type_them():
    template = {
        "metadata": {"labels": {"gpu": True}},
        "spec": {"requirements": [{"key": "a", "operator": "Gt", "values": [2]}]},
    }
    pool = {
        "template": template,
        "weight": "10",
        "limits": {"cpu": 0.5},
        "disruption": {"budgets": []},
        "replicas": None,
    }
    made = specs(karpenter_node_pools={"web": pool})["web"]
    assert (made["template"]["metadata"]["labels"], made["template"]["spec"]["requirements"][0]["values"]) == (
        {"gpu": "true"},
        ["2"],
    )
    assert (made["weight"], made["limits"], made["disruption"]["consolidateAfter"]) == (10, {"cpu": "0.5"}, "0s")


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"addon_karpenter": False, "karpenter_node_pools": {"a": {}}}, "karpenter_node_pools needs addon_karpenter"),
        (TAINTED, "needs a Linux node pool for its controller"),
        ({"default_nodepool_min_nodes": 0, "node_pools": {}}, "needs a Linux node pool for its controller"),
        ({"karpenter_node_pools": {"a": {"kind": "NodePool", "spec": {}}}}, "what the object has under spec"),
        (
            {"karpenter_node_pools": {"a": {"limit": {}}}},
            "[a].limit is not known to Karpenter 1.14.1. Did you mean limits?",
        ),
        ({"karpenter_node_pools": {"a": {"template": {"requirements": []}}}}, "[a].template.requirements is not known"),
        (
            {"karpenter_node_pools": {"a": {"template": {"spec": {"nodeClassRef": {"name": "b"}}}}}},
            "has the node class b",
        ),
        ({"karpenter_node_pools": {"a": {"disruption": {"consolidateAtfer": "5m"}}}}, "Did you mean consolidateAfter?"),
        (
            {"karpenter_node_classes": {"a": {"blockDeviceMappings": [{"ebs": {"kmsKeyId": "b"}}]}}},
            "[a].blockDeviceMappings.ebs.kmsKeyId is not known",
        ),
        ({"karpenter_node_classes": {"a": {"role": "b", "instanceProfile": "c"}}}, "both role and instanceProfile"),
        ({"karpenter_node_classes": {"a": {"role": "arn:aws:iam::1:role/*"}}}, "a role's name"),
        ({"karpenter_node_classes": {"a": {"amiFamily": "Bottlerocket"}}}, "needs amiSelectorTerms"),
        ({"karpenter_node_classes": {"a": {"amiSelectorTerms": [{"id": "ami-1"}]}}}, "needs amiFamily"),
        (
            {"karpenter_node_classes": {"a": {"amiFamily": "Custom", "amiSelectorTerms": [{"id": "a"}]}}},
            "not be encrypted",
        ),
        ({"karpenter_node_classes": {"a": {"amiSelectorTerms": [{"alias": "windows2022@latest"}]}}}, "EC2_WINDOWS"),
        ({"karpenter_node_classes": {"a": {"tags": {"karpenter.sh/nodepool": "b"}}}}, "which Karpenter sets"),
        ({"karpenter_node_classes": {"a": {"blockDeviceMappings": [{"ebs": {"volumeSize": 50}}]}}}, "such as 100Gi"),
    ],
)
def test_inputs_that_cannot_work_are_named(inputs, said):
    assert [one for one in gather(**ON | inputs)[1] if said in one]


def test_a_spec_of_any_shape_works_or_is_named():
    rng = random.Random(17)
    words = "template spec metadata labels requirements values nodeClassRef name disruption limits weight role tags"
    words = (words + " amiFamily amiSelectorTerms alias blockDeviceMappings ebs encrypted metadataOptions").split()

    def anything(depth):
        if depth and rng.random() < 0.7:
            return {rng.choice(words): anything(depth - 1) for _ in range(rng.randrange(3))}
        return [anything(depth - 1)] if depth and rng.random() < 0.6 else rng.choice([None, 3, "²", "a", True, 0.5, []])

    worked = 0
    for _ in range(400):
        inputs = {rng.choice(["karpenter_node_pools", "karpenter_node_classes"]): {"a": anything(5)}}
        inputs["addon_charts"] = {"karpenter": {"version": "1.14.1"}}
        if not gather(**ON, **inputs)[1]:
            worked += bool(specs(**inputs)) and not refusals(**inputs)
    assert worked > 100


@pytest.mark.parametrize(
    ("inputs", "replicas"),
    [
        ({"node_pools": {}}, 1),
        (
            {
                "node_pools": {
                    "a": POOL | {"min_nodes": 4, "max_nodes": 4, "node_taints": ["CriticalAddonsOnly:NoSchedule"]}
                }
            },
            2,
        ),
        ({"node_pools": {"a": POOL | {"min_nodes": 4, "max_nodes": 4, "node_taints": ["gpu:NoSchedule"]}}}, 1),
        (TAINTED | {"addon_charts": {"karpenter": {"values": {"tolerations": [{"operator": "Exists"}]}}}}, 1),
    ],
)
def test_the_controller_has_no_more_pods_than_nodes_that_take_it(inputs, replicas):
    cluster = {"access": {"has_entry": True, "version": "1.36"}, "resources": {"role/karpenter": {"arn": "a"}}}
    (release,) = wanted("releases", FACTS, {}, cluster, {}, **ON, **inputs)["releases"]
    assert release["values"][0]["replicas"] == replicas


@pytest.mark.parametrize(
    ("kubernetes", "installed", "given", "needed"),
    [
        ("1.36", None, None, None),
        ("1.37", None, None, "1.15"),
        ("1.37", None, "1.15.0", None),
        ("1.35", "1.8.2", None, "1.9"),
        ("1.34", "1.8.2", None, None),
        ("1.36", None, "~1.12", "1.13"),
        ("1.30", None, "0.37.0", "1.1"),
        ("1.36", None, ">=1.0", None),
    ],
)
def test_its_version_must_support_the_clusters(kubernetes, installed, given, needed):
    found = refusals(kubernetes, installed, addon_charts={"karpenter": {"version": given}})
    assert [one.split()[-3] for one in found] == ([needed] if needed else [])


def test_with_no_way_out_it_needs_endpoints_a_copy_of_its_image_and_no_role():
    subnets = {"private": ["192.168.0.0/18"], "control_plane": ["192.168.130.0/28", "192.168.130.16/28"]}
    sealed = {"subnets": subnets}
    endpoints, image, role = refusals(**sealed, karpenter_node_classes={"a": {"role": "b"}})
    assert "needs eks, sqs, ssm among vpc_private_endpoints" in endpoints
    assert ("controller.image.repository" in image, "karpenter_node_classes[a].role" in role) == (True, True)
    names = ("ec2", "ecr.api", "ecr.dkr", "eks", "s3", "sqs", "ssm", "sts")
    sealed |= {"vpc_private_endpoints": dict.fromkeys(names, "Interface")}
    assert (
        refusals(**sealed, addon_charts={"karpenter": {"values": {"controller": {"image": {"repository": "a"}}}}}) == []
    )


def roles(**inputs):
    return {one["key"]: one for one in wanted("cluster", with_key(), NETWORK, **ON, node_pools={}, **inputs)["roles"]}


def test_its_policies_fit_with_a_long_prefix_a_key_and_a_role_of_your_own():
    more = {"prefix": "p" * 41, "location": "ap-southeast-2", "node_disks_kms_key": KEY}
    more |= {"karpenter_node_classes": {"a": {"role": "r" * 30}}, "node_policy_arns": ["arn:aws:iam::aws:policy/More"]}
    made = roles(**more)
    assert max(len(json.dumps(made["karpenter"][one]["document"], separators=(",", ":"))) for one in POLICIES) <= 6144
    assert made["karpenter_nodes"]["policy_arns"] == more["node_policy_arns"]


def is_allowed(action, resource, context):
    def holds(test, key, values):
        values = values if isinstance(values, list) else [values]
        if key not in context:
            return test.endswith("IfExists") or test.startswith("ForAllValues")
        given = context[key] if isinstance(context[key], list) else [context[key]]
        return all(any(fnmatchcase(one, value) for value in values) for one in given)

    return any(
        action in one["Action"]
        and any(fnmatchcase(resource, pattern) for pattern in one["Resource"])
        and all(holds(test, *pair) for test, pairs in one.get("Condition", {}).items() for pair in pairs.items())
        for which in POLICIES
        for one in roles()["karpenter"][which]["document"]["Statement"]
    )


def test_the_controller_may_touch_only_what_has_its_tags_for_this_cluster():
    def tags(place, cluster="demo-eks"):
        marks = {
            f"kubernetes.io/cluster/{cluster}": "owned",
            "karpenter.sh/nodepool": "a",
            "eks:eks-cluster-name": cluster,
        }
        return {f"aws:{place}Tag/{key}": value for key, value in marks.items()}

    instance, iam = "arn:aws:ec2:us-east-1:111111111111:instance/i-1", "arn:aws:iam::111111111111:role"
    to_ec2, managed = (
        {"iam:PassedToService": "ec2.amazonaws.com"},
        {"aws:ResourceTag/kubernetes.io/cluster/demo-eks": "owned"},
    )
    for action, resource, allowed, *denied in (
        ("ec2:CreateFleet", instance, tags("Request"), tags("Request", "other"), {}),
        ("ec2:TerminateInstances", instance, tags("Resource"), tags("Resource", "other"), managed),
        (
            "ec2:CreateTags",
            instance,
            tags("Resource") | {"aws:TagKeys": ["Name"]},
            tags("Request"),
            tags("Resource") | {"aws:TagKeys": ["groundwork-owner"]},
        ),
        (
            "iam:PassRole",
            f"{iam}/platform/demo-karpenter-node",
            to_ec2,
            {"iam:PassedToService": "lambda.amazonaws.com"},
        ),
        (
            "iam:CreateServiceLinkedRole",
            f"{iam}/a",
            {"iam:AWSServiceName": "spot.amazonaws.com"},
            {"iam:AWSServiceName": "b"},
        ),
    ):
        assert [is_allowed(action, resource, one) for one in (allowed, *denied)] == [True] + [False] * len(denied), (
            action
        )
    assert not is_allowed("iam:PassRole", f"{iam}/admin-demo-karpenter-node", to_ec2)


def test_a_class_that_lists_only_a_data_disk_still_has_an_encrypted_root_disk():
    data = {"blockDeviceMappings": [{"deviceName": "/dev/xvdb", "ebs": {"volumeSize": "9Gi"}}]}
    own_image = {"amiFamily": "AL2023", "amiSelectorTerms": [{"id": "ami-1"}]}
    classes = {"usual": data, "rocket": data | {"amiSelectorTerms": [{"alias": "bottlerocket@latest"}]}}
    made = specs(karpenter_node_classes=classes | {"own": data | own_image})
    disks = {
        name: {one["deviceName"][-1]: one["ebs"]["volumeSize"] for one in spec["blockDeviceMappings"]}
        for name, spec in made.items()
    }
    assert disks == {"usual": {"a": "100Gi", "b": "9Gi"}, "rocket": {"a": "4Gi", "b": "9Gi"}, "own": {"b": "9Gi"}}
    assert all(one["ebs"]["encrypted"] for spec in made.values() for one in spec["blockDeviceMappings"])
