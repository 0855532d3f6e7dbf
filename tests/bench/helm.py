"""The helm_releases stack beside a kubernetes.core.helm loop and OpenTofu's Helm provider."""

import json
import statistics
import tempfile
from pathlib import Path

import yaml

from tests.bench.measure import Side
from tests.lab.kube import CHARTS, KubeLab
from tests.playbooks import NEWEST, ROOT, ClusterProject

CHART = str(CHARTS / "tiny")
# The most that ours may take, as a share of the loop's time.
GOALS = {"install": 1 / 3, "nothing to do": 1 / 4}
MAX_MEGABYTES = 500


def ours(project, names):
    project.want(*({"name": name, "namespace": "default", "chart": CHART, "values": {"who": name}} for name in names))
    side = Side("site.yml", [], project.command("site.yml"), project.env, project.directory)
    return side, side


def loop(project, names):
    release = {
        "name": "{{ item }}",
        "release_namespace": "default",
        "chart_ref": CHART,
        "values": {"who": "{{ item }}"},
    }
    task = {"kubernetes.core.helm": release | {"kubeconfig": str(project.lab.kubeconfig), "wait": True}, "loop": names}
    play = {"hosts": "localhost", "gather_facts": False, "vars": {"ansible_pipelining": True}, "tasks": [task]}
    argv = [str(NEWEST / "ansible-playbook"), str(project.write("loop.yml", yaml.safe_dump([play])))]
    env = project.env | {"ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".tools/collections")}
    side = Side("helm loop", [], argv, env, project.directory)
    return side, side


def tofu(project, names):
    provider = next((ROOT / ".tools/conda").rglob("terraform-provider-helm_*")).parent
    settings = project.write(
        "tofurc", f'provider_installation {{\n dev_overrides {{\n "hashicorp/helm" = "{provider}"\n }}\n}}'
    )
    releases = {name: {"name": name, "chart": CHART, "values": [f"who: {name}"]} for name in names}
    helm = {"kubernetes": {"config_path": str(project.lab.kubeconfig)}}
    module = project.write(
        "tofu/main.tf.json", json.dumps({"provider": {"helm": helm}, "resource": {"helm_release": releases}})
    )
    (module.parent / "terraform.tfstate").unlink(missing_ok=True)
    env = project.env | {"TF_CLI_CONFIG_FILE": str(settings), "CHECKPOINT_DISABLE": "1"}
    commands = ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]
    return [
        Side("OpenTofu", [], [str(ROOT / ".tools/conda/bin/tofu"), *words], env, module.parent) for words in commands
    ]


def one_round(project, names, contender):
    """Wall and CPU seconds of an install on an empty cluster, and of the run after it."""
    install, again = contender(project, names)
    project.lab.reset()
    first = install.time()[:2]
    made = project.lab.get("/api/v1/namespaces/default/secrets?labelSelector=status%3Ddeployed")["items"]
    assert len(made) == len(names), f"{install.name} did not install them all"
    project.lab.forget_requests()
    second = again.time()[:2]
    assert project.lab.writes() == [], f"{again.name} had something to do"
    return {"install": first, "nothing to do": second}


def compare(rounds):
    """Prints the table, and returns whether the goals hold."""
    met, contenders = True, (ours, loop, tofu)
    print(f"Helm releases, medians of {rounds} rounds: wall s (CPU s)")
    print(f"{'':18} {'site.yml':>14} {'helm loop':>14} {'OpenTofu':>14} {'of loop':>8} {'of tofu':>8} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as directory, KubeLab(Path(directory) / "lab") as cluster:
        project = ClusterProject(cluster, Path(directory) / "project")
        for count in (10, 100):
            names = [f"release-{number}" for number in range(count)]
            samples = [[one_round(project, names, contender) for contender in contenders] for _ in range(rounds)]
            cluster.reset()
            for (work, goal), side in zip(GOALS.items(), ours(project, names), strict=True):
                by_contender = [[run[work] for run in runs] for runs in zip(*samples, strict=True)]
                medians = [[*map(statistics.median, zip(*runs, strict=True))] for runs in by_contender]
                ratios, megabytes = [medians[0][0] / other[0] for other in medians[1:]], side.megabytes()
                cells = "".join(f"{f'{wall:.1f} ({cpu:.1f})':>15}" for wall, cpu in medians)
                print(f"{count:3} {work:14}{cells} {ratios[0]:8.2f} {ratios[1]:8.2f} {megabytes:8.0f}", flush=True)
                met &= ratios[0] <= goal and megabytes < MAX_MEGABYTES
    print(f"At most 1/3 and 1/4 of the loop's time, and under {MAX_MEGABYTES} MB: {'yes' if met else 'NO'}")
    return met
