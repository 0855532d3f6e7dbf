"""Measuring one command, and two in turn."""

import os
import statistics
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Side:
    name: str
    # The lab's request log.
    requests: list
    argv: list
    env: dict
    cwd: Path

    def _start(self):
        self.requests.clear()
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(self.argv, env=self.env, cwd=self.cwd, **quiet)

    def time(self):
        """Wall seconds, CPU seconds of the whole process tree, and requests."""
        started = time.monotonic()
        _, status, usage = os.wait4(self._start().pid, 0)
        assert status == 0, f"{self.name} failed"
        return time.monotonic() - started, usage.ru_utime + usage.ru_stime, len(self.requests)

    def megabytes(self):
        """The peak of the tree's proportional set size, in a run of its own since sampling takes CPU."""
        process, peak = self._start(), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                top = psutil.Process(process.pid)
                peak = max(peak, sum(one.memory_full_info().pss for one in [top, *top.children(recursive=True)]))
            time.sleep(0.02)
        assert process.returncode == 0, f"{self.name} failed"
        return peak / 1e6


def beside_plan(both, labs, rounds, max_megabytes):
    """Times ours and `tofu plan` on built stacks. Prints the table, and returns whether the goals hold."""
    met = True
    print(f"Nothing to do, medians of {rounds} rounds")
    print(f"{'latency':>8} {'':10} {'wall s':>7} {'CPU s':>6} {'requests':>9} {'peak MB':>8}")
    for latency in (0, 0.1):
        for lab in labs:
            lab.configure(latency=latency)
        samples = [[side.time() for side in both] for _ in range(rounds)]
        rows = [
            [*map(statistics.median, zip(*runs, strict=True)), side.megabytes()]
            for side, *runs in zip(both, *samples, strict=True)
        ]
        for side, (wall, cpu, requests, megabytes) in zip(both, rows, strict=True):
            print(f"{latency * 1000:5.0f} ms {side.name:10} {wall:7.2f} {cpu:6.2f} {requests:9.0f} {megabytes:8.0f}")
        assert not any(lab.writes() for lab in labs)
        wall, cpu, requests, megabytes = (ours / theirs for ours, theirs in zip(*rows, strict=True))
        print(f"{'':8} {'ratio':10} {wall:7.2f} {cpu:6.2f} {requests:9.2f} {megabytes:8.2f}")
        met &= wall <= 1 and rows[0][3] < max_megabytes
    print(f"No slower than tofu plan, and under {max_megabytes} MB: {'yes' if met else 'NO'}")
    return met
