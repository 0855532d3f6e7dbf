"""`make demo`: plan, build and run again on the running lab, then say what the lab holds."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from .kube import writes_in

SITE = ["ansible-playbook", "-i", "inventories/demo", "site.yml"]


def ask_lab(what: str) -> Any:
    with urlopen(f"{os.environ['OCI_ENDPOINT_URL']}/_lab/{what}") as reply:
        return json.load(reply)


def writes() -> int:
    in_the_cluster = writes_in(Path(os.environ["LAB_KUBECONFIG"]).with_name("audit.jsonl"))
    return len(in_the_cluster) + sum(request["method"] not in ("GET", "HEAD") for request in ask_lab("requests"))


def step(title: str, *arguments: str) -> int:
    """Run the playbook, and return how many writes the lab got."""
    print(f"\n==== {title}\n$ {' '.join([*SITE, *arguments])}", flush=True)
    before = writes()
    if subprocess.run([*SITE, *arguments], check=False).returncode:
        sys.exit(f"The demo stopped at: {title}")
    return writes() - before


def main() -> None:
    plan = step("1 of 3: plan", "--check", "--diff")
    build = step("2 of 3: build")
    again = step("3 of 3: run again")
    print(f"==== The plan sent {plan} writes, the build {build}, and the second run {again}.")
    if plan or again:
        sys.exit("Only the build should have written.")
    print("\nBuilt for host openshift, on the lab's emulated OCI:")
    for kind, resources in ask_lab("snapshot").items():
        print(f"  {len(resources)} {kind.replace('_', ' ')}")
    print("\nInstalled for host addons, on the lab's Kubernetes:", flush=True)
    subprocess.run(["helm", "list", "--all-namespaces", f"--kubeconfig={os.environ['LAB_KUBECONFIG']}"], check=True)
    print(
        "\nThe outputs are in artifacts/openshift/oci_openshift.outputs.json and artifacts/addons/"
        "\nThe lab is still running. Try a change, and stop it with `make lab-down`:"
        f"\n  . .tools/env && . .lab/env && {' '.join(SITE)} --check -e oci_openshift_compute_count=4"
    )


if __name__ == "__main__":
    main()
