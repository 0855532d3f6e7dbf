"""Building the folder as it will be once our files are in it."""

from __future__ import annotations

import hashlib
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import GroundworkError
from ..git.branch import Branch
from ..git.paths import fault_in
from ..kube.cluster import Object
from ..kube.go_yaml import documents, dump, mappings_in
from ..operation import Runtime
from ..reconcile.values import leaves
from .cli import Cli
from .sync_file import sync_object
from .terms import ROOT

_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_ADDED_BY_THE_CLI = ("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace")


def built(branch: Branch, folder: str, texts: dict[str, str], cli: Cli, runtime: Runtime) -> list[Object]:
    with TemporaryDirectory(dir=runtime.scratch) as private:
        root = Path(private).resolve() / "repository"
        files = _needed(branch, folder, {f"{folder}/{name}": text.encode() for name, text in texts.items()}, root)
        digest = hashlib.sha256(repr((folder, sorted(files.items()))).encode()).hexdigest()
        return runtime.remembered(f"flux build {digest}", lambda: _build(root, folder, files, cli))


def _build(root: Path, folder: str, files: dict[str, bytes], cli: Cli) -> list[Object]:
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    (stub := root.with_name("stub.yaml")).write_text(dump(sync_object(ROOT, "stub")))
    place = ("stub", "--namespace=stub", f"--kustomization-file={stub}", f"--path={root / folder}")
    objects = documents(cli.run("build", "kustomization", *place, "--dry-run", folder=root))
    for one in objects:
        for label in _ADDED_BY_THE_CLI:
            one["metadata"].get("labels", {}).pop(label, None)
    return objects


def _needed(branch: Branch, folder: str, ours: dict[str, bytes], root: Path) -> dict[str, bytes]:
    """Ours, and what they lead to. No links: flux would read any file of this machine that a repository names."""
    plain = {path for path, entry in branch.entries.items() if entry.what == "file" and not fault_in(path)}
    files = dict(ours)
    due = [(path, folder) for path in ours]
    seen = set(due)
    while due:
        path, base = due.pop()
        for name in _names_in(files[path], is_kustomization=posixpath.basename(path) in _KUSTOMIZATIONS):
            target = os.path.normpath(root / base / name)
            choices = [(target, str(root / base)), *((f"{target}/{one}", target) for one in _KUSTOMIZATIONS)]
            for file, its_base in choices:
                step = (os.path.relpath(file, root), os.path.relpath(its_base, root))
                if step[0].startswith("../") and os.path.isfile(file):  # noqa: PTH113
                    raise GroundworkError(f"{path} in Git names {name}, which is outside the repository")
                if step[0] in plain and step not in seen:
                    files |= {} if step[0] in files else branch.read([step[0]])
                    seen.add(step)
                    due.append(step)
    return files


def _names_in(content: bytes, *, is_kustomization: bool) -> Iterator[str]:
    """Whatever could be a file's name, in a kustomization or in the settings of one of kustomize's plugins."""
    if not is_kustomization and b"builtin" not in content:
        return
    with suppress(GroundworkError):
        found = mappings_in("", content.decode(errors="replace"))
        found += [item for one in found if isinstance(one.get("items"), list) for item in one["items"]]
        settings = [one for one in found if is_kustomization or "builtin" in map(str, leaves(one))]
        for text in (leaf for leaf in leaves(settings) if isinstance(leaf, str)):
            yield from _names_in(text.encode(), is_kustomization=False) if text != "builtin" else ()
            yield from {text, text.partition("=")[2]} - {""}
