"""The demo's inventory on a whole lab, at its own size or a multiple of it."""

import random
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml

from lab.__main__ import PARTS
from lab.kube import KubeLab
from tests import crowd
from tests.bench.measure import LATENCY, Side
from tests.bench.slow import Figures, measure
from tests.integration.ipa.platform import REPORTS
from tests.playbooks import ROOT, Project

DEMO = ROOT / "inventories/demo"
# In the order of a run.
ON_EKS = ("aws_eks", "ipa", "app_platform", "flux")
STACKS = {"openshift": ("oci_openshift",), "addons": ("helm_releases",), "eks": ON_EKS}


def releases(times: int) -> list[dict[str, Any]]:
    """The demo's four, then its database and its application again and again, in namespaces of their own."""
    own = yaml.safe_load((DEMO / "host_vars/addons.yml").read_text())["helm_releases"]
    database, web = own[0], own[-1]
    for number in range(2 * (times - 1)):
        place = {"namespace": f"shop{number}"}
        own.append(database | place | {"name": f"database{number}"})
        own.append(web | place | {"name": f"web{number}", "needs": [f"database{number}"], "ready": []})
    return own


def pool(chance: random.Random, team: str) -> dict[str, Any]:
    return {
        "vm_type": chance.choice(["m6in.xlarge", "m6idn.xlarge"]),
        "os_disk_size": chance.randrange(100, 500, 50),
        "min_nodes": chance.randrange(2),
        "max_nodes": chance.randrange(2, 9),
        "node_labels": {"team": team},
        "node_taints": [f"team={team}:NoSchedule"] * chance.randrange(2),
        "metadata_http_put_response_hop_limit": 2,
    }


def applications(names: list[str]) -> dict[str, Any]:
    return {name: REPORTS | {"name": name, "namespace": name} for name in names}


def more_of_everything(times: int) -> dict[str, Any]:
    """The lists and maps that a stack grows by, for what the demo has of each."""
    chance, teams = random.Random(times), [f"team{number}" for number in range(times)]
    pools = {f"{team}{kind}": pool(chance, team) for team in teams for kind in "abc"}
    # The demo's own, on which the application runs. The stack adds its default pool.
    pools["team0a"] |= {"min_nodes": 2, "node_taints": ["indico.io/crunchy=true:NoSchedule"]}
    pools["team0a"]["node_labels"] = {"node_group": "pgo-workers"}
    del pools["team0b"]
    return {
        "oci_openshift_compute_count": 5 * times - 3,
        "oci_openshift_api_cidrs": [f"198.51.100.{8 * number}/29" for number in range(times)],
        "oci_openshift_ingress_cidrs": [f"203.0.113.{8 * number}/29" for number in range(times)],
        "helm_releases": releases(times),
        "aws_eks_node_pools": pools,
        "aws_eks_postgres_servers": {name: {} for name in ("default", *teams[1:])},
        "ipa_applications": applications(teams[1:]),
        "app_platform_additional_istio_ingress_gateways": crowd.gateways(2 * times - 1),
        "app_platform_administrative_groups": teams,
        "flux_cluster_variables": {
            f"{name}_{team}": "{{ aws_eks_outputs.cluster_endpoint }}" for team in teams for name in "AB"
        },
        "flux_cluster_secrets": {
            f"PASSWORD_{name}": f"{{{{ aws_eks_outputs.postgres_servers.{name}.password }}}}"
            for name in ("default", *teams[1:])
        },
    }


def small_change(stack: str, times: int) -> dict[str, Any]:
    """One input, as in a day's work."""
    *others, last = releases(times)
    return {
        "oci_openshift": {"oci_openshift_load_balancer_shape_details_maximum_bandwidth_in_mbps": 600},
        "helm_releases": {"helm_releases": [*others, last | {"values": [*last["values"], {"message": "new"}]}]},
        "aws_eks": {"aws_eks_default_nodepool_max_nodes": 7},
        "ipa": {"ipa_applications": applications([f"team{number}" for number in range(1, times + 1)])},
        "app_platform": {"app_platform_meshconfig_enable_tracing": True},
        "flux": {"flux_pod_labels": {"team": "data"}},
    }[stack]


class Demo(Project):
    def __init__(self, directory: Path, stack: ExitStack, times: int) -> None:
        self.parts = {name: PARTS[name](directory / name, stack) for name in ("oci", "aws", "kube", "ipa")}
        self.parts["ipa"].join(self.parts["kube"], stack)
        self.parts["oci"].configure(latency=LATENCY)
        self.parts["aws"].configure(latency=LATENCY, api_front=self._count_requests_to)
        super().__init__(self.parts["oci"], directory / "project")
        shutil.copytree(DEMO, self.directory / "inventory")
        self.times, self.variables = times, more_of_everything(times) if times > 1 else {}
        # Each with the lines that it had before.
        self._audit_logs: dict[Path, int] = {}
        self._count_requests_to(self.parts["kube"].cluster)

    def point_at_lab(self) -> None:
        self.env |= {name: value for part in self.parts.values() for name, value in part.env.items()}

    def inventory(self) -> Path:
        for host, stacks in STACKS.items():
            path = f"host_vars/{host}.yml"
            own = {name: value for name, value in self.variables.items() if name.startswith(stacks)}
            self.write(f"inventory/{path}", yaml.safe_dump(yaml.safe_load((DEMO / path).read_text()) | own))
        return self.directory / "inventory"

    def command(self, playbook: str | Path, *arguments: str) -> list[str]:
        return [str(self.bin_dir / "ansible-playbook"), "-i", str(self.inventory()), str(ROOT / playbook), *arguments]

    def timed(self, argv: list[str], **env: str) -> Figures:
        before = self._requests()
        figures = measure(Side(" ".join(argv), [], argv, self.env | env, self.directory))
        return figures._replace(requests=self._requests() - before)

    def _count_requests_to(self, cluster: KubeLab) -> str:
        self._audit_logs.setdefault(cluster.audit_log, _lines(cluster.audit_log))
        return cluster.url

    def _requests(self) -> int:
        """So far, to the clouds, the clusters, the chart repository, Git and Vault."""
        oci, aws, kube, ipa = self.parts.values()
        in_clusters = sum(_lines(log) - before for log, before in self._audit_logs.items())
        # Vault logs a request and its reply.
        in_vault = _lines(ipa.vault.audit_log) // 2
        return sum(len(one.requests) for one in (oci, aws, kube.charts, ipa.git)) + in_clusters + in_vault


def _lines(log: Path) -> int:
    return log.read_bytes().count(b"\n")
