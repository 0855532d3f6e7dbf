"""Inputs that may use the outputs of earlier stacks, and so are read again in each pass.

A template can do anything to a value, so a placeholder can't be looked for in its result. Instead it is evaluated
with two different stand-ins: whatever comes out differently depends on them.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import Secret

from ...module_utils.errors import GroundworkError, bulleted
from ...module_utils.handover import taken
from ...module_utils.operation import Runtime
from ...module_utils.reconcile.values import UNKNOWN
from ...module_utils.redaction import MASK
from ..actions import native
from ..stacks import STACKS
from .gather import Gatherer, is_secret

Json = dict[str, Any]

# Each can be taken apart like a URL, an ARN or a host name.
STAND_INS = ("https://a1.a2.a3.a4:1/a5/a6/a7:a8:a9:a10:a11", "http://b1.b2.b3.b4.b5:2/b6/b7/b8/b9:b10:b11:b12:b13:b14")
# A secret output that is made only when the run ends.
AT_THE_END = ("kube_config",)


class Outputs:
    def __init__(self, variables: Mapping[str, Any], so_far: Json, runtime: Runtime, *, planning: bool) -> None:
        # A stack whose role ran on its own has left only the fact, with its secrets masked.
        self._masked = {name: native(variables[f"{name}_outputs"]) for name in STACKS if f"{name}_outputs" in variables}
        self._masked |= {name: one["outputs"] for name, one in so_far.items()}
        self._secrets = {name: _secrets_of(one, runtime) for name, one in so_far.items()}
        self._planning = planning
        # What these have yet to make will not come in this run.
        self.looked_up = [name for name, one in so_far.items() if one.get("is_looked_up")]

    def view(self, *, unknown: int = 0, unmade: int = 0, withheld: int = 0, secret: int | None = None) -> Json:
        """As variables. Each argument chooses the stand-in for one sort of value."""

        def filled(value: Any, real: Any, may_come: bool, to_come: str) -> Any:
            if isinstance(value, dict):
                inner = real if isinstance(real, dict) else {}
                return {
                    key: filled(item, inner.get(key), may_come and key not in AT_THE_END, to_come)
                    for key, item in value.items()
                }
            if isinstance(value, list):
                return [filled(item, None, may_come, to_come) for item in value]
            if value != MASK:
                return to_come if UNKNOWN in str(value) else value
            if secret is not None:
                return STAND_INS[secret]
            return (to_come if may_come else STAND_INS[withheld]) if real in (None, MASK, UNKNOWN) else real

        return {
            f"{name}_outputs": filled(
                outputs,
                self._secrets.get(name),
                self._planning and name in self._secrets,
                STAND_INS[unmade if name in self.looked_up else unknown],
            )
            for name, outputs in self._masked.items()
        }


def late_inputs(stack: str, outputs: Outputs, gatherer_with: Callable[[Json], Gatherer]) -> dict[str, Json]:
    declared, known = STACKS[stack].settings, {}
    assert declared.late
    model = declared.late

    def read(**stand_ins: int) -> dict[str, Json]:
        view = outputs.view(**stand_ins)
        if (name := repr(view)) not in known:
            gatherer = gatherer_with(view)
            if not (settings := gatherer.settings(stack, declared, model)):
                raise GroundworkError(bulleted(f"The inputs of {stack} are not valid:", gatherer.problems))
            known[name] = {key: one.get_secret_value() if isinstance(one, Secret) else one for key, one in settings}
        return known[name]

    def swayed(name: str, **stand_ins: int) -> list[str]:
        return [key for key, value in read()[name].items() if read(**stand_ins)[name].get(key) != value]

    problems = []
    for name, field in model.model_fields.items():
        if is_secret(field):
            keys, why = swayed(name, withheld=1), f"which is only in the file STACK.outputs.json while {stack} runs"
        else:
            keys, why = swayed(name, secret=1), "and this input is not kept secret"
        problems += [f"{stack}_{name}[{key}] uses a secret output, {why}" for key in keys]
        undone = f"uses what {' or '.join(outputs.looked_up)} has yet to make. Run that stack too"
        problems += [f"{stack}_{name}[{key}] {undone}" for key in swayed(name, unmade=1)]
    if problems:
        raise GroundworkError(bulleted(f"The inputs of {stack} are not valid:", problems))
    return {name: values | dict.fromkeys(swayed(name, unknown=1), UNKNOWN) for name, values in read().items()}


def _secrets_of(handed: Json, runtime: Runtime) -> Json:
    references = {name: taken(runtime, one) for name, one in (handed["handed_over"] or {}).items()}
    return references | (json.loads(Path(handed["secrets"]).read_text()) if handed["secrets"] else {})
