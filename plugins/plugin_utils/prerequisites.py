"""What a host's stacks need on the controller. Some of it is first used long after the first write."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import constants
from ansible.utils.display import Display

from ..module_utils import needs
from ..module_utils.errors import GroundworkError, bulleted
from ..module_utils.handover import taken
from ..module_utils.operation import Runtime
from .libraries import BASICS
from .stacks import STACKS

Json = Mapping[str, Any]


def libraries_for(stacks: Json, run: Json) -> list[str]:
    """From the settings as tasks see them. Those of a stack whose inputs are not valid may be empty."""
    names = [name for stack, settings in stacks.items() for name in STACKS[stack].module("needs").libraries(settings)]
    return list(dict.fromkeys(names + (["PySocks"] if _proxy(run).startswith("socks") else [])))


def tunnels(run: Json) -> bool:
    """To a cluster that may be yet to be built. Any other is reached by the plan, which says what that lacks."""
    return bool(run.get("jump_host")) or _proxy(run).startswith("ssh")


def require_prerequisites(host: str, stacks: Json, run: Json) -> None:
    """The plan asks for helm, flux and git itself, and only if it has a use for them."""
    names = libraries_for(stacks, run)
    for doubt in filter(None, map(needs.doubt_about, [*BASICS, *names])):
        Display().warning(doubt)
    lacks = [lack for name in names if (lack := needs.lack_of(name))]
    try:
        if tunnels(run):
            needs.program("ssh")
    except GroundworkError as error:
        lacks.append(str(error))
    if lacks:
        raise GroundworkError(bulleted(f"This machine lacks what {host} needs, and nothing was changed:", lacks))


def _proxy(run: Json) -> str:
    return taken(Runtime(scratch=constants.DEFAULT_LOCAL_TMP), run["kube_proxy"]) if run.get("kube_proxy") else ""
