"""Running helm. What differs between its versions is decided here."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from .. import programs
from ..errors import GroundworkError
from ..kube.cluster import Cluster
from ..kube.go_yaml import dump
from ..kube.quotes import without_objects
from ..once import Once
from ..prerequisites import PROGRAMS, program
from ..versions import numbers
from ..waiting import TimedOut
from .records import history

# The first with --labels and --take-ownership.
OLDEST = (3, 17)
MAJORS = (3, 4)
# Each of these would send Helm to another cluster or store, or have it print values.
_OVERRIDES = ("HELM_KUBE", "HELM_NAMESPACE", "HELM_DRIVER", "HELM_DEBUG", "KUBECONFIG", "KUBERNETES_")
# Helm asks again only where a reply has Retry-After, and never repeats a write. These pass with time.
_PASSING = re.compile(
    r"\bEOF$|connection reset|broken pipe|http2: |TLS handshake timeout|etcdserver: |rpc error: code = Unavailable"
    r"|an error on the server|the server (is currently unable|was unable to return|has received too many)"
    r"|: (429|50[0234]) [A-Z]",
    re.MULTILINE,
)
ATTEMPTS = 4
# A short timeout is meant for what Helm waits for, not for starting it on a busy machine.
SHORTEST_DEADLINE = 10

T = TypeVar("T")


class HelmFailed(GroundworkError):
    pass


class HelmInterrupted(HelmFailed):
    """By a server that was away for a moment."""


class Helm:
    def __init__(self, cluster: Cluster) -> None:
        if (driver := os.environ.get("HELM_DRIVER", "")) not in ("", "secret", "secrets"):
            raise GroundworkError(
                f"HELM_DRIVER is {driver}, but releases are kept only in Secrets here. One in another store would not"
                " be seen, and would be installed over. Move your releases to Secrets, and unset HELM_DRIVER"
            )
        self._cluster = cluster
        self._once = Once()
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_OVERRIDES)}
        # Helm lives for a moment, and with Go's default spends a fifth of that collecting garbage.
        self._environment = (
            {"GOGC": "300"}
            | kept
            | {
                "KUBECONFIG": str(cluster.kubeconfig),
                "HELM_CACHE_HOME": str(cluster.folder / "cache"),
                "HELM_REPOSITORY_CACHE": str(cluster.folder / "cache" / "repository"),
                "HELM_REPOSITORY_CONFIG": str(cluster.folder / "repositories.yaml"),
            }
        )

    @property
    def major(self) -> int:
        return self._once("version", self._read_version)

    @property
    def apply_flags(self) -> list[str]:
        # Helm 3's way of patching under both, so that either can take over from the other with no field conflicts.
        return ["--server-side=false"] if self.major == 4 else []

    @property
    def wait_flag(self) -> str:
        # Helm 3's idea of ready under both. Helm 4's own does not wait for a load balancer's address.
        return "--wait=legacy" if self.major == 4 else "--wait"

    @property
    def update_flags(self) -> list[str]:
        return ["--fail-on-repo-update-fail"] if self.major == 3 else []

    def run(self, *arguments: str, doing: str, timeout: int | None = None) -> str:
        """For what only reads, and so is safe to stop and to repeat."""
        assert self.major
        return self.persisting(partial(self._run, arguments, doing, self._deadline(timeout)))

    def run_diverted(self, *arguments: str, doing: str) -> tuple[str, str]:
        """A dry run whose manifest is captured before Helm finds a kind in it that is not served. Returns both."""
        folder = Path(tempfile.mkdtemp(dir=self._cluster.folder))
        script = "-c", f"cat > {folder.name}/manifest && echo '{{apiVersion: v1, kind: List, items: []}}'"
        flags = ["--post-renderer=sh", *(f"--post-renderer-args={part}" for part in script)]
        if self.major == 4:
            plugin = {"apiVersion": "v1", "name": "divert", "version": "1.0.0", "type": "postrenderer/v1"}
            runtime = {"runtime": "subprocess", "runtimeConfig": {"platformCommand": [{"command": "sh"}]}}
            (folder / "divert").mkdir()
            (folder / "divert/plugin.yaml").write_text(dump(plugin | runtime))
            flags[0] = "--post-renderer=divert"
        run = partial(self._run, (*arguments, *flags), doing, self._deadline(None), HELM_PLUGINS=str(folder))
        return self.persisting(run), (folder / "manifest").read_text(encoding="utf-8")

    def write(
        self, verb: str, key: str, timeout: int, *arguments: str, seen: Callable[[], str], meanwhile: Callable[[], None]
    ) -> None:
        """Helm has its own timeout for each wait. It is stopped only once all of those have had their time."""
        assert self.major
        namespace, name = key.split("/")
        besides, hooks = self._cluster.params["wait_timeout"], Once()

        def is_overdue(waited: float) -> bool:
            meanwhile()
            waits = (waited - besides) / timeout
            # One for what it removes, and one for what it writes. A hook is removed, awaited and removed again.
            return waits > 2 and waits > 2 + 3 * hooks(key, partial(self._count_hooks, key))

        flags = f"--namespace={namespace}", f"--timeout={timeout}s"
        try:
            kubeconfig = str(self._cluster.kubeconfig_for_writes)
            self._run((verb, name, *arguments, *flags), f"{verb} {key}", is_overdue, seen, KUBECONFIG=kubeconfig)
        except TimedOut as error:
            # It may have written, so what follows any failure must follow this one.
            raise HelmFailed(str(error)) from None

    def persisting(self, attempt: Callable[[], T]) -> T:
        for number in range(1, ATTEMPTS):
            try:
                return attempt()
            except HelmInterrupted:
                # Without its words, which may quote values.
                self._cluster.runtime.progress("a server failed Helm for a moment, so it is run again")
                time.sleep(4**number / 8)
        return attempt()

    def values_file(self, values: dict[str, Any]) -> str:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=self._cluster.folder, delete=False) as file:
            file.write(dump(values))
        # Helm splits this option at commas, so it gets a name relative to the folder that it runs in.
        return f"--values={Path(file.name).name}"

    def _read_version(self) -> int:
        name = f"helm {self._cluster.params['binary_path']} {os.environ.get('PATH')}"
        ask = partial(self._run, ("version", "--template={{.Version}}"), "tell its version", self._deadline(None))
        text = self._cluster.runtime.remembered(name, ask).strip()
        version = numbers(text, 2)
        if version < OLDEST or version[0] not in MAJORS:
            use = f"Use Helm {OLDEST[0]}.{OLDEST[1]} or later, or Helm 4"
            raise GroundworkError(f"Helm {text} is not supported. {use}. {PROGRAMS['helm']}")
        return version[0]

    def _deadline(self, timeout: int | None) -> Callable[[float], bool]:
        longest = self._cluster.params["wait_timeout"]
        return programs.after(max(min(timeout or longest, longest), SHORTEST_DEADLINE))

    def _count_hooks(self, key: str) -> int:
        # The cluster may be what hangs.
        with suppress(GroundworkError):
            for record in history(self._cluster, key)[-1:]:
                return sum(len(hook.get("events") or ()) for hook in record.content.get("hooks") or ())
        return 0

    def _run(
        self,
        arguments: tuple[str, ...],
        doing: str,
        is_overdue: Callable[[float], bool],
        seen: Callable[[], str] = str,
        **environment: str,
    ) -> str:
        command = [program("helm", self._cluster.params["binary_path"]), *arguments]
        done = programs.run(
            command,
            self._cluster.runtime,
            what=f"Helm to {doing}",
            is_overdue=is_overdue,
            environment=self._environment | environment,
            folder=self._cluster.folder,
            seen=seen,
        )
        output = done.stdout.decode(errors="replace")
        if done.returncode:
            text = done.stderr.decode(errors="replace")
            # Log lines come first, and may quote whole objects.
            error = text[max(text.rfind("\nError: "), 0) :].strip().removeprefix("Error: ")
            error = error.removeprefix("INSTALLATION FAILED: ")
            if arguments[0] == "repo":
                # Why an index could not be read is on the standard output.
                error = " ".join(re.findall(r"^\t(.+)", output, re.MULTILINE)) or error
            # The objects go first, or a large one would push the reason out.
            error = without_objects(error.partition("\n\nUse --debug")[0])[:3000]
            error = error or f"helm ended with {done.returncode}"
            raise (HelmInterrupted if _PASSING.search(error) else HelmFailed)(error)
        return output
