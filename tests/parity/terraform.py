"""Runs the Terraform module against the lab, with OpenTofu and Oracle's real provider."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest

from tests.lab.oci import OciLab
from tests.lab.oci.lab import FINGERPRINT
from tests.lab.oci.tenancy import TENANCY, USER
from tests.playbooks import THRIFTY_GO

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
MODULE = SHARED / "seeds" / "oci_openshift.tf"
CASES = SHARED / "cases" / "oci_openshift"
TOOLS = ROOT / ".tools" / "conda"

needs_shared = pytest.mark.skipif(not MODULE.exists(), reason="the Terraform module is not in ../shared")


class TerraformError(Exception):
    """OpenTofu failed. The message is its output."""


def _without_time_provider(source: str, sleep: float) -> str:
    """The `time` provider is not packaged, so a built-in resource does the module's one sleep."""
    source = re.sub(r"\n +time = \{.*?\}", "", source, count=1, flags=re.DOTALL)
    source = source.replace("time_sleep", "terraform_data")
    return re.sub(r'create_duration = "\w+"', f'provisioner "local-exec" {{ command = "sleep {sleep}" }}', source)


class Terraform:
    """A working copy of the module in `directory`.

    The module uses defined tags before it creates them, so it only applies after `lab.configure(strict_tags=False)`.
    `sleep` replaces its 180 seconds of waiting, and must be longer than the lab's `resolver` time.
    """

    def __init__(self, lab: OciLab, directory: Path, tfvars_path: Path, sleep: float = 0) -> None:
        self.lab = lab
        self.directory = Path(directory).resolve()
        self.directory.mkdir(parents=True, exist_ok=True)
        (self.directory / "main.tf").write_text(_without_time_provider(MODULE.read_text(), sleep))
        (self.directory / "terraform.tfvars").write_text(Path(tfvars_path).read_text())
        provider = next((TOOLS / "plugins").rglob("terraform-provider-oci*")).parent
        overrides = f'provider_installation {{\n  dev_overrides {{\n    "oracle/oci" = "{provider}"\n  }}\n}}\n'
        (self.directory / "tofurc").write_text(overrides)

    def command(self, *args: str) -> tuple[list[str], dict[str, str], Path]:
        """The argv, environment and directory of `tofu ARGS`. The variables are loaded without an option."""
        # Built from nothing, so that no real credential, profile or proxy exception gets in.
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.directory),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "TF_CLI_CONFIG_FILE": str(self.directory / "tofurc"),
            "TF_CLI_ARGS": "-no-color",
            "TF_INPUT": "0",
            "HTTPS_PROXY": self.lab.url,
            "HTTP_PROXY": self.lab.url,
            "domain_name_override": "oci.test",
            "custom_cert_location": str(self.lab.ca_file),
            "TF_VAR_tenancy_ocid": TENANCY,
            "TF_VAR_user_ocid": USER,
            "TF_VAR_fingerprint": FINGERPRINT,
            "TF_VAR_private_key_path": str(self.lab.key_file),
        }
        return [str(TOOLS / "bin" / "tofu"), *args], env, self.directory

    def _run(self, *args: str, accept: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess[str]:
        argv, env, cwd = self.command(*args)
        result = subprocess.run(argv, env=THRIFTY_GO | env, cwd=cwd, capture_output=True, text=True, timeout=1800)
        if result.returncode not in accept:
            raise TerraformError(result.stdout[-2000:] + result.stderr)
        return result

    def apply(self) -> None:
        self._run("apply", "-auto-approve")

    def plan(self) -> bool:
        """Whether an apply would change anything."""
        return self._run("plan", "-detailed-exitcode", accept=(0, 2)).returncode == 2

    def destroy(self) -> None:
        self._run("destroy", "-auto-approve")

    def outputs(self) -> dict[str, Any]:
        return {name: output["value"] for name, output in json.loads(self._run("output", "-json").stdout).items()}
