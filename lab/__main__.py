"""Start or stop a lab that outlives the command: `python -m lab up` and `python -m lab down`."""

import argparse
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

from .argocd import ArgoCd
from .aws import AwsLab, Record
from .git import GitLab
from .kube import ChartServer, KubeLab
from .oci import TENANCY, OciLab
from .oci.control import log_entry
from .oci.keys import write_private
from .vault import VaultLab

ROOT = Path(__file__).resolve().parents[1]


def _arguments(directory: Path) -> list[str]:
    return ["-m", "lab", "serve", "--dir", str(directory)]


def _start_oci(directory: Path, stack: contextlib.ExitStack) -> OciLab:
    lab = stack.enter_context(OciLab(directory))
    log = stack.enter_context((lab.directory / "requests.jsonl").open("a", buffering=1))
    lab.cloud.on_request = lambda record: log.write(json.dumps(log_entry(record)) + "\n")
    return lab


def _start_aws(directory: Path, stack: contextlib.ExitStack) -> AwsLab:
    lab = stack.enter_context(AwsLab(directory))
    log = stack.enter_context((lab.directory / "requests.jsonl").open("a", buffering=1))

    def write(record: Record) -> None:  # Without the parameters, which hold passwords.
        log.write(json.dumps({name: value for name, value in vars(record).items() if name != "params"}) + "\n")

    lab.on_request(write)
    return lab


class _Kube:
    def __init__(self, directory: Path, stack: contextlib.ExitStack) -> None:
        self.cluster = stack.enter_context(KubeLab(directory))
        self.charts = stack.enter_context(ChartServer(directory))
        # Not KUBECONFIG: sourcing the file must not redirect somebody's kubectl.
        self.env = {
            "LAB_KUBECONFIG": str(self.cluster.kubeconfig),
            "LAB_CHARTS_URL": self.charts.url,
            "LAB_CHARTS_USERNAME": self.charts.username,
            "LAB_CHARTS_PASSWORD": self.charts.password,
        }


class _Ipa:
    def __init__(self, directory: Path, stack: contextlib.ExitStack) -> None:
        self.vault = stack.enter_context(VaultLab(directory / "vault"))
        self.git = stack.enter_context(GitLab(directory / "git"))
        self.env = self.vault.env | self.git.env

    def join(self, kube: _Kube, stack: contextlib.ExitStack) -> None:
        self.vault.seed("tour", kube.charts.username, kube.charts.password)
        repositories = dict.fromkeys((self.git.ssh_url, self.git.https_url), self.git.path)
        stack.enter_context(ArgoCd(kube.cluster, repositories))


def _start_flux(directory: Path, stack: contextlib.ExitStack) -> GitLab:
    """Every cluster has the controllers."""
    return stack.enter_context(GitLab(directory / "git"))


PARTS = {"oci": _start_oci, "aws": _start_aws, "kube": _Kube, "ipa": _Ipa, "flux": _start_flux}


def _parts(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in PARTS]:
        raise argparse.ArgumentTypeError(f"no part is called {unknown[0]!r}; choose from {', '.join(PARTS)}")
    return [*names, "kube"] if {"ipa", "flux"} & set(names) else names


def _targets(labs: dict[str, Any]) -> Iterator[str]:
    """The ids by which a run's artifacts know this lab."""
    if "oci" in labs:
        yield TENANCY
    if "aws" in labs:
        yield labs["aws"].account
    if "kube" in labs:
        yield labs["kube"].cluster.get("/api/v1/namespaces/kube-system")["metadata"]["uid"]


def _forget_builds(targets: list[str]) -> None:
    """Or a run on the next lab would be refused, as one in another account."""
    built_here = [path for path in Path().glob("artifacts/*/*.built.json") if any(map(path.read_text().count, targets))]
    for folder in {path.parent for path in built_here}:
        for path in folder.glob("*.built.json"):
            path.unlink()


def serve(directory: Path, parts: list[str]) -> None:
    """Run in the foreground until SIGTERM. The one line of output tells `up` that the lab is ready."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.ExitStack() as stack:
        with ThreadPoolExecutor() as pool:
            stacks = {part: stack.enter_context(contextlib.ExitStack()) for part in parts}
            labs = dict(
                zip(parts, pool.map(lambda part: PARTS[part](directory / part, stacks[part]), parts), strict=True)
            )
        if "ipa" in labs:
            labs["ipa"].join(labs["kube"], stack)
        env = {name: value for lab in labs.values() for name, value in lab.env.items()}
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        write_private(directory / "env", exports.encode())
        write_private(directory / "env.json", json.dumps(env).encode())
        (directory / "targets").write_text("\n".join(_targets(labs)))
        print("ready", flush=True)
        while True:
            signal.pause()


def up(directory: Path, parts: list[str]) -> None:
    down(directory)
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "lab.log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, *_arguments(directory), "--only", ",".join(parts)],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
    (directory / "pid").write_text(f"{process.pid}\n")
    assert process.stdout
    if not process.stdout.readline():
        sys.exit(f"The lab did not start:\n{(directory / 'lab.log').read_text()}")
    env = json.loads((directory / "env.json").read_text())
    if url := env.get("OCI_ENDPOINT_URL"):
        with contextlib.closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
            connection.request("GET", "/_lab/snapshot")
            connection.getresponse().read()
        print(f"An empty OCI lab is running at {url}; it logs to {os.path.relpath(directory / 'oci/requests.jsonl')}")
    if url := env.get("AWS_ENDPOINT_URL"):
        print(f"An empty AWS lab is running at {url}; it logs to {os.path.relpath(directory / 'aws/requests.jsonl')}")
    if kubeconfig := env.get("LAB_KUBECONFIG"):
        print(f"An empty cluster is running; its kubeconfig is {os.path.relpath(kubeconfig)}")
        print(f"A chart repository is running at {env['LAB_CHARTS_URL']}")
    if url := env.get("VAULT_ADDR"):
        print(f"Vault is running at {url}, with the secrets that the ipa stack reads for the account tour")
    if url := env.get("LAB_GIT_URL"):
        print(f"A Git remote is running at {url}")
    if "ipa" in parts:
        print("A stand-in for Argo CD follows that remote, in the namespace argo of the cluster above")
    print(f"Point this shell at the lab with: . {shlex.quote(os.path.relpath(directory / 'env'))}")


def _stop(process: psutil.Process) -> None:
    process.terminate()
    deadline = time.monotonic() + 5
    # Not `wait`: in a container nobody may reap the orphan.
    while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
        if time.monotonic() > deadline:
            process.kill()
        time.sleep(0.02)


def down(directory: Path) -> None:
    if not (directory / "pid").exists():
        return  # Then nothing here is known to be ours.
    ours = _arguments(directory)
    with contextlib.suppress(ValueError, psutil.NoSuchProcess, psutil.AccessDenied):
        process = psutil.Process(int((directory / "pid").read_text()))
        if process.cmdline()[1 : len(ours) + 1] == ours:  # The number may have been reused.
            _stop(process)  # The control plane ends with it.
    with contextlib.suppress(FileNotFoundError):
        _forget_builds((directory / "targets").read_text().split())
    for part in PARTS:
        shutil.rmtree(directory / part, ignore_errors=True)
    for name in ("env", "env.json", "lab.log", "pid", "targets"):
        (directory / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Other people's files stay.
        directory.rmdir()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab", description=__doc__)
    parser.add_argument("command", choices=("up", "down", "serve"))
    parser.add_argument("--dir", type=Path, default=Path(".lab"), help="where the lab keeps its files (default: .lab)")
    parser.add_argument(
        "--only",
        type=_parts,
        action="extend",
        metavar="PART[,PART]",
        help="start only these of oci, aws, kube, ipa (Vault, Git, Argo CD, kube) and flux (Git, kube); default: all",
    )
    options = parser.parse_args()
    if options.command == "down":
        down(options.dir.resolve())
    else:
        parts = [part for part in PARTS if part in (options.only or PARTS)]
        if "ipa" in parts and "flux" in parts:
            parts.remove("flux")  # They share one Git remote.
        {"up": up, "serve": serve}[options.command](options.dir.resolve(), parts)


if __name__ == "__main__":
    main()
