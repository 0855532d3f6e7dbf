"""Second worlds, with the kinds of resource that a stack's first world lacks."""

import re
from typing import ClassVar

from lab.aws import REGION
from lab.kube import ChartServer, KubeLab
from lab.kube.nodes import add_node
from tests.eks import CLUSTER
from tests.integration import tenancy
from tests.integration.aws import account
from tests.integration.aws.leftovers import guard, serve
from tests.integration.first_pass import ask_for_first_pass
from tests.integration.tenancy import SECOND_IMAGE

from .account import ID
from .aws_eks import SERVER, AwsEks
from .ipa import Ipa
from .oci_openshift import OciOpenShift

VIEW, EDIT = "AmazonEKSViewPolicy", "AmazonEKSEditPolicy"
READ = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}


class Variant:
    """Its sweeps meet only the calls that the first world does not make, so that no point is tried twice."""

    # Searched for in `SERVICE OPERATION`, and in the text of a write.
    own_calls = own_writes = "^$"

    def meddling(self, meddle, leases=False):
        def is_own(call):
            about_ours = call.is_write and re.search(self.own_writes, call.text)
            return call.is_lease or about_ours or re.search(self.own_calls, f"{call.service} {call.operation}")

        return super().meddling(lambda call: meddle(call) if is_own(call) else None, leases)


class MoreOfEks(Variant, AwsEks):
    own_calls = (
        r"^(fsx|kms|sqs|events|logs) |^elb\S* Delete|FlowLog|VpcCidrBlock|InstanceProfile|PodIdentity|UserPolicy"
        r"|UpdateAccessEntry|DisassociateAccessPolicy|nodepools|ec2nodeclasses|nodeclaims"
    )
    own_writes = r"flow.log|(nat|private)[\w/-]*1b|AmazonEKS(View|Edit)Policy"

    def start(self):
        project, lab = super().start(), self.lab
        charts = self.stack.enter_context(ChartServer(self.directory / "charts"))
        login = {"username": charts.username, "password": charts.password, "ca_file": str(charts.ca_file)}
        account.new_key(lab, "alias/data")
        developers = lab.role_arn("developers")
        mail = {"namespace": "shop", "method": "pod_identity", "policy": READ}
        logging = SERVER | {"enabled_cloudwatch_logs_exports": ["postgresql"], "kms_key_id": "alias/data"}
        project.set(
            **dict.fromkeys(("addon_coredns", "addon_kube_proxy")),
            **dict.fromkeys(("secrets_kms_key", "shared_storage_kms_key", "passwords_kms_key"), "alias/data"),
            kubernetes_version="1.35",
            subnets={
                "private": ["192.168.0.0/18", "192.168.64.0/18"],
                "control_plane": ["192.168.130.0/28", "192.168.130.16/28"],
                "public": ["192.168.129.0/25", "192.168.129.128/25"],
            },
            pod_cidr="100.64.0.0/16",
            nat_gateway_per_zone=True,
            enable_flow_log=True,
            cluster_enabled_log_types=["api"],
            create_jump_vm=False,
            storage_type="ha",
            storage_type_backend="ontap",
            grant_fsx_to_caller=True,
            postgres_servers={"default": logging},
            access_entries={developers: {"policies": {VIEW: "cluster"}}},
            service_account_roles={"mail": mail},
            addon_karpenter=True,
            addon_charts={"karpenter": login | {"repository": charts.oci_url}},
            karpenter_node_pools={"web": {}},
        )
        project.hosts["cluster"]["groundwork_allow_delete"] = ["storage/ontap/shared/volume"]
        self.upgrade = {
            "aws_fsx_ontap_file_system_storage_capacity": 2048,
            "flow_log_cloudwatch_log_group_retention_in_days": 365,
            "access_entries": {developers: {"policies": {EDIT: ["shop"]}, "kubernetes_groups": ["developers"]}},
            "service_account_roles": {"mail": mail | {"service_account": "mailer"}},
            "karpenter_node_pools": {"batch": {}},
        }
        return project

    def begin(self, journey):
        super().begin(journey)
        if journey == "destroy":
            self._plant_leftovers()

    def essence(self):
        """A node class names its subnets and its group by id."""
        keys = self.keys_by_id()
        return [ID.sub(lambda found: keys.get(found[0], "ID"), line) for line in super().essence()]

    def _plant_leftovers(self):
        subnet = account.named(self.lab, "subnet", f"demo-private-{REGION}a")
        serve(self.lab, subnet["VpcId"], subnet["SubnetId"], CLUSTER)
        guard(self.lab, subnet["VpcId"], subnet["SubnetId"])
        marks = {f"kubernetes.io/cluster/{CLUSTER}": "owned", "eks:eks-cluster-name": CLUSTER}
        marks |= {"karpenter.k8s.aws/ec2nodeclass": "gone", "topology.kubernetes.io/region": REGION}
        tags = [{"Key": name, "Value": value} for name, value in marks.items()]
        self.lab.client("iam").create_instance_profile(InstanceProfileName=f"{CLUSTER}_1", Tags=tags)


class MoreOfOci(Variant, OciOpenShift):
    own_calls = r"Bucket|Object|Preauth|Multipart|LaunchInstance|tachInstancePool|PrivateIps|UpdateResolver|^kubernetes"
    own_writes = r"groundwork-draining|groundwork-zones|second_image|load_balancers/(api|apps)\b"
    upgrade: ClassVar = {"compute_image_source_uri": SECOND_IMAGE, "removed_workers": ["demo-compute-2"]}

    def start(self):
        project = super().start()
        self.kube = self.stack.enter_context(KubeLab(self.directory / "kube"))
        self.front = self.stack.enter_context(self.kube.front())
        config = self.kube.kubeconfig.read_text().replace(self.kube.url, self.front.url)
        project.hosts["cluster"] |= {
            "groundwork_kubeconfig": str(project.write("kubeconfig", config)),
            "groundwork_allow_delete": ["nodes/node/demo-compute-2"],
        }
        ask_for_first_pass(project, image_file=str(project.write("agent.iso", "an image")))
        view = tenancy.resolver_of(self.lab, tenancy.plant_vcn(self.lab, "hub"))["defaultViewId"]
        project.set(dns_zone_id=tenancy.plant_zone(self.lab, "example.com", scope="PRIVATE", viewId=view))
        project.set(enable_private_dns=True, enable_public_api_lb=False, enable_public_apps_lb=True)
        return project

    def faults(self):
        return [*super().faults(), self.front.faults]

    def save(self):
        return super().save(), self.kube.snapshot()

    def restore(self, state):
        super().restore(state[0])
        self.kube.reset(state[1])

    def begin(self, journey):
        super().begin(journey)
        if journey == "upgrade":
            for node in tenancy.nodes(self.lab):
                add_node(self.kube, node["displayName"], providerID=f"oci://{node['id']}")

    def essence(self):
        nodes = self.kube.get("/api/v1/nodes")["items"]
        cordoned = [f"- cordoned: {one['metadata']['name']}" for one in nodes if one["spec"].get("unschedulable")]
        # The digest of the drivers' settings is of ids.
        return [re.sub(r"drivers=\w+", "drivers=*", line) for line in super().essence()] + cordoned


class MoreOfIpa(Variant, Ipa):
    own_calls = r"^fsx |AccessPoint"
    upgrade: ClassVar = {"storage_capacity": 2400}

    def make_project(self, directory):
        project = super().make_project(directory)
        project.set(include_fsx=True, local_registry_enabled=True, local_registry_version="1.0.0")
        project.set(secrets_operator_enabled=False, smoketest_enabled=False)
        return project
