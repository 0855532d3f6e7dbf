"""OpenTofu with a real provider, in a folder of its own."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.playbooks import ROOT, THRIFTY_GO

TOOLS = ROOT / ".tools" / "conda"
EKS_PEER = ROOT / "tests" / "bench" / "eks_peer"


class TofuError(AssertionError):
    """The message is OpenTofu's output."""


class Tofu:
    def __init__(self, directory, provider, env):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        folder = next((TOOLS / "plugins").rglob(f"terraform-provider-{provider.split('/')[1]}_*")).parent
        override = f'"{provider}" = "{folder}"'
        (self.directory / "tofurc").write_text(f"provider_installation {{\ndev_overrides {{\n{override}\n}}\n}}\n")
        self.binary = str(TOOLS / "bin" / "tofu")
        # Built from nothing, so that no real credential or profile gets in.
        self.env = env | {
            "PATH": os.environ["PATH"],
            "HOME": str(self.directory),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "TF_CLI_CONFIG_FILE": str(self.directory / "tofurc"),
            "TF_CLI_ARGS": "-no-color",
            "TF_INPUT": "0",
        }

    def run(self, *arguments):
        done = subprocess.run(
            [self.binary, *arguments], env=THRIFTY_GO | self.env, cwd=self.directory, capture_output=True, text=True
        )
        if done.returncode:
            raise TofuError(done.stdout[-3000:] + done.stderr)
        return done.stdout

    def apply(self):
        self.run("apply", "-auto-approve", "-parallelism=40")

    def outputs(self):
        return {name: one["value"] for name, one in json.loads(self.run("output", "-json")).items()}

    def would_change(self):
        self.run("plan", "-parallelism=40", "-out=saved")
        return changes_in(self.run("show", "-json", "saved"))


def changes_in(plan):
    """For each type of resource, the fields that would be updated, or the words `create` and `delete`."""
    found = {}
    for one in json.loads(plan).get("resource_changes", []):
        change = one["change"]
        if change["actions"] == ["update"]:
            fields = {name for name, value in change["after"].items() if change["before"].get(name) != value}
            found.setdefault(one["type"], set()).update(fields - {"tags_all"})
        elif change["actions"] not in (["no-op"], ["read"]):
            found.setdefault(one["type"], set()).update(change["actions"])
    return found


def eks_module(lab, directory, variables):
    """The configuration in tests/bench, with these variables in its terraform.tfvars."""
    shutil.copytree(EKS_PEER, directory)
    text = "".join(f"{name} = {json.dumps(value)}\n" for name, value in variables.items())
    (directory / "terraform.tfvars").write_text(text)
    tofu = Tofu(directory, "hashicorp/aws", lab.env)
    tofu.run("get")
    return tofu
