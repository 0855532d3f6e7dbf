"""Calling a part's module, with the options that follow from the run."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ...module_utils.errors import GroundworkError
from ...module_utils.operation import Params, Result, Runtime
from ...module_utils.reconcile.values import has_unknown
from ..declarations import action_of, group_of
from ..inputs.late import Earlier
from ..plans.record import Journal
from .made_earlier import made_earlier
from .stack_run import NOTHING, TEMPLATING, StackRun

_FROM_THE_RUN = "adopt allow_delete hold forget only additions accept_additions wait_timeout strip_finalizers"


class Calls:
    def __init__(self, stack: StackRun, journal: Journal, late: Callable[[], Earlier], secrets: set[str]) -> None:
        """`secrets` are the earlier stacks' that inputs have used."""
        self._stack, self._inputs, self._journal = stack, stack.inputs, journal
        self._late, self._secrets = late, secrets
        # By part: the options of its plan, and the changes that it has begun.
        self._planned: dict[str, Params] = {}
        self._under_way: dict[str, dict[str, float]] = defaultdict(dict)

    def call(self, part: str, runtime: Runtime, **step: Any) -> None:
        """`step` has the options of this step, such as its phase."""
        stack, began = self._stack, time.time()
        if (options := stack.options(part)) is None:
            stack.note(part, NOTHING)
            return
        options = self._whole(part, options)
        if stack.phase == "plan":
            self._planned[part] = options
        else:
            step["planned"] = stack.changes
        result = self._execute(part, options | step, replace(runtime, under_way=self._under_way[part]))
        self._journal.note_call(stack.name, options.get("part") or "look", step["phase"], began, result)
        if result.get("failed"):
            raise GroundworkError(result["msg"])
        stack.note(part, result | {"part": options.get("part")})

    def recheck(self, part: str, runtime: Runtime) -> list[str]:
        """What has changed since its plan."""
        if part not in self._planned or "changes" not in self._stack.plans[part]:
            return []
        options = self._planned[part] | {"phase": "plan", "planned": self._stack.changes}
        result = self._execute(part, options, replace(runtime, check_mode=True, is_recheck=True))
        if result.get("failed"):
            raise GroundworkError(result["msg"])
        return result["refusals"]

    def read_ahead(self, part: str, runtime: Runtime) -> None:
        module = self._stack.parts[part].module
        operation = action_of(module).operation
        given = self.of_the_run(module) | self._stack.options_ahead(part) | {"state": "absent", "phase": "plan"}
        # These are not checked, since they lack the options that go with them.
        params = operation.checked(given)[0] | self._stack.order.read_ahead[part]
        # The part's own plan meets the same error, if it matters.
        with suppress(GroundworkError):
            operation.read_ahead(params, runtime)

    def early_reads(self, runtime: Runtime) -> Iterator[Callable[[], None]]:
        """What may run while the earlier stacks are planned. The part's own plan meets any error again."""

        def read(module: str, options: Params) -> None:
            operation = action_of(module).operation
            with suppress(GroundworkError):
                operation.read_ahead(operation.checked(self.of_the_run(module) | options)[0], runtime)

        for part, stand_ins in self._stack.order.read_early.items():
            with suppress(GroundworkError):
                if (options := self._stack.options(part, stand_ins)) and not has_unknown(options):
                    yield partial(read, self._stack.parts[part].module, options | {"phase": "plan"})

    def of_the_run(self, module: str) -> Params:
        """What the module is given unless its task says otherwise."""
        inputs, run = self._inputs, self._inputs.run
        given = {name: getattr(run, name) for name in _FROM_THE_RUN.split()}
        given |= {"imports": run.import_, "state": "absent" if inputs.destroy else "present"}
        given["inventory_host"] = inputs.host
        if group_of(module) == "kube":
            given |= self._stack.cluster | {"made_earlier": made_earlier(self._stack.name, inputs)}
        if module == "helm_releases":
            options = [{"name": name, **one.model_dump(exclude_none=True)} for name, one in run.release_options.items()]
            given |= {"binary_path": run.helm_binary, "release_options": options, "upgrade": self._stack.upgrade}
        known = action_of(module).operation.options
        return {name: value for name, value in given.items() if name in known and value is not None}

    def _whole(self, part: str, options: Params) -> Params:
        module = self._stack.parts[part].module
        options = self.of_the_run(module) | options
        prepared = action_of(module).prepared
        with TEMPLATING:
            read = self._late().evaluate(f"{self._stack.name}: {part}", lambda templar: prepared(options, templar, ()))
            # Only now is it known what its templates made of a secret.
            return prepared(read.value, self._inputs.templar, self._secrets) if self._secrets else read.value

    def _execute(self, part: str, options: Params, runtime: Runtime) -> Result:
        operation = action_of(self._stack.parts[part].module).operation
        try:
            checked = operation.checked(options, self._secrets)
        except GroundworkError as error:
            raise GroundworkError(f"{self._stack.name}: {part}: {error}") from None
        return operation.execute(*checked, runtime)
