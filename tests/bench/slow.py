"""Measuring commands that mostly wait, so that one run must give every figure and the two sides can overlap."""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.bench.measure import Side, verdict
from tests.playbooks import Project

# Ours and its peer use the CPU mostly as they start and end. This keeps those moments apart.
HEAD_START_SECONDS = 30
MAX_CPU = 3


class Figures(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    requests: int


def measure(side: Side, after: float = 0) -> Figures:
    time.sleep(after)
    side.requests.clear()
    with tempfile.TemporaryFile("w+") as log, ThreadPoolExecutor(1) as pool:
        started = time.monotonic()
        process = subprocess.Popen(
            side.argv, env=side.env, cwd=side.cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        peak = pool.submit(_peak_megabytes, psutil.Process(process.pid))
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        log.seek(0)
        assert status == 0, f"{side.name} failed:\n{log.read()[-6000:]}"
        return Figures(wall, usage.ru_utime + usage.ru_stime, peak.result(), len(side.requests))


def _peak_megabytes(top: psutil.Process) -> float:
    peak, started = 0, time.monotonic()
    while top.is_running():
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [top, *top.children(recursive=True)]))
        # Sampling takes CPU, so a long run is sampled less often.
        time.sleep(min(max((time.monotonic() - started) / 20, 0.1), 1))
    return peak / 1e6


def race(ours: Side, theirs: Side, scale: float) -> tuple[Figures, Figures]:
    """Runs both, each on its own lab, and prints their figures."""
    with ThreadPoolExecutor(1) as pool:
        peer = pool.submit(measure, theirs, HEAD_START_SECONDS * scale)
        both = measure(ours), peer.result()
    table({ours.name: both[0], theirs.name: both[1]})
    return both


def table(rows: dict[str, Figures]) -> None:
    """Two rows, and the first as a share of the second."""
    print(f"{'':24} {'wall s':>7} {'CPU s':>7} {'peak MB':>8} {'requests':>9}")
    for name, (wall, cpu, megabytes, requests) in rows.items():
        print(f"{name:24} {wall:7.1f} {cpu:7.1f} {megabytes:8.0f} {requests:9}")
    wall, cpu, megabytes, share = (first / second for first, second in zip(*rows.values(), strict=True))
    print(f"{'ratio':24} {wall:7.2f} {cpu:7.2f} {megabytes:8.2f} {share:9.2f}", flush=True)


def timeline(project: Project) -> None:
    """The calls of our last run that took a second or more, from its record."""
    for step in project.records()[-1]["timeline"]:
        if step["seconds"] >= 1:
            print(f"  at {step['began']:6.1f} s {step['seconds']:6.1f} s  {step['phase']:5} {step['part']}")


def against(work: str, least: float, most: float, ours: Figures, theirs: Figures) -> dict[str, bool]:
    """The goals of every build and destroy. `most` is a multiple of `least`, the seconds of the critical path."""
    return {
        f"The {work} at most {most} times its critical path": ours.wall <= most * least,
        f"The {work} no slower than OpenTofu": ours.wall <= theirs.wall,
        f"The {work} with at most {MAX_CPU} times OpenTofu's CPU": ours.cpu <= MAX_CPU * theirs.cpu,
        f"The {work} with no more requests": ours.requests <= theirs.requests,
    }


def scaled_verdict(goals: dict[str, bool], scale: float) -> bool:
    if scale < 1:
        print("The scale does not shorten requests or computation, so only a run at 1 says whether the goals hold.")
    return verdict(goals)
