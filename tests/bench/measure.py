"""Measuring one command."""

import os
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
