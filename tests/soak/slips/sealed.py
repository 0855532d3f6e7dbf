"""A built host in a process whose network has only loopback, since a dropped address falls back on a real one."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.playbooks import ROOT, THRIFTY_GO, Project
from tests.soak.worlds.world import differences

from .inventories import HOSTS
from .points import slips_of
from .servers import Servers

OFFLINE = ["unshare", "--map-root-user", "--net"]


def can_seal():
    programs = all(map(shutil.which, ("unshare", "ip")))
    return programs and subprocess.run([*OFFLINE, "true"], capture_output=True, check=False).returncode == 0


@contextmanager
def sealed(name, directory):
    """Gives a function that calls a method of the `Built` in there."""
    command = [*OFFLINE, sys.executable, "-m", __name__, name, directory]
    env = os.environ | THRIFTY_GO | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, cwd=ROOT, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as lab:

        def ask(*request):
            print(json.dumps(request), file=lab.stdin, flush=True)
            if not (answer := lab.stdout.readline()):
                raise RuntimeError("The sealed lab has ended. Its error is in the captured output")
            answer = json.loads(answer)
            assert "error" not in answer, answer["error"]
            return answer

        yield ask


class Built(Project):
    def __init__(self, name, directory, stack):
        self.host, self.slips = HOSTS[name], slips_of(name)
        self.group, *self.also_in = self.host.stacks
        servers = Servers(self.host, directory, stack)
        self.sdks = ("oci",) if servers.oci else ("boto3", "botocore.session") if servers.aws else ()
        super().__init__(servers, directory / "home")
        self._use(self.host.files)
        self.site(wait_timeout=300)
        self._expect_quiet()
        servers.save()
        self._essence = None
        shutil.copytree(self.directory / "artifacts", self.directory / "built")

    def point_at_lab(self):
        # ssh ignores HOME, and the user's own settings may name a socket that leads out.
        ssh = self.write("bin/ssh", f'#!/bin/sh\nexec {shutil.which("ssh")} -F {os.devnull} "$@"\n')
        ssh.chmod(0o700)
        self.env |= {"PATH": f"{ssh.parent}:{self.env['PATH']}"} | self.lab.env
        for name, content in self.lab.files.items():
            self.write(name, content).chmod(0o600)

    def forget_requests(self):
        self.lab.forget_requests()

    def command(self, playbook, *arguments, wait_timeout=120):
        program, timeout = str(self.bin_dir / "ansible-playbook"), f"groundwork_wait_timeout={wait_timeout}"
        return [program, "-i", "inventory", str(ROOT / playbook), "-e", timeout, *arguments]

    def _use(self, files):
        for name, text in self.host.texts(files).items():
            self.write(f"inventory/{name}", text)

    def _expect_quiet(self):
        run = self.site("--check", "--limit", self.host.name)
        assert run.changed == 0, run.output

    def _plan(self, *arguments):
        saved = self.directory / "artifacts" / self.host.name / "plan.json"
        saved.unlink(missing_ok=True)
        run = self.attempt("site.yml", "--check", "--limit", self.host.name, *arguments)
        plan = json.loads(saved.read_text()) if saved.exists() else None
        return {"code": run.code, "text": run.text, "plan": plan, "writes": len(self.lab.writes())}

    def plan(self, title):
        """Its own stack first. The later ones are planned too if that is to change what they stand on."""
        slip = self.slips[title]
        self._use(slip.files)
        if slip.stack in self.host.stacks[:-1]:
            alone = self._plan("--tags", slip.stack)
            if alone["code"] or not alone["plan"]["stacks"][slip.stack]["changes"]:
                return alone
        return self._plan()

    def apply(self, title, *arguments):
        """How the run ends and what it changes on each server. Then all is put back."""
        self._essence = before = self._essence or self.lab.essence()
        self._use(self.slips[title].files)
        run = self.attempt("site.yml", "--limit", self.host.name, *arguments, wait_timeout=60)
        writes, after = len(self.lab.writes()), self.lab.essence()
        changed = {name: differences(before.get(name, []), after.get(name, [])) for name in before | after}
        if writes:
            self.lab.restore()
            shutil.rmtree(self.directory / "artifacts")
            shutil.copytree(self.directory / "built", self.directory / "artifacts")
            self._use(self.host.files)
            if self.lab.vault:
                self.site("--limit", self.host.name)
            self._expect_quiet()
        return {"code": run.code, "text": run.text, "writes": writes, "changed": changed}


def _serve(name, directory):
    assert not subprocess.check_output(["ip", "link", "show", "up"]), "this is not a new network namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with ExitStack() as stack:
        built = Built(name, Path(directory), stack)
        for method, *arguments in map(json.loads, sys.stdin):
            try:
                answer = getattr(built, method)(*arguments)
            except AssertionError as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
