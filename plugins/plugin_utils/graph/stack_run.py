"""One stack in a run: what each of its parts is given, and what it has returned."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils.errors import GroundworkError
from ...module_utils.operation import Params, Result
from ...module_utils.reconcile.entries import Entry
from ...module_utils.reconcile.report import totals
from ..actions import native, spread
from ..declarations import Declaration, of_stack
from ..filters import Checked
from ..inputs.host_inputs import HostInputs
from ..stacks import GIVES_THE_CLUSTER, STACKS, stacks_before
from .hooks import StackHooks
from .order import Order, Steps

# What a part returns that is switched off.
NOTHING: Result = {"changed": False, "skipped": True, "changes": [], "resources": {}, "facts": {}}
# The fact by which aws_eks tells the later stacks where its cluster is.
OWN_CLUSTER = f"{GIVES_THE_CLUSTER}_cluster"
# And the one that tells of an upgrade of its Kubernetes.
UPGRADE = f"{GIVES_THE_CLUSTER}_upgrade"
# Ansible's templates are for one thread.
TEMPLATING = threading.RLock()


class StackRun:
    def __init__(self, name: str, inputs: HostInputs, earlier: Mapping[str, Callable[[], Any]]) -> None:
        """`earlier` has the facts of the stacks before it."""
        self.name, self.inputs, self._earlier = name, inputs, earlier
        self.settings = inputs.settings[name]
        self.is_looked_up = name in inputs.looked_up
        self.phase = "plan"
        # By part: its plan, and its latest result.
        self.plans: dict[str, Result] = {}
        self.results: dict[str, Result] = {}
        self._facts: dict[str, Any] = {}

    @property
    def hooks(self) -> StackHooks:
        return STACKS[self.name].module("stack").Hooks(self.inputs, self.settings, self.value)

    @cached_property
    def declared(self) -> dict[str, Declaration]:
        return {one.name: one for one in of_stack(self.name)}

    @cached_property
    def parts(self) -> dict[str, Declaration]:
        return {name: one for name, one in self.declared.items() if one.module}

    @cached_property
    def order(self) -> Order:
        order = self.hooks.order()
        order.check(self.parts)
        return order

    @cached_property
    def references(self) -> dict[str, dict[str, str]]:
        """By declaration, each variable of this stack that it uses, with the declaration that gives it."""
        givers = {one.variable: name for name, one in self.declared.items()}
        givers |= {f"{name}_plan": name for name, one in self.parts.items() if one.variable != name}
        found: dict[str, dict[str, str]] = {}
        for name, one in self.declared.items():
            used = {variable: givers[variable] for variable in self.names_in(one) & givers.keys()}
            if early := sorted(variable for variable, giver in used.items() if giver not in found):
                raise GroundworkError(f"{self.name}: {name} uses {', '.join(early)}, which must be declared before it")
            found[name] = used
        return found

    def names_in(self, one: Declaration) -> set[str]:
        return one.names

    def needs(self, *, in_a_plan: bool = False) -> Steps:
        """By part, those whose results it uses, also through facts. A reference to a plan orders only the plans."""
        return {name: self.parts_used_by(name, in_a_plan=in_a_plan) for name in self.parts}

    def parts_used_by(self, name: str, *, in_a_plan: bool) -> set[str]:
        used = self.references[name].items()
        givers = [giver for variable, giver in used if in_a_plan or variable == self.declared[giver].variable]
        return {
            part
            for giver in givers
            for part in ([giver] if giver in self.parts else self.parts_used_by(giver, in_a_plan=in_a_plan))
        }

    def contents(self) -> list[str]:
        """A line for each part, with its role, its module and its plan."""
        return [
            f"{self.name} > role {one.role} > module {one.module}: "
            + ("off" if self.plans[name].get("skipped") else totals(self.plans[name].get("changes", [])))
            for name, one in self.parts.items()
        ]

    @property
    def changes(self) -> list[Entry]:
        return [entry for name in self.parts for entry in self.plans.get(name, NOTHING).get("changes", [])]

    def has_planned(self, part: str, phase: str) -> bool:
        return any(entry["phase"] == phase for entry in self.plans[part].get("changes", []))

    @property
    def cluster(self) -> Params:
        """The options by which the Kubernetes modules reach the host's cluster."""
        if self.inputs.has_own_cluster and GIVES_THE_CLUSTER in stacks_before(self.name):
            return {"kubeconfig": self._earlier[OWN_CLUSTER]()["kubeconfig"], "context": None}
        return {"kubeconfig": self.inputs.route.kubeconfig, "context": self.inputs.route.context}

    @property
    def upgrade(self) -> Params | None:
        """The upgrade of Kubernetes that this run makes before it writes any release."""
        running = self.inputs.running
        if self.phase != "plan" or self.inputs.destroy or self.inputs.run.only or GIVES_THE_CLUSTER not in running:
            return None
        if self.name != GIVES_THE_CLUSTER:
            return (UPGRADE in self._earlier and self._earlier[UPGRADE]()) or None
        # It also answers for the releases of stacks that are not in this run.
        owners = [getattr(self.inputs.settings[name], "owner_label", name) for name in running if name != self.name]
        return upgrade | {"checked_elsewhere": owners} if (upgrade := self.value(UPGRADE)) else None

    def note(self, part: str, result: Result) -> None:
        with TEMPLATING:
            self.results[part] = result
            self.plans |= {part: result} if self.phase == "plan" else {}
            self._facts.clear()

    def use(self, settings: Any) -> None:
        self.settings = settings
        self._facts.clear()

    def value(self, name: str) -> Any:
        """Of a part or a fact, by its name."""
        if name in self.parts:
            return self.results[name]
        with TEMPLATING:
            if name not in self._facts:
                one = self.declared[name]
                self._facts[name] = self.evaluate(one, lambda templar: native(templar.template(one.arguments)))
            return self._facts[name]

    def outputs(self) -> Params:
        """With secrets masked."""
        return self.value(f"{self.name}_outputs")

    def options(self, part: str, stand_ins: Params | None = None) -> Params | None:
        """None if it is switched off."""
        one = self.parts[part]

        def evaluated(templar: Any) -> Params | None:
            if not all(map(templar.evaluate_conditional, one.when)):
                return None
            return spread(self.defaults(one, templar) | native(templar.template(one.arguments)))

        return self.evaluate(one, evaluated, stand_ins)

    def options_ahead(self, part: str) -> Params:
        """Those that need no other part."""
        one = self.parts[part]
        # The group's. The module's own may refer to other parts.
        defaults = self.evaluate(one, lambda templar: native(templar.template(one.defaults[0])), {})
        return defaults | {"part": one.arguments["part"]}

    def defaults(self, one: Declaration, templar: Any) -> Params:
        found: Params = {}
        for given in one.defaults:
            found |= native(templar.template(given))
        return found

    def evaluate(self, one: Declaration, work: Callable[[Any], Any], stand_ins: Params | None = None) -> Any:
        """A template sees only what it refers to, so it can't read a result that its step does not wait for.

        Ahead of its step, it sees the `stand_ins` in place of all that, and has no cluster.
        """
        with TEMPLATING:
            if stand_ins is None:
                variables = {name: value() for name, value in self._earlier.items() if name in one.names}
                variables |= self.referred_to(one)
                variables |= {"run": self._run | {"cluster": self.cluster}} if "run" in one.names else {}
            else:
                variables = stand_ins | {"run": self._run}
            variables |= {**one.variables, "settings": Checked(self.settings, destroy=self.inputs.destroy)}
            try:
                return work(self.inputs.templar.copy_with_new_env(available_variables=variables))
            except AnsibleError as error:
                raise failure(f"{self.name}: {one.name}", error) from None

    def referred_to(self, one: Declaration) -> dict[str, Any]:
        return {
            variable: self.value(giver) if variable == self.declared[giver].variable else self.plans[giver]
            for variable, giver in self.references[one.name].items()
        }

    @property
    def _run(self) -> Params:
        """The variable `run` of a stack's role, but for its `cluster`."""
        inputs = self.inputs
        return {
            "phase": self.phase,
            "destroy": inputs.destroy,
            "proxy": inputs.route.proxy,
            "jump_host": inputs.route.jump_host,
            "aws_sign_in": inputs.built and Checked(inputs.built, destroy=inputs.destroy).aws_sign_in,
            "stacks": [*inputs.running, *inputs.variables["group_names"]],
        }


def failure(where: str, error: AnsibleError) -> GroundworkError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, GroundworkError):
        cause = cause.__cause__
    return GroundworkError(f"{where}: {cause or error.message}")
