"""inventories/aws_eks_hardened, from its own files. Beside them goes only what a user must put in."""

import json
import re

import pytest
import yaml

from lab.aws.karpenter import CLASSES
from tests.eks import OFFICE, EksProject, public_key
from tests.iam.policy import eks_policy, not_allowed
from tests.integration.aws import account
from tests.integration.aws.test_karpenter import ask_for_node
from tests.integration.kube.holdings import forms_of
from tests.playbooks import ROOT

CLUSTER, EXTERNAL_ID = "production-eks", "marker-external-id"


class Hardened(EksProject):
    def command(self, playbook, *arguments, **run_settings):
        own = self.write("own.json", json.dumps(self.hosts["cluster"]))
        command = super().command(playbook, "-e", f"@{own}", *arguments, **run_settings)
        command[command.index("-i") + 1] = str(ROOT / "inventories/aws_eks_hardened")
        return command


def assert_encrypted(lab, cluster, keys):
    assert cluster["encryptionConfig"][0]["provider"]["keyArn"] == keys["secrets"]
    assert [one["KmsKeyId"] for one in lab.client("secretsmanager").list_secrets()["SecretList"]] == [keys["secrets"]]
    templates = [
        lab.client("ec2").describe_launch_template_versions(LaunchTemplateId=one["LaunchTemplateId"])
        for one in account.every(lab, "template")
    ]
    disks = [
        one["LaunchTemplateVersions"][0]["LaunchTemplateData"]["BlockDeviceMappings"][0]["Ebs"] for one in templates
    ]
    assert [one["KmsKeyId"] for one in disks + account.every(lab, "volume")] == [keys["disks"]] * 3
    stores = lab.client("efs").describe_file_systems()["FileSystems"]
    stores += lab.client("rds").describe_db_instances()["DBInstances"]
    assert [one["KmsKeyId"] for one in stores] == [keys["data"]] * 2
    parameters = lab.kube(CLUSTER).get("/apis/storage.k8s.io/v1/storageclasses/gp3")["parameters"]
    assert (parameters["encrypted"], parameters["kmsKeyId"]) == ("true", keys["data"])
    [disk] = lab.kube(CLUSTER).get(f"{CLASSES}/default")["spec"]["blockDeviceMappings"]
    assert (disk["ebs"]["encrypted"], disk["ebs"]["kmsKeyID"]) == (True, keys["disks"])
    policy = f"arn:aws:iam::{lab.account}:policy/production-ebs-csi-policy"
    document = lab.client("iam").get_policy_version(PolicyArn=policy, VersionId="v1")["PolicyVersion"]["Document"]
    assert [one["Resource"] for one in document["Statement"] if "kms:CreateGrant" in one["Action"]] == [[keys["data"]]]


def assert_in_three_zones(lab):
    ec2, zone_of = lab.client("ec2"), {one["SubnetId"]: one["AvailabilityZone"] for one in account.every(lab, "subnet")}
    gateways = {one["NatGatewayId"]: zone_of[one["SubnetId"]] for one in ec2.describe_nat_gateways()["NatGateways"]}
    way_out = {
        association["SubnetId"]: gateways[route["NatGatewayId"]]
        for table in account.every(lab, "table")
        for route in table["Routes"]
        for association in table["Associations"]
        if route.get("NatGatewayId")
    }
    of_karpenter = [one["id"] for one in lab.kube(CLUSTER).get(f"{CLASSES}/default")["spec"]["subnetSelectorTerms"]]
    assert [way_out[one] for one in of_karpenter] == [zone_of[one] for one in of_karpenter] == sorted(gateways.values())
    assert len(set(gateways.values())) == 3
    assert [one["TrafficType"] for one in ec2.describe_flow_logs()["FlowLogs"]] == ["ALL"]


@pytest.mark.exhaustive
def test_it_is_built_as_its_role_over_the_jump_vm_settles_guards_what_it_holds_and_leaves_nothing(
    lab, private_network, charts, tmp_path
):
    lab.configure(private_network=private_network)
    keys = {name: account.new_key(lab, f"alias/production-{name}")["Arn"] for name in ("secrets", "disks", "data")}
    role = lab.role_arn("deployer", EXTERNAL_ID)
    before = lab.holdings()
    project = Hardened(lab, tmp_path / "project")
    project.env |= private_network.env | {"ANSIBLE_DISPLAY_ARGS_TO_STDOUT": "true"}
    project.write(".ssh/id_ed25519.pub", public_key())
    project.hosts["cluster"] = {}
    project.set(account_id=int(lab.account), vm_public_access_cidrs=[OFFICE], assume_role_external_id=EXTERNAL_ID)
    project.set(addon_chart_repository=charts.open_url)

    build = project.site("--diff", "-vvv")
    caller = f"arn:aws:sts::{lab.account}:assumed-role/deployer/groundwork"
    assert f"production: AWS account {lab.account}, region us-east-1, as {caller} production: aws_eks +" in build.text
    assert [one.operation for one in lab.requests if one.caller != caller] == ["AssumeRole"]
    assert not_allowed(lab.requests, eks_policy("production")) == []
    # The lab's secret keys and session tokens are 36 hex digits after lab-.
    assert not re.search(r"lab-[0-9a-f]{36}", build.output)
    assert [form for form in forms_of(EXTERNAL_ID) if form in build.output] == []

    cluster = lab.client("eks").describe_cluster(name=CLUSTER)["cluster"]
    assert_encrypted(lab, cluster, keys)
    assert_in_three_zones(lab)
    assert cluster["resourcesVpcConfig"]["endpointPublicAccess"] is False
    assert private_network.logins
    assert [len(one["types"]) for one in cluster["logging"]["clusterLogging"] if one["enabled"]] == [5]
    assert account.administrators(lab, CLUSTER) == [role]
    assert lab.kube(CLUSTER).get("/api/v1/namespaces/kube-system/secrets/production-sa-secret") is None
    kubeconfig = project.directory / "artifacts/production/kubeconfig"
    [user] = [one["user"] for one in yaml.safe_load(project.outputs("production")["kube_config"])["users"]]
    assert (list(user), user["exec"]["command"]) == (["exec"], "aws-iam-authenticator")
    assert user["exec"]["args"][-3:] == ["--role", role, f"--external-id={EXTERNAL_ID}"]
    assert kubeconfig.stat().st_mode & 0o077 == 0

    ask_for_node(lab.kube(CLUSTER), "general", "shop")
    project.set(shared_storage_kms_key=keys["data"], vm_disks_kms_key=keys["disks"].rpartition("/")[2])
    project.assert_settled()
    assert [one.operation for one in lab.requests if one.service == "sts"] == ["AssumeRole", "GetCallerIdentity"]

    text = project.destroy(hosts="production", fails=True).text
    assert lab.writes() == []
    assert "cluster/control_plane: its deletion protection is on. To switch that off" in text
    assert "postgres/default: its deletion_protection is on. To switch that off" in text

    lab.client("kms").update_alias(AliasName="alias/production-data", TargetKeyId=keys["disks"])
    project.set(shared_storage_kms_key=None)
    text = project.refused()
    for key in ("storage/efs/shared", "postgres/default"):
        assert f"{key}: kms_key: {keys['data']} -> {keys['disks']} can't be changed" in text
    assert f"its volumes keep the key {keys['data']}" in text

    lab.client("kms").update_alias(AliasName="alias/production-data", TargetKeyId=keys["data"])
    server = {"kms_key_id": "alias/production-data", "multi_az": True, "backup_retention_days": 14}
    project.set(
        cluster_deletion_protection=False, postgres_servers={"default": server | {"deletion_protection": False}}
    )
    project.site()
    text = project.destroy(hosts="production", allow_delete="postgres/default").text
    assert "karpenter/NodePool.karpenter.sh/general: removes its 1 node" in text
    assert not_allowed(lab.requests, eks_policy("production")) == []
    assert account.leftovers(lab) == before
