"""The stacks that need only a cluster, and for Flux a repository."""

from typing import ClassVar

from lab.git import GitLab
from lab.kube import CHARTS, ChartServer, KubeLab
from tests.integration.flux.fleet import PATH, FluxProject, Servers, config_map
from tests.integration.kube.app_platform import SHOP, PlatformProject, set_required_inputs
from tests.integration.kube.holdings import release
from tests.playbooks import ClusterProject

from . import cluster
from .world import World, lines_of


class InCluster(World):
    side_effects = "^- "

    def start(self):
        self.kube = self.stack.enter_context(KubeLab(self.directory / "kube"))
        self.front = self.stack.enter_context(self.kube.front())
        project = self.make_project(self.directory / "project")
        config = self.kube.kubeconfig.read_text().replace(self.kube.url, self.front.url)
        project.variables["groundwork_kubeconfig"] = str(project.write("inventory/host_vars/kubeconfig", config))
        return project

    def make_project(self, directory):
        raise NotImplementedError

    def faults(self):
        return [self.front.faults]

    def leases(self):
        return self.kube.leases()

    def skip(self, seconds):
        self.front.skip(seconds)

    def save(self):
        return self.kube.snapshot()

    def restore(self, state):
        self.kube.reset(state)

    def essence(self):
        return cluster.essence(self.kube)

    def edit_everything(self):
        cluster.edit_everything(self.kube)

    def plant_look_alikes(self):
        cluster.plant_look_alikes(self.kube)
        longer = "groundwork-owner=helm_releases2,groundwork-part=releases"
        for name, labels in (("web-2", longer), ("istiod-2", "a=b")):
            ClusterProject(self.kube, self.directory).helm("install", name, CHARTS / "tiny", f"--labels={labels}")


class WithGit(InCluster):
    def faults(self):
        return [*super().faults(), self.git.faults]

    def save(self):
        return super().save(), self.git.snapshot()

    def restore(self, state):
        # First, or a controller would apply the old files to the new cluster.
        self.git.restore(state[1])
        super().restore(state[0])

    def essence(self):
        files = {name: text.splitlines() for name, text in self.git.files().items() if "gotk-components" not in name}
        listed = [f"- file: {name}" for name in self.git.files()]
        return super().essence() + listed + lines_of("-", {"git": files})


class ReleasesProject(ClusterProject):
    def set(self, releases, overrides=None):
        self.declare(*releases)
        self.variables["helm_releases_overrides"] = overrides or {}


class HelmReleases(InCluster):
    upgrade: ClassVar = {"web": {"values": {"message": "new"}}, "old": None, "new": {}}
    choices: ClassVar = {
        "web": [None, {}, {"values": {"replicas": 2}}, {"values": {"password": "given-password"}}, {"enabled": False}],
        "old": [None, {}, {"namespace": "other"}, {"timeout": 40}],
        "new": [None, {}, {"values": {"a": [1, 2]}}, {"chart": str(CHARTS / "app")}],
    }

    def make_project(self, directory):
        project = ReleasesProject(self.kube, directory)
        project.declare(release("web", "app"), release("old", "tiny", namespace="legacy"))
        # Some choices keep none of the releases before them.
        keys = ("apps/web", "apps/old", "apps/new", "legacy/old", "other/old")
        project.variables["groundwork_allow_delete"] = [f"releases/{key}" for key in keys]
        return project

    def set(self, inputs):
        """The inputs are the releases' own options, by name."""
        charts = {"web": "app", "old": "tiny", "new": "tiny"}
        self.project.declare(
            *(release(name, charts[name]) | given for name, given in inputs.items() if given is not None)
        )


class AppPlatform(InCluster):
    upgrade: ClassVar = {"additional_istio_ingress_gateways": {"shop": SHOP}, "kiali_enabled": False}
    choices: ClassVar = {
        "additional_istio_ingress_gateways": [None, {"shop": SHOP}],
        "kiali_enabled": [False, True],
        "argo_workflows_enabled": [False, True],
        "administrative_groups": [["Platform Admins"], ["a", "b"]],
        "ci_cluster_roles": [False, True],
        "meshconfig_enable_tracing": [False, True],
        "ingress_domain": ["apps.example.test", "other.example.test"],
        "load_balancer_annotations": [None, {"a": "b"}],
    }

    def make_project(self, directory):
        charts = self.charts = self.stack.enter_context(ChartServer(self.directory / "charts"))
        project = PlatformProject(self.kube, directory)
        set_required_inputs(project, charts)
        kialis = ["basics/Namespace/kiali-system", "basics/Secret/kiali-system/kiali-signing-key"]
        project.variables["groundwork_allow_delete"] = kialis
        return project


class Flux(WithGit):
    upgrade: ClassVar = {"cluster_variables": {"TIER": "silver"}, "pod_labels": {"team": "data"}}
    choices: ClassVar = {
        "cluster_variables": [None, {"TIER": "gold"}, {"A": "1", "B": "2"}],
        "cluster_secrets": [None, {"TOKEN": "a-token"}],
        "pod_labels": [None, {"team": "data"}],
        "service_account_annotations": [None, {"a": "b"}],
        "system_prune": [False, True],
        "watch_all_namespaces": [False, True],
    }

    def make_project(self, directory):
        self.git = self.stack.enter_context(GitLab(self.directory / "git"))
        project = FluxProject(Servers(self.kube, self.git), directory)
        project.set(cluster_variables={"TIER": "gold"})
        return project

    def plant_look_alikes(self):
        super().plant_look_alikes()
        self.git.commit({f"{PATH}-2/flux-system/gotk-sync.yaml": config_map("other", a="b")})
