"""A host's run: plan, lock, vet, write, delete, and hand over the outputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ...module_utils.errors import GroundworkError, bulleted
from ...module_utils.once import Once
from ...module_utils.operation import Params, Result, Runtime
from ...module_utils.reconcile.parallel import meanwhile
from ...module_utils.reconcile.values import has_unknown
from ...module_utils.redaction import Redactor
from ..inputs.gather import Gatherer
from ..inputs.host_inputs import HostInputs
from ..inputs.late import Earlier, Source, left_by_earlier_roles
from ..plans.record import Journal
from ..plans.review import Review
from ..saved_plans.plan import HostPlan
from ..stacks import EXTRA_TASKS, GIVES_THE_CLUSTER, HANDED_ON, STACKS, builds_a_cluster
from .calls import Calls
from .extra_run import ExtraRun
from .locks import Locks
from .outputs import save_outputs
from .passes import Passes
from .stack_run import OWN_CLUSTER, UPGRADE, StackRun

# The facts of aws_eks that later stacks refer to.
_FOR_LATER_STACKS = (OWN_CLUSTER, UPGRADE, f"{GIVES_THE_CLUSTER}_platform")


class Run:
    def __init__(self, inputs: HostInputs, runtime: Runtime, journal: Journal, say: Callable[[str], None]) -> None:
        self._inputs, self._runtime, self._journal, self._say = inputs, runtime, journal, say
        self._reading, self._is_planning = runtime, True
        self._secrets: set[str] = set()
        self._passes: list[Passes] = []
        self._facts: dict[str, Callable[[], Any]] = {
            name: partial(dict, value) for name, value in inputs.variables.get(HANDED_ON, {}).items()
        }
        for name in inputs.settings:
            self._add(name)
        self.stacks = [one.stack for one in self._passes]
        self._running = [one for one in self._passes if not one.stack.is_looked_up]
        self._locks = Locks(self.stacks, journal.by, runtime)

    def converge(self, show: Callable[[HostPlan], None]) -> None:
        try:
            review = self._plan()
            if not self._inputs.check_mode:
                review = self._under_the_lock(review)
            self._journal.plan = review.plan
            show(review.plan)
            review.judge()
            if not self._inputs.check_mode:
                self._require_all()
                review.begin()
                self._apply()
                self._prune()
                self._save()
        finally:
            self._locks.release_all()

    def facts(self) -> Params:
        """What later tasks of a playbook get."""
        facts = {f"{one.stack.name}_outputs": one.stack.outputs() for one in self._running}
        for stack in self.stacks:
            in_roles = {name: one for name, one in stack.parts.items() if one.role != stack.name}
            facts |= {one.variable: stack.results[name] for name, one in in_roles.items()}
        return facts | {HANDED_ON: {name: value() for name, value in self._facts.items()}}

    def _add(self, name: str) -> None:
        before = [one.stack for one in self._passes]
        late = partial(self._earlier, before)
        if name == EXTRA_TASKS:
            cloud = next((one for one in reversed(before) if builds_a_cluster(one.name)), None)
            stack: StackRun = ExtraRun(self._inputs, dict(self._facts), cloud, partial(late, with_results=True))
        else:
            stack = StackRun(name, self._inputs, dict(self._facts))
        self._facts |= {fact: partial(stack.value, fact) for fact in _FOR_LATER_STACKS if fact in stack.declared}
        self._passes.append(Passes(stack, Calls(stack, self._journal, partial(late, {}), self._secrets)))

    def _earlier(self, stacks: list[StackRun], more: Mapping[str, Source], *, with_results: bool = False) -> Earlier:
        """What a user's templates may use of these stacks, as it stands."""
        sources = left_by_earlier_roles(self._inputs.variables)
        for stack in stacks:
            is_planned = stack.phase == "plan" and (self._is_planning or stack.is_looked_up)
            will_come = is_planned and not stack.is_looked_up
            runtime = self._reading if stack.phase == "plan" else self._runtime
            read = partial(stack.hooks.secret_outputs, runtime, is_planned=is_planned)
            secrets = partial(runtime.replies or runtime.shared, (stack.name, "secret outputs", is_planned), read)
            sources[f"{stack.name}_outputs"] = Source(stack.name, stack.outputs, secrets, will_come)
            for name, one in stack.parts.items() if with_results else ():
                sources[one.variable] = Source(stack.name, partial(stack.value, name), will_come=will_come)
        return Earlier(self._inputs.variables, self._inputs.templar, {**sources, **more}, self._secrets)

    def _read_again(self, stack: StackRun) -> list[str]:
        """The inputs that use earlier stacks' outputs. Returns their warnings."""
        inputs = self._inputs
        if stack.name not in inputs.late or stack.name not in STACKS:
            return []
        earlier = self._earlier(self.stacks[: self.stacks.index(stack)], {})
        gatherer, model = Gatherer(inputs.variables, inputs.templar, earlier), STACKS[stack.name].settings
        if settings := gatherer.settings(stack.name, model, model):
            settings = settings.beside(inputs.built) if inputs.built else settings
            gatherer.problems += [f"{stack.name}: {problem}" for problem in STACKS[stack.name].problems(settings)]
        if gatherer.problems or not settings:
            outcome = ", and nothing was changed" if stack.phase == "plan" and not stack.plans else ""
            text = bulleted(f"The inputs of {inputs.host} are not valid{outcome}:", gatherer.problems)
            raise GroundworkError(Redactor(self._secrets)(text))
        stack.use(settings)
        return [f"{stack.name}: {warning}" for warning in STACKS[stack.name].warnings(settings)]

    def _plan(self) -> Review:
        self._reading = runtime = replace(self._runtime, replies=Once())
        results: dict[str, list[Result]] = {}
        later = [] if self._inputs.destroy else self._passes[1:]
        with meanwhile([read for one in later for read in one.calls.early_reads(runtime)]):
            for one in self._passes:
                warnings = self._read_again(one.stack)
                results[one.stack.name] = [*one.plan(runtime), {"warnings": warnings}]
                runtime = replace(runtime, follows_changes=runtime.follows_changes or one.is_due("apply"))
        foundations = {place: needed for one in self._running for place, needed in one.foundations().items()}
        return Review(self._inputs, results, foundations, self._waiting())

    def _waiting(self) -> list[str]:
        """The stacks that need what aws_eks has yet to make, though it is only looked up."""
        if GIVES_THE_CLUSTER not in self._inputs.looked_up:
            return []

        def needs(stack: StackRun) -> set[str]:
            return {OWN_CLUSTER, *(name for one in stack.declared.values() for name in one.names & self._facts.keys())}

        later = [one.stack for one in self._running if not builds_a_cluster(one.stack.name)]
        return [one.name for one in later if any(has_unknown(self._facts[name]()) for name in needs(one))]

    def _under_the_lock(self, review: Review) -> Review:
        """Another run may have written between this one's first read and its lease."""
        stacks = [one.stack for one in self._running]
        while not review.will_write:
            # It may be refused only for what another run has half made. A destroy leaves no dead run's lease.
            if not (review.refusals or self._inputs.destroy) or not sum(map(self._locks.await_free, stacks)):
                return review
            review = self._plan()
        if sum(map(self._locks.take, stacks)):
            return self._plan()
        runtime = replace(self._runtime, replies=Once(), follows_changes=True)
        if changed := [refusal for one in self._running for refusal in one.recheck(runtime)]:
            heading = f"{self._inputs.host} changed while this run planned, and this run changed nothing:"
            raise GroundworkError(bulleted(heading, changed))
        return review

    def _apply(self) -> None:
        has_written = self._is_planning = False
        for one in self._running:
            if has_written:
                self._read_again(one.stack)
            if one.is_due("apply"):
                one.apply(self._writing(one.stack))
                has_written = True

    def _prune(self) -> None:
        for number, one in reversed(list(enumerate(self._running))):
            if one.is_due("prune"):
                one.prune(self._writing(one.stack))
            # The next may delete the cluster that the lease is in, or the way there.
            if any(builds_a_cluster(it.stack.name) and it.is_due("prune") for it in self._running[:number]):
                self._locks.require(one.stack)
                self._locks.release(one.stack.name)

    def _save(self) -> None:
        """Still under the lock, or these could replace the files of a later run."""
        for one in self._running:
            self._require_all()
            save_outputs(one.stack, self._reading if not one.stack.changes else self._runtime, self._say)

    def _require_all(self) -> None:
        for one in self._running:
            self._locks.require(one.stack)

    def _writing(self, stack: StackRun) -> Runtime:
        self._locks.take(stack)

        def before_each_request() -> None:
            self._runtime.exit_if_abandoned()
            self._locks.require(stack)

        return replace(self._runtime, exit_if_abandoned=before_each_request, is_leased=self._locks.is_held(stack))
