"""Many inputs change in one run. The tests only read, and share that run."""

import base64
from types import SimpleNamespace

import pytest
import yaml

from tests.eks import CLUSTER, OFFICE
from tests.integration.aws import account
from tests.integration.aws.account import ingress, named, tags
from tests.integration.aws.conftest import as_first_built

HOME = "98.76.54.0/24"
BUILD_INFO = "/api/v1/namespaces/kube-system/configmaps/sas-iac-buildinfo"


pytestmark = pytest.mark.exhaustive
FOREIGN_POLICY = "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"


@pytest.fixture(scope="module")
def changed(first_build, tmp_path_factory):
    built = as_first_built(first_build, tmp_path_factory.mktemp("changed"))
    lab = built.lab
    ec2, aux = lab.client("ec2"), named(lab, "group", "demo-sg")["GroupId"]
    ec2.authorize_security_group_ingress(GroupId=aux, IpProtocol="tcp", FromPort=22, ToPort=22, CidrIp="1.2.3.4/32")
    ec2.create_tags(Resources=[aux], Tags=[{"Key": "audit", "Value": "yes"}])
    lab.client("iam").attach_role_policy(RoleName="demo-eks-cluster", PolicyArn=FOREIGN_POLICY)
    pool, instances = account.pools(lab)["default"], {one["InstanceId"] for one in account.every(lab, "instance")}
    stamp = lab.kube(CLUSTER).get(BUILD_INFO)["data"]["timestamp"]
    parameters = [{"name": "max_connections", "value": 200}, {"name": "log_min_duration_statement", "value": "500"}]
    server = {"kms_key_id": "alias/data", "server_port": 5433, "storage_size": 135, "parameters": parameters}
    built.write("setup.sh", "echo hello\n")
    built.set(
        tags={"team": "web", "cost": 12},
        default_public_access_cidrs=[HOME],
        default_private_access_cidrs=["10.9.0.0/16"],
        cluster_enabled_log_types=["audit", "API"],
        authentication_mode="API",
        admin_access_entry_role_arns=[lab.role_arn("A"), lab.role_arn("C")],
        default_nodepool_labels={"size": "large"},
        default_nodepool_taints=["dedicated:NoSchedule", "a=b:no_execute"],
        default_nodepool_metadata_http_put_response_hop_limit=2,
        default_nodepool_os_disk_type="gp3",
        default_nodepool_custom_data="setup.sh",
        vpc_private_endpoints={"s3": "Gateway", "logs": "Interface"},
        postgres_servers={"default": server | {"backup_retention_days": 14, "ssl_enforcement_enabled": "false"}},
        jump_vm_type="t3.medium",
        nfs_raid_disk_type="gp3",
        os_disk_size=80,
        addon_coredns=False,
        enable_tagged_default_storage_class=True,
        create_static_kubeconfig=False,
    )
    plan, run = built.check(), built.site(approved_plan="artifacts")
    preserved = [one.params["preserve"] for one in lab.writes() if one.operation == "DeleteAddon"]
    return SimpleNamespace(
        project=built, plan=plan, run=run, pool=pool, instances=instances, stamp=stamp, preserved=preserved
    )


@pytest.fixture
def lab(changed):
    return changed.project.lab


def test_the_run_is_its_plan_and_leaves_nothing_to_do(changed):
    assert f"rules: tcp 22 from {OFFICE}" in changed.plan.text
    assert changed.run.plan == changed.plan.plan
    changed.project.assert_settled()


def test_the_network_follows_and_keeps_what_others_added(lab):
    assert {rule for rule in ingress(lab, "demo-sg") if rule[1] != 443} == {
        ("-1", None, "demo-sg"),
        ("tcp", 22, HOME),
        ("tcp", 22, "1.2.3.4/32"),
        ("tcp", 5433, "demo-sg"),
    }
    assert ("tcp", 22, "10.9.0.0/16") in ingress(lab, "demo-eks_worker_sg")
    held = tags(named(lab, "group", "demo-sg"))
    assert [held.get(name) for name in ("team", "cost", "stage", "audit")] == ["web", "12", None, "yes"]
    attached = lab.client("iam").list_attached_role_policies(RoleName="demo-eks-cluster")["AttachedPolicies"]
    assert FOREIGN_POLICY in [one["PolicyArn"] for one in attached]
    assert {one["ServiceName"].rpartition(".")[2] for one in account.every(lab, "endpoint")} == {"s3", "logs"}


def test_the_cluster_is_changed_in_place(changed, lab):
    cluster = account.cluster(lab)
    assert (cluster["resourcesVpcConfig"]["publicAccessCidrs"], cluster["accessConfig"]["authenticationMode"]) == (
        [HOME],
        "API",
    )
    assert [set(one["types"]) for one in cluster["logging"]["clusterLogging"] if one["enabled"]] == [{"api", "audit"}]
    assert lab.client("logs").describe_log_groups()["logGroups"][0]["retentionInDays"] == 90
    assert account.administrators(lab) == [lab.role_arn("A"), lab.role_arn("C")]
    assert account.addons(lab).keys() == {"vpc-cni", "kube-proxy"}
    assert changed.preserved[-1] is True


def test_the_pool_is_changed_in_place(changed, lab):
    now, template = account.pools(lab)["default"], account.template_of(lab, "default")
    assert (now["nodegroupName"], now["labels"]) == (changed.pool["nodegroupName"], {"size": "large"})
    assert {(one["key"], one.get("value"), one["effect"]) for one in now["taints"]} == {
        ("dedicated", None, "NO_SCHEDULE"),
        ("a", "b", "NO_EXECUTE"),
    }
    assert template["MetadataOptions"]["HttpPutResponseHopLimit"] == 2
    assert template["BlockDeviceMappings"][0]["Ebs"]["VolumeType"] == "gp3"
    assert "echo hello" in base64.b64decode(template["UserData"]).decode()


def test_the_database_is_changed_in_place(lab):
    database = account.database(lab)
    assert (database["Endpoint"]["Port"], database["PendingModifiedValues"]["AllocatedStorage"]) == (5433, 141)
    assert database["BackupRetentionPeriod"] == 14
    listed = lab.client("rds").describe_db_parameters(
        DBParameterGroupName="demo-default-pgsql-postgres15", Source="user"
    )
    values = {one["ParameterName"]: one["ParameterValue"] for one in listed["Parameters"]}
    assert values == {"max_connections": "200", "log_min_duration_statement": "500", "rds.force_ssl": "0"}


def test_the_vms_are_resized_and_not_replaced(changed, lab):
    assert {one["InstanceId"] for one in account.every(lab, "instance")} == changed.instances
    jump = named(lab, "instance", "demo-jump-vm")
    assert (jump["InstanceType"], jump["State"]["Name"]) == ("t3.medium", "running")
    disks = sorted((one["Size"], one["VolumeType"]) for one in account.every(lab, "volume"))
    assert disks == [(80, "standard")] * 2 + [(128, "gp3")] * 4


def test_the_objects_and_the_kubeconfig_follow(changed, lab):
    kube = lab.kube(CLUSTER)
    assert account.default_classes(lab) == ["gp3-tagged"]
    assert kube.get("/api/v1/namespaces/kube-system/secrets/demo-sa-secret") is None
    assert kube.get(BUILD_INFO)["data"]["timestamp"] == changed.stamp
    [user] = yaml.safe_load(changed.project.outputs()["kube_config"])["users"]
    assert " ".join([user["user"]["exec"]["command"], *user["user"]["exec"]["args"]]) == (
        f"aws --region us-east-1 eks get-token --cluster-name {CLUSTER} --output json"
    )
