"""The helm_releases stack beside OpenTofu's Helm provider, helmfile, a kubernetes.core.helm loop and bare helm."""

import json
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import yaml

from lab.kube import CHARTS, KubeLab
from tests.bench.measure import Side, verdict
from tests.bench.slow import Figures
from tests.playbooks import HELMS, NEWEST, ROOT, ClusterProject

HELM, HELMFILE = str(HELMS["helm 4"]), ROOT / ".tools/helmfile/bin/helmfile"
INSTALL, QUIET, CHANGE = "install", "nothing to do", "change"
FEW, MANY, NAMESPACES = 10, 100, 10
# As many as groundwork runs at once.
PROCESSES = 8
MAX_MEGABYTES = 400
# The most that ours may take, as a share of the peer's time.
OF_THE_LOOP = {INSTALL: 1 / 3, QUIET: 1 / 4}
OF_HELMFILE = {FEW: 1, MANY: 0.25}
OF_TOFU = {INSTALL: 1.5, QUIET: 0.4}
OF_BARE_HELM = 1.2
# Of a change to releases with a password, to the same with none.
OF_NO_SECRET = 1.5


def entry(number, chart, values, namespace="default"):
    return {"name": f"release-{number}", "namespace": namespace, "chart": str(chart), "values": values}


def tiny(project, count):
    """One ConfigMap each, so that nothing hides what a release itself costs."""
    return [entry(number, CHARTS / "tiny", {"who": f"release-{number}"}) for number in range(count)]


def mixed(project, count):
    """In ten namespaces: the chart of `helm create`, a workload with a password, and a ConfigMap."""
    scaffold = project.directory / "scaffold"
    if not scaffold.exists():
        project.directory.mkdir(exist_ok=True)
        project.helm("create", scaffold)

    def one(number):
        ingress = {"enabled": True, "hosts": [{"host": f"web{number}.example.test", "paths": []}]}
        ingress["hosts"][0]["paths"].append({"path": "/", "pathType": "Prefix"})
        charts = [
            (scaffold, {"image": {"tag": f"1.{number}"}, "ingress": ingress}),
            (CHARTS / "app", {"password": f"made-up-password-{number}"}),
            (CHARTS / "tiny", {"who": f"release-{number}"}),
        ]
        return entry(number, *charts[number % len(charts)], f"team-{number % NAMESPACES}")

    return [one(number) for number in range(count)]


def ours(project, releases):
    project.declare(*releases)
    side = Side("site.yml", [], project.command("site.yml"), project.env, project.directory)
    return {INSTALL: side, QUIET: side}


def loop(project, releases):
    options = {"name": "name", "release_namespace": "namespace", "chart_ref": "chart", "values": "values"}
    release = {option: f"{{{{ item['{name}'] }}}}" for option, name in options.items()}
    release |= {"kubeconfig": str(project.lab.kubeconfig), "wait": True}
    task = {"kubernetes.core.helm": release, "loop": releases}
    play = {"hosts": "localhost", "gather_facts": False, "vars": {"ansible_pipelining": True}, "tasks": [task]}
    argv = [str(NEWEST / "ansible-playbook"), str(project.write("loop.yml", yaml.safe_dump([play])))]
    env = project.env | {"ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".tools/collections")}
    side = Side("helm loop", [], argv, env, project.directory)
    return {INSTALL: side, QUIET: side}


def tofu(project, releases):
    provider = next((ROOT / ".tools/conda").rglob("terraform-provider-helm_*")).parent
    settings = project.write(
        "tofurc", f'provider_installation {{\n dev_overrides {{\n "hashicorp/helm" = "{provider}"\n }}\n}}'
    )
    resources = {one["name"]: one | {"values": [json.dumps(one["values"])]} for one in releases}
    helm = {"kubernetes": {"config_path": str(project.lab.kubeconfig)}}
    module = project.write(
        "tofu/main.tf.json", json.dumps({"provider": {"helm": helm}, "resource": {"helm_release": resources}})
    )
    (module.parent / "terraform.tfstate").unlink(missing_ok=True)
    env = project.env | {"TF_CLI_CONFIG_FILE": str(settings), "CHECKPOINT_DISABLE": "1"}
    commands = {INSTALL: ["apply", "-auto-approve"], QUIET: ["plan", "-detailed-exitcode"]}
    return {
        work: Side("OpenTofu", [], [str(ROOT / ".tools/conda/bin/tofu"), *words], env, module.parent)
        for work, words in commands.items()
    }


def helmfile(project, releases):
    """Its `diff` needs a plugin that no package registry has. `template` only renders, and asks no cluster."""
    if not HELMFILE.exists():
        install = ROOT / "tools/install_conda.py", ROOT / "tools/helmfile.txt", HELMFILE.parent.parent
        subprocess.run([ROOT / ".tools/bootstrap/bin/python", *install], check=True)
    listed = [one | {"values": [one["values"]]} for one in releases]
    file = project.write("helmfile.yaml", yaml.safe_dump({"releases": listed}))
    argv = [str(HELMFILE), f"--file={file}", f"--helm-binary={HELM}", "template"]
    env = project.env | {"KUBECONFIG": str(project.lab.kubeconfig), "HELMFILE_UPGRADE_NOTICE_DISABLED": "true"}
    return {QUIET: Side("helmfile", [], argv, env, project.directory)}


def bare_helm(project, releases):
    """The least that a true plan takes: each release is rendered once, and after all of those, installed.

    With groundwork's flags. It leaves out the further renders that find a chart's random values and secrets.
    """
    renders, installs = [], []
    for one in releases:
        values = project.write(f"bare/{one['name']}.json", json.dumps(one["values"]))
        given = [one["name"], one["chart"], f"--namespace={one['namespace']}", f"--values={values}"]
        flags = ["--server-side=false", "--disable-openapi-validation"]
        renders.append(["template", *given])
        installs.append(["install", *given, "--wait=legacy", *flags])
    files = [
        project.write(f"bare/{name}", "\n".join(map(shlex.join, commands)))
        for name, commands in (("renders", renders), ("installs", installs))
    ]
    script = " && ".join(f"xargs -L1 -P{PROCESSES} {shlex.quote(HELM)} < bare/{one.name}" for one in files)
    env = project.env | {"KUBECONFIG": str(project.lab.kubeconfig), "GOGC": "300"}
    return {INSTALL: Side("bare helm", [], ["sh", "-c", script], env, project.directory)}


def bare_ansible(project, releases):
    """What ansible-playbook takes to read the same inventory and run a task that does nothing."""
    project.declare(*releases)
    play = {"hosts": "all", "gather_facts": False, "tasks": [{"ansible.builtin.debug": {}}]}
    argv = project.command(project.write("idle.yml", yaml.safe_dump([play])))
    return {QUIET: Side("bare Ansible", [], argv, project.env, project.directory)}


def empty_cluster(project, releases):
    project.lab.reset()
    for name in {one["namespace"] for one in releases} - {"default"}:
        project.lab.call("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
    shutil.rmtree(project.directory / "artifacts", ignore_errors=True)


def one_round(project, releases, contender, measure):
    """The measures of an install on an empty cluster, and of the run after it."""
    cluster, found = project.lab, {}
    empty_cluster(project, releases)
    for work, side in contender(project, releases).items():
        cluster.forget_requests()
        found[work, side.name] = measure(side, cluster)
        if work == INSTALL:
            made = cluster.get("/api/v1/secrets?labelSelector=status%3Ddeployed")["items"]
            assert len(made) == len(releases), f"{side.name} did not install them all"
        else:
            assert cluster.writes() == [], f"{side.name} had something to do"
    return found


def times(side, cluster):
    return *side.time()[:2], len(cluster.requests())


def peak(side, cluster):
    return side.megabytes()


def figures(project, releases, contenders, rounds):
    """By work and by the side's name."""
    samples, peaks = {}, {}
    for number in range(rounds):
        for contender in contenders:
            if number == 0 or contender is not loop:
                for key, sample in one_round(project, releases, contender, times).items():
                    samples.setdefault(key, []).append(sample)
    for contender in contenders:
        # The loop holds one release at a time, and bare helm eight.
        some = {loop: 2, bare_helm: FEW}.get(contender)
        peaks |= one_round(project, releases[:some], contender, peak)
    medians = {key: list(map(statistics.median, zip(*runs, strict=True))) for key, runs in samples.items()}
    return {key: Figures(wall, cpu, peaks[key], requests) for key, (wall, cpu, requests) in medians.items()}


def goals_of(count, rows):
    def share(work, peer):
        return rows[work, "site.yml"].wall / rows[work, peer].wall

    goals = {f"{work}: under {MAX_MEGABYTES} MB": rows[work, "site.yml"].megabytes < MAX_MEGABYTES for work in OF_TOFU}
    for work, most in OF_THE_LOOP.items():
        if (work, "helm loop") in rows:
            goals[f"{work}: at most {most:.2f} of the loop"] = share(work, "helm loop") <= most
    floor = rows[QUIET, "bare Ansible"].wall / rows[QUIET, "helmfile"].wall
    goal = f"{QUIET}: at most {OF_HELMFILE[count]} of helmfile, of which bare Ansible takes {floor:.2f}"
    goals[goal] = share(QUIET, "helmfile") <= OF_HELMFILE[count]
    if count == MANY:
        goals[f"{QUIET}: at most {OF_TOFU[QUIET]} of tofu plan"] = share(QUIET, "OpenTofu") <= OF_TOFU[QUIET]
        goals[f"{INSTALL}: at most {OF_TOFU[INSTALL]} of OpenTofu, or {OF_BARE_HELM} of bare helm"] = (
            share(INSTALL, "OpenTofu") <= OF_TOFU[INSTALL] or share(INSTALL, "bare helm") <= OF_BARE_HELM
        )
    return goals


def show(label, row, mine):
    ratios = " ".join(f"{one / other:5.2f}" if other else "    -" for one, other in zip(mine, row, strict=True))
    print("{:38} {:7.2f} {:6.1f} {:8.0f} {:9.0f} ".format(label, *row), ratios, flush=True)


def changes(project, rounds):
    """Ten releases get another message. Each further render for a secret is in the difference between the rows."""
    passwords = {"no password": lambda turn: "", "a password": lambda turn: "made-up-password"}
    passwords["a new password"] = "made-up-password-{}".format
    rows = {}
    for name, password in passwords.items():

        def side(turn, password=password):
            values = {"message": f"turn {turn}", "password": password(turn)}
            return ours(project, [entry(number, CHARTS / "app", values) for number in range(FEW)])[INSTALL]

        empty_cluster(project, [])
        side(0).time()
        samples = []
        for turn in range(1, rounds + 1):
            project.lab.forget_requests()
            samples.append(times(side(turn), project.lab))
        wall, cpu, requests = map(statistics.median, zip(*samples, strict=True))
        rows[name] = Figures(wall, cpu, side(rounds + 1).megabytes(), requests)
    for name, row in rows.items():
        show(f"{FEW:3} app   {CHANGE}, {name}", row, rows["a new password"])
    most = OF_NO_SECRET * rows.pop("no password").wall
    return {
        f"{CHANGE}, {name}: at most {OF_NO_SECRET} of one with none": row.wall <= most for name, row in rows.items()
    }


def compare(rounds, *, with_loop=True):
    """Prints the table, and returns whether the goals hold."""
    goals = {}
    print(f"Helm releases, medians of {rounds} rounds, and one round of the loop. Ratios are site.yml's to the peer's")
    print(f"{'':38} {'wall s':>7} {'CPU s':>6} {'peak MB':>8} {'requests':>9}   ratios")
    with tempfile.TemporaryDirectory() as directory, KubeLab(Path(directory) / "lab") as cluster:
        project = ClusterProject(cluster, Path(directory) / "project")
        for inputs in (tiny, mixed):
            contenders = [
                ours,
                tofu,
                bare_helm,
                helmfile,
                bare_ansible,
                *([loop] if with_loop and inputs is tiny else []),
            ]
            for count in (FEW, MANY):
                rows = figures(project, inputs(project, count), contenders, rounds)
                for work, name in sorted(rows, key=lambda key: key[0]):
                    show(f"{count:3} {inputs.__name__:5} {work:14}{name}", rows[work, name], rows[work, "site.yml"])
                goals |= {f"{count} {inputs.__name__}, {goal}": met for goal, met in goals_of(count, rows).items()}
        goals |= changes(project, rounds)
    return verdict(goals)
