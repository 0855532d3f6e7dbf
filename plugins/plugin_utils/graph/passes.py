"""One stack's plan, writes and deletions. Steps that don't need each other run side by side."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...module_utils.errors import GroundworkError, bulleted
from ...module_utils.operation import Result, Runtime
from ...module_utils.reconcile.parallel import in_order, side_by_side
from ..plans.foundations import Foundations
from .calls import Calls
from .order import Steps, before, part_of
from .stack_run import StackRun

_AHEAD = "the reads of "
# A fact with this ending has refusals and notes for the plan.
_REMARKS = "_remarks"


class Passes:
    def __init__(self, stack: StackRun, calls: Calls) -> None:
        self.stack, self.calls = stack, calls
        self._finished: set[str] = set()

    def plan(self, runtime: Runtime) -> list[Result]:
        """The parts' plans and the remarks, as the role has them."""
        stack = self.stack
        stack.phase, names = "plan", list(stack.declared)
        steps = stack.needs(in_a_plan=True)
        # A chart may ask the cluster for what is written before it, so its plan must know whether anything is.
        for part, first in stack.order.write_after.items():
            steps[part] |= {one for one in first if names.index(one) < names.index(part)}
        remarks = [name for name in names if name.endswith(_REMARKS)]
        for name in remarks:
            if later := [part for part in stack.parts if names.index(part) > names.index(name)]:
                steps[name] = stack.parts_used_by(name, in_a_plan=True)
                steps |= {part: steps[part] | {name} for part in later}

        def take(step: str) -> None:
            if step.startswith(_AHEAD):
                self.calls.read_ahead(step.removeprefix(_AHEAD), runtime)
            elif step in stack.parts:
                writes = any(stack.has_planned(one, "apply") for one in before(steps, step) & stack.parts.keys())
                self.calls.call(step, replace(runtime, follows_changes=runtime.follows_changes or writes), phase="plan")
            # The later parts could not even be worked out.
            elif refusals := stack.value(step).get("refusals"):
                heading = f"The inputs of {stack.inputs.host} don't fit the account, and nothing was changed:"
                raise GroundworkError(bulleted(heading, [f"{stack.name}: {one}" for one in refusals]))

        _run(steps | {_AHEAD + part: set() for part in stack.order.read_ahead}, take)
        results = [stack.value(name) for name in names if name in stack.parts or name in remarks]
        return [*results, stack.hooks.remarks(results, runtime)]

    def foundations(self) -> Foundations:
        stack = self.stack
        # Only a part with changes can forget or delete. One that only looks may name another's part.
        places = {name: f"{stack.name}/{one['part']}" for name, one in stack.plans.items() if one.get("changes")}
        found: Foundations = {}
        for name, first in stack.order.written_after(stack.needs()).items():
            if place := places.get(name):
                found.setdefault(place, set()).update({places[one] for one in first & places.keys()} - {place})
        return found | {place: set(needed) for place, needed in stack.order.stands_on.items()}

    def recheck(self, runtime: Runtime) -> list[str]:
        found = side_by_side(partial(self.calls.recheck, part, runtime) for part in self.stack.parts)
        return [refusal for refusals in found for refusal in refusals]

    def is_due(self, phase: str) -> bool:
        return any(self._is_due(part, phase) for part in self.stack.parts)

    def apply(self, runtime: Runtime) -> None:
        stack, order = self.stack, self.stack.order
        stack.phase = "apply"

        def take(step: str) -> None:
            part = part_of(step)
            if step != part:
                if stack.has_planned(part, "apply"):
                    self.calls.call(part, runtime, phase="apply", wait=False)
            elif self._is_due(part, "apply") or part in order.always:
                self.calls.call(part, runtime, phase="all" if part in order.in_one_go else "apply")
                self._finished |= {part} & set(order.in_one_go)

        _run(order.of_the_writes(stack.needs(), list(filter(self._is_new, stack.parts))), take)
        for part in order.look_again:
            self.calls.call(part, runtime, phase="apply")

    def prune(self, runtime: Runtime) -> None:
        stack = self.stack
        stack.phase = "prune"

        def take(step: str) -> None:
            if self._is_due(part := part_of(step), "prune"):
                start = {} if step == part else {"wait": False, "wait_for_deletions": False}
                self.calls.call(part, runtime, phase="prune", **start)

        _run(stack.order.of_the_deletions(stack.needs()), take)

    def _is_new(self, part: str) -> bool:
        plan = self.stack.plans[part]
        return [one["action"] for one in plan.get("changes", [])] == ["create"] * len(plan.get("resources", []))

    def _is_due(self, part: str, phase: str) -> bool:
        stack = self.stack
        in_one_go = phase == "apply" and part in stack.order.in_one_go and not stack.inputs.destroy
        return part not in self._finished and (
            stack.has_planned(part, phase) or (in_one_go and stack.has_planned(part, "prune"))
        )


def _run(steps: Steps, take: Callable[[str], None]) -> None:
    """A failure holds back only what needs it. Several parts may fail for one cause, which is told once."""
    failures = in_order(steps, take, len(steps) or 1)
    if failures:
        raise GroundworkError("\n".join(dict.fromkeys(str(failures[step]) for step in steps if step in failures)))
