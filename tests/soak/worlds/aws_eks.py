from typing import ClassVar

from lab.aws import AwsLab
from lab.aws.control_planes import stop_idle
from lab.faults import Faults
from tests.eks import CLUSTER, OFFICE, EksProject

from . import account, cluster
from .world import World

SERVER = {"apply_immediately": True}


class AwsEks(World):
    has_lag = True
    upgrade: ClassVar = {
        "kubernetes_version": "1.33",
        "default_nodepool_vm_type": "m6i.4xlarge",
        "default_public_access_cidrs": ["98.76.54.0/24"],
        "vpc_private_endpoints": {"s3": "Gateway"},
        "jump_vm_type": "t3.medium",
        "postgres_servers": {"default": SERVER | {"backup_retention_days": 14}},
    }
    choices: ClassVar = {
        "default_public_access_cidrs": [[OFFICE], ["98.76.54.0/24", "98.76.55.0/24"]],
        "default_nodepool_vm_type": [None, "m6i.4xlarge"],
        "default_nodepool_labels": [None, {"size": "large"}],
        "default_nodepool_taints": [None, ["a=b:NoSchedule"]],
        "default_nodepool_os_disk_type": [None, "gp3"],
        "node_pools": [{}, {"more": {"vm_type": "m6i.large", "min_nodes": 1, "max_nodes": 2}}],
        "vpc_private_endpoints": [{"sts": "Interface"}, {"s3": "Gateway", "logs": "Interface"}],
        "jump_vm_type": ["m6in.xlarge", "t3.medium"],
        "create_nfs_public_ip": [False, True],
        "tags": [{"team": "data"}, {"cost": "1"}],
        "addon_coredns": [False, True],
        "addon_ebs_csi": [False, True],
        "autoscaling_enabled": [False, True],
        "create_static_kubeconfig": [False, True],
        "cluster_enabled_log_types": [None, ["api"], ["audit", "api"]],
        "postgres_servers": [None, {"default": SERVER}, {"default": SERVER | {"server_port": 5433}, "two": SERVER}],
    }
    # No node is replaced for these alone.
    of_the_past = r"TagSpecifications\[\]\.Tags\.k8s\.io/cluster-autoscaler/"
    side_effects = r"^- |IpPermissions|\.Routes\[\]|(Attachment|IpAddress)Count|^vms/\S+ (Volumes|Addresses)\."
    side_effects += r"|DBInstances\.DBSubnetGroup\.Subnets|Addon\.(health\.|status)"
    side_effects += r"|Addresses\.(AssociationId|NetworkInterface\w+|PrivateIpAddress):"

    def start(self):
        self.stack.callback(stop_idle)
        self.lab = self.stack.enter_context(AwsLab(self.directory / "lab"))
        self._fronts, self._in_cluster = {}, Faults()
        self.lab.configure(api_front=self._front_of)
        project = EksProject(self.lab, self.directory / "project")
        project.set(kubernetes_version="1.32", tags={"team": "data"}, addon_coredns=True, addon_kube_proxy=True)
        project.set(postgres_servers={"default": SERVER}, postgres_public_access_cidrs=[])
        return project

    def _front_of(self, kube):
        if kube not in self._fronts:
            self._fronts[kube] = self.stack.enter_context(kube.front())
            self._fronts[kube].faults = self._in_cluster
        return self._fronts[kube].url

    def faults(self):
        return [self.lab.faults, self._in_cluster]

    def skip(self, seconds):
        self.lab.skip(seconds)

    def save(self):
        return self.lab.snapshot()

    def restore(self, state):
        self.lab.restore(state)

    def essence(self):
        is_up = f"cluster {CLUSTER}" in self.lab.holdings()
        return account.essence(self.lab) + (cluster.essence(self.lab.kube(CLUSTER)) if is_up else [])

    def keys_by_id(self):
        return account.keys_by_id(account.described(self.lab))

    def lag(self, seconds):
        self.lab.configure(read_lag=seconds, iam_lag=seconds, access_lag=seconds)

    def edit_everything(self):
        account.retag(self.lab, "team", "edited")
        cluster.edit_everything(self.lab.kube(CLUSTER))

    def plant_look_alikes(self):
        self.project.hosts["second"] = self.project.hosts["cluster"] | {"aws_eks_prefix": "demo-eks"}
        self.project.site("--limit", "second")
        del self.project.hosts["second"]
        ec2, owner = self.lab.client("ec2"), "aws_eks/us-east-1/demo"
        for tags in (
            {"Name": "demo-vpc-old"},
            {"Name": "demo-a", "groundwork-owner": owner.upper(), "groundwork-key": "network/vpc"},
            {"Name": "demo-b", "groundwork-owner": owner, "groundwork-key": "network2/vpc"},
        ):
            listed = [{"Key": name, "Value": value} for name, value in tags.items()]
            ec2.create_vpc(CidrBlock="192.168.0.0/16", TagSpecifications=[{"ResourceType": "vpc", "Tags": listed}])
        self.lab.client("secretsmanager").create_secret(Name="demo-default-pgsql-password-old", SecretString="theirs")
