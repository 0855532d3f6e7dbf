"""Every way to run groundwork, on the demo and on ten times the demo."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import yaml

from lab.oci import COMPARTMENT
from tests.awx.job import RUNNER
from tests.bench.demo import ON_EKS, STACKS, Demo, small_change
from tests.bench.measure import LATENCY, verdict
from tests.bench.slow import Figures
from tests.playbooks import ROOT, Run
from tests.ssh_host import ssh_host

SIZES = (1, 10)
MAX_MEGABYTES = 400
# Of the host with four stacks to its EKS stack alone, with nothing to do.
MAX_RATIO = 2

Work = Callable[[Demo], Figures]


def site(demo: Demo, *arguments: str) -> Figures:
    return demo.timed(demo.command("site.yml", *arguments))


def writing(has_to: bool, host: str, work: Work, demo: Demo) -> Figures:
    figures = work(demo)
    record = json.loads((demo.directory / f"artifacts/{host}/records.jsonl").read_text().splitlines()[-1])
    assert bool(record["changes"]) == has_to, record
    return figures


def stack_run(host: str, stack: str, demo: Demo, *arguments: str) -> Figures:
    return site(demo, f"--limit={host}", f"--tags={stack}", *arguments)


def change(host: str, stack: str, demo: Demo) -> Figures:
    demo.variables |= small_change(stack, demo.times)
    return stack_run(host, stack, demo)


def destroy(host: str, stack: str, demo: Demo) -> Figures:
    """Of this stack and the later ones, with leave to delete all that its plan names."""
    later = STACKS[host][STACKS[host].index(stack) :]
    argv = demo.command("destroy.yml", f"--limit={host}", f"--tags={','.join(later)}")
    argv.append(f"--extra-vars=groundwork_confirm_destroy={host}")
    plan = subprocess.run(
        [*argv, "--check"], env=demo.env, cwd=demo.directory, input="", capture_output=True, text=True
    )
    keys = [line[2:] for line in Run(plan.returncode, plan.stdout).plan]
    return demo.timed([*argv, f"--extra-vars={json.dumps({'groundwork_allow_delete': keys})}"])


def job(demo: Demo) -> Figures:
    """As in a new container, nothing is in its home folder."""
    with tempfile.TemporaryDirectory() as home:
        argv = [str(RUNNER), "run", home, f"--project-dir={ROOT}", f"--inventory={demo.inventory()}", "--limit=eks"]
        artifacts = f"--cmdline=-e groundwork_artifacts_dir={home}/groundwork"
        return demo.timed([*argv, "--playbook=site.yml", artifacts], HOME=home)


def module(demo: Demo, *, is_delegated: bool) -> Figures:
    """oci_network, which finds its VCN and three subnets for each size."""
    subnets = [
        {
            "name": f"net{number}",
            "cidr": f"10.8.{number}.0/24",
            "dns_label": f"net{number}",
            "route_table": "own",
            "security_lists": ["own"],
        }
        for number in range(3 * demo.times)
    ]
    options = {"owner": "shop", "part": "network", "compartment_id": COMPARTMENT, "gateways": [], "security_groups": []}
    options |= {"vcn": {"name": "shop", "cidr": "10.8.0.0/16", "dns_label": "shop"}, "subnets": subnets}
    options |= {"route_tables": [{"name": "own", "routes": []}], "security_lists": [{"name": "own", "rules": []}]}
    task = {"groundwork.platform.oci_network": options} | ({"delegate_to": "bastion"} if is_delegated else {})
    with ssh_host(demo.lab, demo.directory) as bastion:
        demo.write("bastion.yml", yaml.safe_dump({"all": {"hosts": {"bastion": bastion}}}))
        playbook = demo.write(
            "own.yml", yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": [task]}])
        )
        return demo.timed(demo.command(playbook, "--inventory=bastion.yml"))


def works() -> Iterator[tuple[str, str, Work]]:
    """In the order in which they must run."""
    for host, stacks in STACKS.items():
        for stack in stacks:
            run = partial(stack_run, host, stack)
            yield stack, "plan", lambda demo, run=run: run(demo, "--check", "--diff")
            yield stack, "build", partial(writing, True, host, run)
            yield stack, "quiet", partial(writing, False, host, run)
            yield stack, "change", partial(writing, True, host, partial(change, host, stack))
    # Side by side, for their ratio.
    yield "host", "aws_eks", partial(writing, False, "eks", partial(stack_run, "eks", "aws_eks"))
    yield "host", "quiet", partial(writing, False, "eks", partial(stack_run, "eks", "all"))
    yield "host", "doctor", lambda demo: demo.timed(demo.command("doctor.yml", "--limit=eks"))
    yield "host", "job", job
    yield "module", "build", partial(module, is_delegated=False)
    yield "module", "quiet", partial(module, is_delegated=False)
    yield "module", "delegated", partial(module, is_delegated=True)
    for host, stacks in STACKS.items():
        for stack in reversed(stacks):
            yield stack, "destroy", partial(writing, True, host, partial(destroy, host, stack))


def chosen(words: Collection[str]) -> list[tuple[str, str, Work]]:
    """Those of the named subjects and works, and the builds that they stand on."""
    table = list(works())
    subjects, names = ({row[column] for row in table} for column in (0, 1))
    if unknown := set(words) - subjects - names:
        raise SystemExit(f"There is no {', '.join(unknown)}. Choose from {', '.join(sorted(subjects | names))}.")
    subjects, names = subjects.intersection(words) or subjects, (names - subjects).intersection(words) or names
    rows = {row[:2] for row in table if row[0] in subjects and row[1] in names}
    built = {subject for subject, name in rows if name != "plan"}
    for subject, _ in rows:
        built.update(ON_EKS if subject == "host" else ON_EKS[: ON_EKS.index(subject)] if subject in ON_EKS else ())
    return [row for row in table if row[:2] in rows or (row[0] in built and row[1] == "build")]


def every(words: Collection[str], sizes: Collection[int], rounds: int) -> bool:
    """Prints the table, and returns whether the goals hold."""
    print(f"Each in a new Python, with {LATENCY * 1000:.0f} ms a cloud request and no provisioning times")
    print(f"{'':24} {'size':>4} {'wall s':>7} {'CPU s':>6} {'requests':>9} {'peak MB':>8}")
    found: dict[tuple[str, str, int], Figures] = {}
    for size in sizes:
        with ExitStack() as stack:
            demo = Demo(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack, size)
            for subject, name, work in chosen(words):
                # A goal is close to these, so each is the middle one of several.
                count = rounds if (subject, size) == ("host", 1) and name in ("aws_eks", "quiet") else 1
                one = found[subject, name, size] = sorted(work(demo) for _ in range(count))[count // 2]
                cells = f"{one.wall:7.1f} {one.cpu:6.1f} {one.requests:9} {one.megabytes:8.0f}"
                print(f"{subject:14}{name:10} {size:4} {cells}", flush=True)
    large = [key for key, one in found.items() if one.megabytes >= MAX_MEGABYTES]
    slow = [key for key, one in found.items() if one.wall > key[2] * found.get((*key[:2], 1), one).wall]
    goals = {
        f"Under {MAX_MEGABYTES} MB{_but(large)}": not large,
        f"Time grows no faster than size{_but(slow)}": not slow,
    }
    if (whole := found.get(("host", "quiet", 1))) and (alone := found.get(("host", "aws_eks", 1))):
        ratio = whole.wall / alone.wall
        goals[f"Four stacks take at most {MAX_RATIO} times EKS alone ({ratio:.2f})"] = ratio <= MAX_RATIO
    return verdict(goals)


def _but(keys: list[tuple[str, str, int]]) -> str:
    return "".join(f", not {subject} {name} at {size}" for subject, name, size in keys)
