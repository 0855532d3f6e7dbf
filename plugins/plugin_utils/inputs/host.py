"""Everything that is decided about a host before the first call to a cloud."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any

from ...module_utils.errors import GroundworkError, bulleted
from ..artifacts import Artifacts
from ..stacks import STACKS
from .claims import rival_among, rival_in_this_run
from .declare import StackInputs
from .gather import Gatherer
from .run_settings import RunSettings


def read_host(
    gatherer: Gatherer,
    host: str,
    groups: Collection[str],
    *,
    destroy: bool,
    has_module: Callable[[str], bool],
    members: Callable[[str], Iterable[tuple[str, Gatherer]]],
) -> dict[str, Any]:
    """The run's settings and those of each of the host's stacks, as plain data with secrets masked."""
    run = gatherer.settings("groundwork", RunSettings, RunSettings)
    stacks: dict[str, StackInputs] = {}
    for name, stack in STACKS.items():
        needed = stack.identity if destroy else stack.settings
        if name in groups and (settings := gatherer.settings(name, stack.settings, needed)):
            stacks[name] = settings
            gatherer.problems += _missing_collections(name, settings, has_module)
            spared = (pair for pair in members(name) if run and pair[0] not in (host, *run.confirm_destroy))
            if rival := rival_among(spared, name, settings) if destroy else rival_in_this_run(host, settings):
                gatherer.problems.append(f"{host} and {rival} are both {settings.claim}. Each host needs its own")
            if run:
                _check_artifacts(gatherer, Artifacts(run.artifacts_dir, host, name), host, settings.owner)
    if gatherer.problems or not run:
        raise GroundworkError(
            bulleted(f"The inputs of {host} are not valid, and nothing was changed:", gatherer.problems)
        )
    if not stacks:
        gatherer.warnings.append(f"{host} is in no stack's group ({', '.join(STACKS)}), so there is nothing to do.")
    return {
        "run": run.model_dump(mode="json"),
        "stacks": list(stacks),
        "settings": {name: one.model_dump(mode="json") | {"owner": one.owner} for name, one in stacks.items()},
    }


def is_confirmed(gatherer: Gatherer, host: str, inventory: Collection[str], *, check_mode: bool) -> bool:
    """Whether this host is to be destroyed. A plan needs no confirmation."""
    run = gatherer.settings("groundwork", RunSettings, RunSettings)
    if run is None:
        raise GroundworkError(bulleted("Nothing was destroyed:", gatherer.problems))
    if check_mode and not run.confirm_destroy:
        return True
    if not run.confirm_destroy:
        raise GroundworkError(f"Nothing was destroyed. Name the hosts to remove: -e groundwork_confirm_destroy={host}")
    if strangers := [name for name in run.confirm_destroy if name not in inventory]:
        raise GroundworkError(
            f"Nothing was destroyed. groundwork_confirm_destroy names {', '.join(strangers)}: no such host."
        )
    return host in run.confirm_destroy


def _missing_collections(stack: str, settings: StackInputs, has_module: Callable[[str], bool]) -> list[str]:
    missing = {
        module.rpartition(".")[0]: name
        for module, name in settings.collections_needed().items()
        if not has_module(module)
    }
    return [
        f"{stack}_{name} needs {collection}. Install it with: ansible-galaxy collection install {collection}"
        for collection, name in missing.items()
    ]


def _check_artifacts(gatherer: Gatherer, artifacts: Artifacts, host: str, owner: str) -> None:
    if obstacle := artifacts.obstacle():
        gatherer.problems.append(f"groundwork_artifacts_dir: {obstacle}")
    for earlier in set(artifacts.owners()) - {owner}:
        gatherer.warnings.append(
            f"{host} was built as {earlier}, and is now {owner}. Renaming a stack leaves the old one running:"
            " to remove it, run destroy.yml with the old inputs."
        )
