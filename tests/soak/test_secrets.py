"""Promise 9, through AWX's engine."""

import base64
import os
import shlex
import shutil
import stat
import subprocess
from urllib.parse import quote

from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.gather import holds_a_secret
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS

from lab.faults import Fault
from tests.playbooks import NEWEST, SELDOM_POLLING, THRIFTY_GO
from tests.soak import secret_inputs
from tests.soak.sample import each_stack

PROGRAMS = ("flux", "git", "helm", "ssh")
# These are there to hold secrets, so they must be private.
PRIVATE = (
    "artifacts/*/*.outputs.json",
    "artifacts/*/*.tfstate.json",
    "artifacts/*/kubeconfig",
    "artifacts/*/installer/**/*",
)
GIVEN = ("inventory", "manifests", ".ssh")


def forms_of(secret):
    """Inside a longer text, base64 has three spellings of it, and their ends depend on what stands beside."""
    encoded = [base64.b64encode(b"." * shift + secret.encode()).decode()[4 if shift else 0 : -4] for shift in range(3)]
    return {secret, quote(secret), quote(secret, safe=""), *encoded}


class Markers:
    def __init__(self):
        self.forms = {}

    def __call__(self, value=None):
        value = value or f"mark3r+{len(self.forms):03}=s3cret+"
        self.forms[value] = forms_of(value)
        return value

    def found_in(self, text):
        return frozenset(marker for marker, forms in self.forms.items() if any(form in text for form in forms))


class Job:
    """Runs a project's playbooks with all that Ansible can show or keep, and looks wherever that may land."""

    def __init__(self, world, markers):
        self.world, self.project, self.markers = world, world.project, markers
        self.home = self.project.directory
        for name in PROGRAMS:
            script = f'#!/bin/sh\necho "$0 $*" >> {self.home}/arguments\nexec {shutil.which(name)} "$@"\n'
            self.project.write(f"bin/{name}", script).chmod(0o755)
        (self.home / "temporary").mkdir(exist_ok=True)
        self.env = {
            "PATH": f"{self.home}/bin:{NEWEST}:{os.environ['PATH']}",
            "TMPDIR": str(self.home / "temporary"),
            "ANSIBLE_LOG_PATH": str(self.home / "ansible.log"),
            "ANSIBLE_DISPLAY_ARGS_TO_STDOUT": "true",
            "ANSIBLE_SHOW_CUSTOM_STATS": "true",
        }

    def run(self, playbook, *arguments, **settings):
        _, _, inventory, playbook, *rest = self.project.command(playbook, "--diff", "-vvvv", *arguments, **settings)
        command = ["ansible-runner", "run", self.home / "runner", "--project-dir", self.home, "--playbook", playbook]
        command += ["--inventory", inventory, f"--cmdline={shlex.join(rest)}"]
        env = SELDOM_POLLING | THRIFTY_GO | self.project.env | self.env
        done = subprocess.run(command, env=env, cwd=self.home, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.output = done.stdout + done.stderr
        assert "Traceback" not in self.output, self.output
        assert list(self.home.glob("runner/artifacts/*/job_events/*.json")), self.output
        for place, text in {"the output": self.output, **self.kept()}.items():
            leaks = [line for line in text.splitlines() if self.markers.found_in(line)]
            assert not leaks, f"{set(self.markers.found_in(leaks[0]))} is in {place}: {leaks[0][:1500]}"
        shutil.rmtree(self.home / "runner")
        (self.home / "ansible.log").unlink()
        return done.returncode

    def kept(self):
        private = {path for pattern in PRIVATE for path in self.home.glob(pattern) if path.is_file()}
        assert {stat.S_IMODE(path.stat().st_mode) for path in private} <= {0o600}
        # The kubeconfig in the working directory is only a link to the private one.
        files = {path for path in self.home.rglob("*") if path.is_file() and path.resolve() not in private}
        kept = {path: path.read_text(errors="replace") for path in files if not set(path.parts) & set(GIVEN)}
        if git := getattr(self.world, "git", None):
            kept["Git"] = subprocess.check_output(["git", "-C", git.path, "log", "--all", "--patch"], text=True)
        return kept


@each_stack("helm_releases", among=STACKS)
def test_no_secret_input_shows_in_a_build_a_rotation_a_failure_or_a_destroy(world, stack, sweep):
    """Each kind of request that carries a marker is first refused, by a server that quotes it."""
    markers, given, quoted = Markers(), set(), set()
    job = Job(world, markers)

    def quote_it(call):
        kind = call.service, call.operation, call.is_write, markers.found_in(call.text)
        if not kind[-1] or kind in quoted:
            return None
        quoted.add(kind)
        return Fault(status=400, message=call.text)

    def check(_):
        world.begin("build")
        for inputs in getattr(secret_inputs, stack)(world, markers):
            world.project.set(**inputs)
            given.update(name for name, value in inputs.items() if value)
            with world.meddling(quote_it):
                refusals = len(quoted)
                while job.run("site.yml") != 0:
                    assert len(quoted) > refusals, job.output
                    refusals = len(quoted)
        allowed = {"confirm_destroy": "cluster", "allow_delete": "storage/ontap/shared/volume"}
        assert job.run("destroy.yml", "--check", **allowed) == 0, job.output
        assert job.run("destroy.yml", **allowed) == 0, job.output
        fields = STACKS[stack].settings.model_fields
        assert {name for name, field in fields.items() if holds_a_secret(field.annotation)} - given == set()
        assert quoted
        assert stack == "oci_openshift" or "bin/" in (job.home / "arguments").read_text()

    sweep(["all at once"], check)
