"""A host in the group ipa, with every server that it talks to."""

import base64
import gzip
import json
import re
from dataclasses import dataclass

import yaml

from lab.argocd import ArgoCd
from lab.aws import AwsLab
from lab.git import GitLab
from lab.kube import ChartServer, KubeLab
from lab.vault import VaultLab
from tests.iam.policy import ipa_policy, not_allowed
from tests.integration.aws.account import own_network
from tests.integration.kube.holdings import releases
from tests.playbooks import OneHost, Project

NAME = "acme-us-east-1-shop"
FOLDER = "clusters/shop"
APPLICATIONS = "/apis/argoproj.io/v1alpha1/namespaces/argo/applications"
PARENT, CHILD = f"{NAME}-deploy-ipa", "acme.us-east-1.shop-ipa"
PULL_PASSWORD = "marker-pull-password"
REPORTS = {"name": "reports", "repo": "https://charts.example.test", "chart": "reports", "version": "1.10"}
REPORTS |= {"namespace": "reports", "createNamespace": "true", "values": {"replicas": 2}}
TRUST = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}


def b64(text):
    return base64.b64encode(text.encode()).decode()


def policy_on(aws):
    return ipa_policy(
        PREFIX=NAME,
        OWNER="ipa/us-east-1/acme-shop",
        BUCKET=f"{NAME}-pgbackup",
        NODE_ROLE_ARN=f"arn:aws:iam::{aws.account}:role/nodes",
        ZONE_ID=[aws.zone_id(name).rpartition("/")[2] for name in ("example.test", "customer.test")],
        DNS_NAME=["shop.us-east-1.example.test", "ipa.customer.test"],
        DNS_ROLE_ARN=aws.dns_role_arn,
    )


@dataclass
class Servers:
    kube: KubeLab
    argo: ArgoCd
    vault: VaultLab
    git: GitLab
    charts: ChartServer
    aws: AwsLab | None = None

    @property
    def all(self):
        return [one for one in (self.kube, self.vault, self.git, self.aws) if one]

    def writes(self):
        return [write for server in self.all for write in server.writes()]

    def releases(self):
        return releases(self.kube)

    def applications(self):
        listed = self.argo.cluster.get(APPLICATIONS)["items"]
        return {one["metadata"]["name"]: one.get("status", {}).get("sync", {}).get("status") for one in listed}

    def file(self, name):
        return yaml.safe_load(self.git.files()[f"{FOLDER}/{name}"])

    def variables_of(self, name):
        """What an application's plugin is given, with the values read."""
        given = {one["name"]: one["value"] for one in self.file(name)["spec"]["source"]["plugin"]["env"]}
        return {key: yaml.safe_load(text) if key.startswith("HELM_") else text for key, text in given.items()}

    def held(self, kind):
        return [line.split(" ", 1)[1] for line in self.aws.holdings() if line.startswith(f"{kind} ")]


class IpaProject(OneHost, Project):
    """On premises, with static certificates, until `on_aws` is called."""

    group = "ipa"
    sdks = ("boto3", "botocore.session")

    def point_at_lab(self):
        lab = self.lab
        self.variables = self.hosts["cluster"] = {"groundwork_kubeconfig": str(lab.kube.kubeconfig)}
        self.env["VAULT_TOKEN"] = lab.vault.token
        self.set(
            label="shop",
            aws_account="acme",
            domain_suffix="example.test",
            dns_zone_name="example.test",
            acme_email="platform@example.test",
            on_prem_test=True,
            use_static_ssl_certificates=True,
            image_registry="images.example.test",
            harbor_pull_secret_b64=b64(json.dumps({"auths": {"images.example.test": {"password": PULL_PASSWORD}}})),
            repo=lab.charts.url,
            repo_username=lab.charts.username,
            repo_password=lab.charts.password,
            vault_secrets_operator_repo=lab.charts.url,
            vault_address=lab.vault.url,
            git_url=lab.git.ssh_url,
            git_ssh_key_file=str(lab.git.key_file),
            git_known_hosts_file=str(lab.git.known_hosts_file),
            argo_path=FOLDER,
        )

    def on_aws(self, network):
        self.env |= self.lab.aws.env
        self.set(
            on_prem_test=None,
            use_static_ssl_certificates=None,
            vpc_id=network["vpc"],
            private_subnet_ids=network["subnets"]["private"],
            public_subnet_ids=network["subnets"]["public"],
            security_group_id=network["groups"][0],
            node_role_name="nodes",
        )

    def forget_requests(self):
        for server in (self.lab.kube, self.lab.vault, self.lab.git):
            server.forget_requests()
        if self.lab.aws:
            self.lab.aws.requests.clear()

    def run(self, playbook, *arguments, **options):
        run = super().run(playbook, *arguments, **options)
        if aws := self.lab.aws:
            assert [one for one in aws.requests if one.error == "LabError"] == [], run.output
            denied = not_allowed(aws.requests, policy_on(aws), plan_only="--check" in arguments)
            assert denied == [], denied
        return run

    def values_of(self, release, namespace="default"):
        listed = self.lab.kube.get(f"/api/v1/namespaces/{namespace}/secrets?labelSelector=name%3D{release}")["items"]
        [record] = [one for one in listed if one["metadata"]["labels"]["status"] == "deployed"]
        return json.loads(gzip.decompress(base64.b64decode(base64.b64decode(record["data"]["release"]))))["config"]

    def leave_needed(self):
        """The keys for which a run is refused."""
        return sorted(set(re.findall(r"list (\S+) in groundwork_allow_delete", self.refused())))


def put_on_aws(project):
    """With a network and a node role that somebody else made."""
    lab = project.lab
    network = own_network(lab.aws)
    group = network["groups"][0]
    rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group}]}
    lab.aws.client("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])
    trust = json.dumps({"Version": "2012-10-17", "Statement": [TRUST]})
    lab.aws.client("iam").create_role(RoleName="nodes", AssumeRolePolicyDocument=trust)
    project.on_aws(network)
    project.network, project.theirs = network, lab.aws.holdings()


def emptied(servers, start):
    servers.kube.reset(start)
    servers.vault.reset()
    servers.git.reset()
    servers.argo.hold_health(None)
    servers.argo.resume()
    servers.aws = None
    return servers
