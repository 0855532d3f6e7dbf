"""Times the OCI stack beside OpenTofu and Oracle's provider, in turn, on the lab. `make bench` runs this."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.lab.oci import REAL_TIMES, OciLab
from tests.parity.terraform import CASES, MODULE, Terraform
from tests.playbooks import Project

TFVARS = CASES / "private.tfvars"
MAX_MEGABYTES = 300


@dataclass
class Side:
    name: str
    lab: OciLab
    argv: list
    env: dict
    cwd: Path

    def _start(self):
        self.lab.requests.clear()
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(self.argv, env=self.env, cwd=self.cwd, **quiet)

    def time(self):
        """Wall seconds, CPU seconds of the whole process tree, and requests."""
        started = time.monotonic()
        _, status, usage = os.wait4(self._start().pid, 0)
        assert status == 0, f"{self.name} failed"
        return time.monotonic() - started, usage.ru_utime + usage.ru_stime, len(self.lab.requests)

    def megabytes(self):
        """The peak of the tree's proportional set size, in a run of its own since sampling takes CPU."""
        process, peak = self._start(), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                top = psutil.Process(process.pid)
                peak = max(peak, sum(one.memory_full_info().pss for one in [top, *top.children(recursive=True)]))
            time.sleep(0.02)
        return peak / 1e6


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
        Side("site.yml", project.lab, project.command("site.yml"), project.env, project.directory),
        Side(f"tofu {tofu_arguments[0]}", terraform.lab, *terraform.command(*tofu_arguments)),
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
            for side in both:
                side.lab.configure(latency=latency)
            samples = [[side.time() for side in both] for _ in range(rounds)]
            rows = [
                [*map(statistics.median, zip(*runs, strict=True)), side.megabytes()]
                for side, *runs in zip(both, *samples, strict=True)
            ]
            for side, (wall, cpu, requests, megabytes) in zip(both, rows, strict=True):
                assert not side.lab.writes(), f"{side.name} had something to do"
                print(
                    f"{latency * 1000:5.0f} ms {side.name:10} {wall:7.2f} {cpu:6.2f} {requests:9.0f} {megabytes:8.0f}"
                )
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--build", action="store_true", help="time a build instead, which takes 25 minutes")
    options = parser.parse_args()
    if not MODULE.exists():
        sys.exit(f"The benchmark runs the Terraform module, which it expects at {MODULE}.")
    sys.exit(build() if options.build else not nothing_to_do(options.rounds))
