"""The OCI stack beside OpenTofu and Oracle's provider."""

import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.bench.measure import Side
from tests.lab.oci import REAL_TIMES, OciLab
from tests.parity.terraform import CASES, Terraform
from tests.playbooks import Project

TFVARS = CASES / "private.tfvars"
MAX_MEGABYTES = 300


def two_labs(stack, **settings):
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    ours, theirs = (stack.enter_context(OciLab(directory / name)) for name in ("ours", "theirs"))
    ours.configure(**settings)
    theirs.configure(strict_tags=False, **settings)
    project = Project(ours, directory / "project")
    project.use_tfvars(TFVARS)
    project.wait_timeout = 3600
    return project, Terraform(theirs, directory / "terraform", TFVARS, sleep=180 if settings else 0)


def sides(project, terraform, *tofu_arguments):
    return (
        Side("site.yml", project.lab.requests, project.command("site.yml"), project.env, project.directory),
        Side(f"tofu {tofu_arguments[0]}", terraform.lab.requests, *terraform.command(*tofu_arguments)),
    )


def nothing_to_do(rounds):
    """Prints the table, and returns whether the goals hold."""
    met = True
    with ExitStack() as stack:
        project, terraform = two_labs(stack)
        project.site()
        terraform.apply()
        both = sides(project, terraform, "plan", "-detailed-exitcode")
        print(f"Nothing to do, medians of {rounds} rounds")
        print(f"{'latency':>8} {'':10} {'wall s':>7} {'CPU s':>6} {'requests':>9} {'peak MB':>8}")
        for latency in (0, 0.1):
            for lab in (project.lab, terraform.lab):
                lab.configure(latency=latency)
            samples = [[side.time() for side in both] for _ in range(rounds)]
            rows = [
                [*map(statistics.median, zip(*runs, strict=True)), side.megabytes()]
                for side, *runs in zip(both, *samples, strict=True)
            ]
            for side, (wall, cpu, requests, megabytes) in zip(both, rows, strict=True):
                print(
                    f"{latency * 1000:5.0f} ms {side.name:10} {wall:7.2f} {cpu:6.2f} {requests:9.0f} {megabytes:8.0f}"
                )
            assert project.lab.writes() == terraform.lab.writes() == []
            print(f"{'':8} {'ratio':10} {rows[0][0] / rows[1][0]:7.2f}")
            met &= rows[0][0] <= rows[1][0] and rows[0][3] < MAX_MEGABYTES
    print(f"No slower than tofu plan, and under {MAX_MEGABYTES} MB: {'yes' if met else 'NO'}")
    return met


def build():
    print("A build with real provisioning times and 100 ms a request, one run each")
    with ExitStack() as stack:
        for side in sides(*two_labs(stack, times=dict(REAL_TIMES), latency=0.1), "apply", "-auto-approve"):
            wall, cpu, requests = side.time()
            print(f"{side.name:10} {wall:5.0f} s wall, {cpu:.0f} s CPU, {requests} requests")
