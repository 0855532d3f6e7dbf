"""A host's folder of outputs. Nothing in it is needed by a later run."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ..module_utils.files import write_private


class HostFolder:
    def __init__(self, directory: str, host: str) -> None:
        self._folder = Path(directory).expanduser().absolute() / host
        self.plan_file, self.plan_page = self._folder / "plan.json", self._folder / "plan.md"
        self.records_file = self._folder / "records.jsonl"

    def obstacle(self) -> str:
        """Why the outputs could not be written, which is better known before the build than after it."""
        nearest = next(path for path in (self._folder, *self._folder.parents) if os.path.lexists(path))
        return (
            "" if nearest.is_dir() and os.access(nearest, os.W_OK) else f"{nearest} is not a folder that can be written"
        )

    def save_plan(self, plan: dict[str, Any], page: str) -> None:
        self._write(self.plan_file, json.dumps(plan, indent=2) + "\n")
        self._write(self.plan_page, page)

    def remove_plan(self) -> None:
        for path in (self.plan_file, self.plan_page):
            path.unlink(missing_ok=True)

    def add_record(self, record: dict[str, Any]) -> None:
        self._make()
        self.records_file.touch(0o600)
        with self.records_file.open("a") as file:
            file.write(json.dumps(record) + "\n")

    def _write(self, path: Path, text: str) -> None:
        self._make()
        write_private(path, text)

    def _make(self) -> None:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)


class Artifacts(HostFolder):
    """The files of one stack."""

    def __init__(self, directory: str, host: str, stack: str) -> None:
        super().__init__(directory, host)
        self.outputs_file = self._folder / f"{stack}.outputs.json"
        self.kubeconfig_file = self._folder / "kubeconfig"
        # Only here can it be seen that a host's stack was renamed, which orphans what it built before.
        self._owners_file = self._folder / f"{stack}.owners"

    def owners(self) -> list[str]:
        # Path.is_file would raise for another user's folder.
        return self._owners_file.read_text(errors="replace").split() if os.access(self._owners_file, os.R_OK) else []

    def save(self, owner: str, outputs: dict[str, Any]) -> None:
        self._write(self.outputs_file, json.dumps(outputs, indent=2) + "\n")
        self._keep_owners({*self.owners(), owner})

    def save_kubeconfig(self, text: str) -> None:
        self._write(self.kubeconfig_file, text)

    def forget(self, owner: str) -> None:
        others = set(self.owners()) - {owner}
        self._keep_owners(others)
        # With another owner left, the outputs may be that one's.
        if not others:
            self.outputs_file.unlink(missing_ok=True)

    def _keep_owners(self, owners: set[str]) -> None:
        if owners:
            self._write(self._owners_file, "".join(f"{owner}\n" for owner in sorted(owners)))
        else:
            self._owners_file.unlink(missing_ok=True)
