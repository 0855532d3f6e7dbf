"""The answers to an AWX survey. They are extra variables, so under an input's own name a blank would hide its value."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..actions import native

ANSWER = "survey_"


def answers(variables: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """Those that are not blank, by the input's variable."""
    names = [name for name in variables if name.startswith(f"{ANSWER}{prefix}_")]
    given = {name.removeprefix(ANSWER): _as_typed(native(variables[name])) for name in names}
    return {name: value for name, value in given.items() if value not in (None, "")}


def may_have_lost_a_zero(value: Any) -> bool:
    return isinstance(value, float)


def _as_typed(value: Any) -> Any:
    """AWX marks each answer !unsafe, and Ansible then reads it as if it had no quotes: 1.30 arrives as 1.3."""
    if isinstance(value, float) and re.fullmatch(r"\d+\.\d\d+", str(value)):
        return str(value)
    return value.strip().strip("\"'") if isinstance(value, str) else value
