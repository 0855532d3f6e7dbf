"""A project's real playbooks, on a machine whose clock jumps or whose disk fills up."""

import shlex
import subprocess
import sys
from pathlib import Path

from tests.playbooks import NEWEST

HOOKS = Path(__file__).parent
MEGABYTES, FILES = 64, 3000


def launcher(folder, hook, *prefix):
    """A folder like a virtual environment's bin, whose ansible-playbook first runs one of the files beside this."""
    folder.mkdir(parents=True, exist_ok=True)
    python, playbook = folder / "python", folder / "ansible-playbook"
    python.write_text(f'#!/bin/sh\nexec {shlex.join([*prefix, sys.executable])} "$@"\n')
    lines = [f"#!{python}", "import runpy", f"hook = runpy.run_path({str(HOOKS / hook)!r})"]
    playbook.write_text("\n".join([*lines, f"runpy.run_path({str(NEWEST / playbook.name)!r}, run_name='__main__')\n"]))
    for program in (python, playbook):
        program.chmod(0o755)
    return folder


class Clock:
    """That of the projects that it is given to."""

    def __init__(self, directory, ahead=0):
        self._bin, self._file = launcher(directory / "late", "jumping_clock.py"), directory / f"clock-{ahead}"
        self.set(ahead)

    def give_to(self, project):
        project.bin_dir, project.env = self._bin, project.env | {"LAB_CLOCK": str(self._file)}
        return project

    def set(self, ahead, *, races=False):
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{ahead} {int(races)}")
        draft.replace(self._file)


class Disk:
    """A small tmpfs in a user namespace. It holds a run's home, its temporary files and its artifacts."""

    def __init__(self, directory, stack):
        self.path, self._log = directory / "disk", directory / "sites.log"
        self.path.mkdir()
        mount = f'mount -t tmpfs -o size={MEGABYTES}m,nr_inodes={FILES},mode=700 disk "$0" && echo mounted && exec cat'
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, self.path]
        holder = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.is_mounted = bool(holder.stdout.readline())
        # Where the tests, which are outside of the namespace, see it.
        self.seen = Path(f"/proc/{holder.pid}/root{self.path}")
        enter = "nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials", "--wd=."
        self._bin = launcher(directory / "small", "filling_disk.py", *enter)

    def give_to(self, project, full_at=""):
        """With room again."""
        subprocess.run(["rm", "-rf", self.seen / "ballast", self._log], check=True)
        (self.seen / "tmp").mkdir(exist_ok=True)
        project.bin_dir = self._bin
        project.env = project.env | {
            "ANSIBLE_HOME": str(self.path / ".ansible"),
            "TMPDIR": str(self.path / "tmp"),
            "LAB_DISK": str(self.path),
            "LAB_DISK_LOG": str(self._log),
            "LAB_DISK_FULL_AT": full_at,
        }
        return project

    def sites(self):
        """Where the last run wrote, in order."""
        return list(dict.fromkeys(self._log.read_text().splitlines()))
