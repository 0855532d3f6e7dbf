"""How a host's tasks are to reach a private API. A proxy's URL may hold a password, so no result holds it."""

from __future__ import annotations

import json
from typing import Any

from ansible import constants

from ...module_utils.errors import GroundworkError
from ...module_utils.handover import hand_over, private_file
from ...module_utils.kube import target
from ...module_utils.operation import Runtime
from ...module_utils.reconcile.values import UNKNOWN
from ..stacks import GIVES_THE_CLUSTER, STACKS
from .gather import Gatherer
from .run_settings import JUMP, RunSettings


def route(run: RunSettings, kubeconfig: str | None, gatherer: Gatherer, *, has_own_cluster: bool) -> dict[str, Any]:
    """What tasks see of the run's settings in place of the proxy. Problems go to the gatherer."""
    direct = {"kubeconfig": kubeconfig, "kube_proxy": None, "jump_host": None}
    proxy = run.kube_proxy.get_secret_value() if run.kube_proxy else None
    runtime = Runtime(scratch=constants.DEFAULT_LOCAL_TMP)
    if not proxy:
        return direct
    if proxy == JUMP:
        return direct | {"jump_host": _jump_host(gatherer, has_own_cluster=has_own_cluster)}
    if has_own_cluster:
        return direct | {"kube_proxy": hand_over(runtime, proxy)}
    if kubeconfig == UNKNOWN or not (kubeconfig or target.is_named_by_the_environment()):
        return direct
    try:
        config = target.kubeconfig_for(
            {"kubeconfig": kubeconfig, "context": run.kube_context, "host": None, "proxy": proxy}
        )
    except GroundworkError as error:
        gatherer.problems.append(str(error))
        return direct
    return direct | {"kubeconfig": str(private_file(runtime, json.dumps(config))), "kube_context": None}


def _jump_host(gatherer: Gatherer, *, has_own_cluster: bool) -> dict[str, str] | None:
    wrong = f"groundwork_kube_proxy = {JUMP}"
    if not has_own_cluster:
        gatherer.problems.append(f"{wrong}: only {GIVES_THE_CLUSTER} builds a jump host. Name yours: ssh://HOST")
        return None
    giver = STACKS[GIVES_THE_CLUSTER]
    jump = gatherer.settings(giver.name, giver.settings, giver.module("jump").Jump)
    gatherer.problems += [f"{wrong}: {problem}" for problem in jump.problems()] if jump else []
    return jump.options if jump else None
