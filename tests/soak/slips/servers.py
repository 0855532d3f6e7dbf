"""The lab that a host and its twin need, with what its inventory takes for granted."""

import re

import yaml

from lab.argocd import ArgoCd
from lab.aws import AwsLab
from lab.git import GitLab
from lab.kube import ChartServer, KubeLab
from lab.kube.private import PrivateNetwork
from lab.oci import OciLab
from lab.oci.settings import Settings
from lab.oci.store import Store
from lab.vault import VaultLab
from tests.eks import public_key
from tests.install.test_examples import SECRETS
from tests.integration import tenancy
from tests.integration.aws.account import new_key
from tests.soak.worlds import account, cluster
from tests.soak.worlds.world import lines_of

from .inventories import TWIN


class Servers:
    oci = aws = git = vault = None

    def __init__(self, host, directory, stack):
        self._start = lambda server: stack.enter_context(server(directory / server.__name__))
        # The variables of a run, the files in its home, and the clusters that no run builds.
        self.env, self.files, self.clusters = dict(SECRETS), {}, {}
        stacks = set(host.stacks)
        if "oci_openshift" in stacks:
            self.oci = self._start(OciLab)
            self.env |= self.oci.env
            return
        self._start_charts()
        if "aws_eks" in stacks:
            self._start_aws(host)
        else:
            self._start_clusters(stack, directory, host.name, TWIN)
        if stacks & {"ipa", "flux"}:
            self._start_git()
        if "ipa" in stacks:
            self._start_clusters(stack, directory, "argocd")
            self._start_vault()
            stack.enter_context(ArgoCd(self.clusters["argocd"], {self.git.ssh_url: self.git.path}))

    def _start_charts(self):
        charts = self.charts = self._start(ChartServer)
        charts.publish("cert-manager", "v1.19.1")
        charts.publish("app", "2.4.0")
        self.env |= {f"LAB_CHARTS_{name.upper()}": getattr(charts, name) for name in ("url", "username", "password")}
        self.env |= {"LAB_OPEN_CHARTS_URL": charts.open_url, "CHARTS_PASSWORD": charts.password}

    def _start_aws(self, host):
        aws = self.aws = self._start(AwsLab)
        self.env |= aws.env | {"LAB_ACCOUNT": aws.account}
        self.files[".ssh/id_ed25519.pub"] = self.files["inventory/host_vars/tour.pub"] = public_key()
        self.files[f"inventory/host_vars/{TWIN}.pub"] = public_key(b"2")
        aws.client("route53").create_hosted_zone(Name="acme.example.com", CallerReference="example")
        if host.folder == "aws_eks_hardened":
            network = self._start(PrivateNetwork)
            aws.configure(private_network=network)
            aws.role_arn("deployer")
            self.env |= network.env
            for owner in (host.name, TWIN):
                for use in ("secrets", "disks", "data"):
                    new_key(aws, f"alias/{owner}-{use}")

    def _start_clusters(self, stack, directory, *names):
        """Each has a file of its own. `config` has them all, and its current context is the last."""
        both = {"apiVersion": "v1", "kind": "Config", "clusters": [], "users": [], "contexts": []}
        for name in names:
            kube = self.clusters[name] = stack.enter_context(KubeLab(directory / name))
            self.files[f".kube/{name}"] = kube.kubeconfig.read_text()
            own = yaml.safe_load(self.files[f".kube/{name}"])
            for part in ("clusters", "users"):
                both[part].append(own[part][0] | {"name": name})
            both["contexts"].append({"name": name, "context": {"cluster": name, "user": name}})
        self.files[".kube/config"] = yaml.safe_dump(both | {"current-context": names[-1]})
        self.env["LAB_KUBECONFIG"] = str(self.clusters[names[0]].kubeconfig)

    def _start_git(self):
        git = self.git = self._start(GitLab)
        self.env |= git.env | {"LAB_GIT_KNOWN_HOSTS": git.known_hosts_file.read_text()}
        for owner in ("production", TWIN):
            git.register_key(key := git.new_key())
            self.files[f".ssh/flux-{owner}"] = key.read_text()
            self.files[f".ssh/flux-{owner}.pub"] = key.with_suffix(".pub").read_text()

    def _start_vault(self):
        vault = self.vault = self._start(VaultLab)
        self.env |= vault.env | {"LAB_VAULT": vault.url}
        for name in ("tour", "acme", TWIN):
            vault.seed(name, self.charts.username, self.charts.password)

    def _every_cluster(self):
        built = [line.split()[1] for line in self.aws.holdings() if line.startswith("cluster ")] if self.aws else []
        return self.clusters | {name: self.aws.kube(name) for name in built}

    def _logged(self):
        return [one for one in (self.aws, self.git, self.vault, *self._clusters) if one]

    def forget_requests(self):
        self._clusters = list(self._every_cluster().values()) if not hasattr(self, "saved") else self._clusters
        for one in self._logged():
            one.requests.clear() if one is self.aws else one.forget_requests()
        if self.oci:
            self.oci.requests.clear()

    def writes(self):
        return [write for one in (self.oci, *self._logged()) if one for write in one.writes()]

    def save(self):
        self.forget_requests()
        self.saved = {one: one.snapshot() for one in (self.git, self.aws, *self.clusters.values()) if one}
        if self.oci:
            self._store = Store(Settings())
            self._store.copy_from(self.oci.cloud.store)

    def restore(self):
        """All but Vault, which has no snapshots."""
        for one, state in self.saved.items():
            one.reset(state) if isinstance(one, KubeLab) else one.restore(state)
        if self.oci:
            self.oci.cloud.reset()
            self.oci.cloud.store.copy_from(self._store)

    def essence(self):
        """As a world's, by server."""
        found = {name: cluster.essence(kube) for name, kube in self._every_cluster().items()}
        if self.oci:
            found["oci"] = [re.sub(r"^(\S+) ([^:]+) (\w+):", r"\2 \1.\3:", line) for line in tenancy.essence(self.oci)]
        if self.aws:
            found["aws"] = account.essence(self.aws)
        if self.git:
            found["git"] = lines_of("-", {"git": {name: hash(text) for name, text in self.git.files().items()}})
        if self.vault:
            found["vault"] = lines_of("-", {"vault": dict.fromkeys(self.vault.holdings(), "held")})
        return found
