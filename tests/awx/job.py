"""One job, laid out as AWX 24 does it and run by ansible-runner. Nothing of its disk is left afterwards."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import yaml
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tests.playbooks import NEWEST, ROOT, SELDOM_POLLING, THRIFTY_GO, Run

RUNNER = NEWEST / "ansible-runner"


@dataclass
class Job(Run):
    artifacts: dict
    # All that AWX would store of it.
    events: str


@dataclass
class Image:
    """The project's tools in place of the execution environment. tests/real/image has the real one.

    `env` is AWX's setting of extra environment variables.
    """

    env: dict
    bin_dir: Path = NEWEST
    collections: tuple = (ROOT / "collections", ROOT / ".tools/collections")

    def variables(self):
        usual = {"ANSIBLE_NOCOLOR": "true", "AWS_EC2_METADATA_DISABLED": "true"}
        return SELDOM_POLLING | THRIFTY_GO | usual | self.env

    def environment(self, home):
        """Of the programs that start on this machine."""
        own = {
            "PATH": f"{self.bin_dir}:{os.environ['PATH']}",
            "HOME": str(home),
            "LC_ALL": "C.UTF-8",
            "ANSIBLE_COLLECTIONS_PATH": ":".join(map(str, self.collections)),
        }
        return own | self.variables()

    def seen_as(self, folder):
        """The path of a job's folder, for that job."""
        return folder

    def settings(self, private):
        """Those of ansible-runner."""
        return {}

    def worker(self):
        return [RUNNER, "worker"]

    def in_project(self, checkout, program):
        return [self.bin_dir / program]


class Untrusting(yaml.SafeDumper):
    pass


Untrusting.add_representer(str, lambda dumper, text: dumper.represent_scalar("!unsafe", text))


def run_job(launch, *, checkout, inventory, credentials, image, remote=False):
    """`launch` is a template with its prompts filled in. With `remote`, the job is streamed to a worker."""
    with tempfile.TemporaryDirectory() as folder:
        private = Path(folder, "control")
        mount = image.seen_as(Path(folder, "node") if remote else private)
        shutil.copytree(checkout, private / "project", symlinks=True)
        _write(private / "inventory/hosts", f"#!/usr/bin/env python3\nprint({json.dumps(inventory)!r})\n", 0o700)
        injected = {name: value for one in credentials for name, value in inject(*one, private, mount).items()}
        _write(private / "env/envvars", json.dumps(image.variables() | injected))
        _write(private / "env/cmdline", shlex.join(_arguments(launch)))
        _write(private / "env/extravars", _extra_variables(launch).replace("/runner/", f"{mount}/"))
        options = {"env": image.environment(folder), "capture_output": True, "check": False}
        job = [private, "--playbook", launch["playbook"], "--ident", "1"]
        if remote:
            sent = subprocess.run([RUNNER, "transmit", *job], **options).stdout
            shutil.rmtree(private / "project")
            results = subprocess.run([*image.worker(), "--private-data-dir", mount], input=sent, **options).stdout
            done = subprocess.run([RUNNER, "process", private, "--ident", "1"], input=results, **options)
        else:
            _write(private / "env/settings", json.dumps(image.settings(private)))
            done = subprocess.run([RUNNER, "run", *job], input=b"", **options)
        return _finished(private / "artifacts/1", done)


def _finished(folder, done):
    events = [json.loads(path.read_text()) for path in folder.glob("job_events/*.json")]
    events.sort(key=lambda event: event["counter"])
    output = re.sub(r"\x1b\[[\d;]*m|\r", "", "\n".join(event.get("stdout", "") for event in events))
    assert events and "Traceback" not in output, (output, done.stdout, done.stderr)
    stats = [event["event_data"] for event in events if event["event"] == "playbook_on_stats"]
    return Job(int((folder / "rc").read_text()), output, stats[0]["artifact_data"] if stats else {}, json.dumps(events))


def _write(path, text, mode=0o600):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(mode)


def inject(kind, inputs, private, mount):
    """A blank field is undefined, and each file has a new name in each job."""
    files = SimpleNamespace()
    known = {name: value for name, value in inputs.items() if value} | {"tower": SimpleNamespace(filename=files)}
    for field in kind["inputs"]["fields"]:
        if field.get("format") == "ssh_private_key" and field["id"] in known:
            known[field["id"]] = known[field["id"]].removesuffix("\n") + "\n"

    def render(template):
        return ImmutableSandboxedEnvironment().from_string(template).render(known)

    if "ssh_key_data" in known:
        # A Machine credential's, for which ansible-runner starts an agent.
        _write(private / "env/ssh_key", known["ssh_key_data"])
    for label, template in kind["injectors"].get("file", {}).items():
        name = f"env/tmp{os.urandom(4).hex()}"
        _write(private / name, render(template))
        setattr(files, label.removeprefix("template."), str(mount / name))
    return {name: render(template) for name, template in kind["injectors"]["env"].items()}


def _arguments(launch):
    switches = {"--check": launch["job_type"] == "check", "--diff": launch["diff_mode"]}
    valued = {"-u": "root", "-l": launch.get("limit"), "-t": launch.get("job_tags")}
    return [*filter(switches.get, switches), *(word for pair in valued.items() if pair[1] for word in pair)]


def _extra_variables(launch):
    """Only the template's own may hold Jinja."""
    own = json.loads(launch["extra_vars"])
    given = launch["variables"] | {"awx_job_id": 1, "awx_user_name": "operator"}
    own = {name: value for name, value in own.items() if name not in given}
    return yaml.safe_dump(own, default_flow_style=False) + yaml.dump(given, Dumper=Untrusting)
