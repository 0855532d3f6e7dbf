"""Start or stop a lab that outlives the command: `python -m tests.lab up` and `python -m tests.lab down`."""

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
from http.client import HTTPConnection
from pathlib import Path

import psutil

from .oci import OciLab
from .oci.control import log_entry
from .oci.keys import write_private

ROOT = Path(__file__).resolve().parents[2]


def _arguments(directory: Path) -> list[str]:
    return ["-m", "tests.lab", "serve", "--dir", str(directory)]


def serve(directory: Path) -> None:
    """Run in the foreground until SIGTERM. The one line of output tells `up` that the lab is ready."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with OciLab(directory / "oci") as lab, (lab.directory / "requests.jsonl").open("a", buffering=1) as log:
        lab.cloud.on_request = lambda record: log.write(json.dumps(log_entry(record)) + "\n")
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in lab.env.items())
        write_private(directory / "env", exports.encode())
        write_private(directory / "env.json", json.dumps(lab.env).encode())
        print(lab.url, flush=True)
        while True:
            signal.pause()


def up(directory: Path) -> None:
    down(directory)
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / "lab.log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, *_arguments(directory)],
            cwd=ROOT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        )
    (directory / "pid").write_text(f"{process.pid}\n")
    assert process.stdout
    if not (url := process.stdout.readline().strip()):
        sys.exit(f"The lab did not start:\n{(directory / 'lab.log').read_text()}")
    with contextlib.closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("GET", "/_lab/snapshot")
        connection.getresponse().read()
    print(f"An empty OCI lab is running at {url}; it logs to {os.path.relpath(directory / 'oci/requests.jsonl')}")
    print(f"Point this shell at it with: . {shlex.quote(os.path.relpath(directory / 'env'))}")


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
    with contextlib.suppress(ValueError, psutil.NoSuchProcess, psutil.AccessDenied):
        process = psutil.Process(int((directory / "pid").read_text()))
        if process.cmdline()[1:] == _arguments(directory):  # The number may have been reused.
            _stop(process)
    shutil.rmtree(directory / "oci", ignore_errors=True)
    for name in ("env", "env.json", "lab.log", "pid"):
        (directory / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Other people's files stay.
        directory.rmdir()


def main() -> None:
    commands = {"up": up, "down": down, "serve": serve}
    parser = argparse.ArgumentParser(prog="python -m tests.lab", description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("--dir", type=Path, default=Path(".lab"), help="where the lab keeps its files (default: .lab)")
    options = parser.parse_args()
    commands[options.command](options.dir.resolve())


if __name__ == "__main__":
    main()
