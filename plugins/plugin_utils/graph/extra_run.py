"""The user's own parts in a run. Unlike a role's, their templates see the host's variables, and may do anything."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from ansible.errors import AnsibleError
from ansible.template import trust_as_template

from ...module_utils.errors import GroundworkError
from ...module_utils.operation import Params, Result
from ...module_utils.reconcile.values import UNKNOWN
from ..actions import native
from ..declarations import Declaration, action_of, followed, group_of
from ..earlier_calls import SCOPE
from ..inputs.extra_tasks import SET_BY_THE_RUN, ExtraTasks
from ..inputs.host_inputs import HostInputs
from ..inputs.late import Earlier, Path, Source, place_of
from ..stacks import EXTRA_TASKS
from .hooks import StackHooks
from .stack_run import TEMPLATING, StackRun

# With the required ones, the options by which a destroy finds what a part has.
_FINDING = (*SCOPE, "config_profile_name", "zone_id", "generated")
# With another of these, or another module, the part no longer sees what it made.
_RECORDED = ("owner", "region", "compartment_id", "branch", "directory", "path", "name")


class ExtraRun(StackRun):
    def __init__(
        self,
        inputs: HostInputs,
        earlier: Mapping[str, Callable[[], Any]],
        cloud: StackRun | None,
        late: Callable[[Mapping[str, Source]], Earlier],
    ) -> None:
        """`cloud` is the stack that builds the host's cluster. `late` adds the earlier stacks' results and outputs."""
        super().__init__(EXTRA_TASKS, inputs, earlier)
        self._cloud, self._late = cloud, late
        self._places: dict[str, str] = {}

    @property
    def hooks(self) -> StackHooks:
        return StackHooks(self.inputs, self.settings, self.value)

    @cached_property
    def declared(self) -> dict[str, Declaration]:
        assert isinstance(self.settings, ExtraTasks)
        return {one.name: one for one in self.settings.declarations}

    def names_in(self, one: Declaration) -> set[str]:
        return followed(one.names, {**self.inputs.variables, **one.variables})

    def outputs(self) -> Params:
        made = {one.arguments.get("part"): self.results[name].get("resources") for name, one in self.parts.items()}
        return {part: resources for part, resources in made.items() if resources and not self.inputs.destroy}

    def options(self, part: str, stand_ins: Params | None = None) -> Params | None:
        one = self.parts[part]
        if self.inputs.destroy:
            # Whatever its `when` says.
            options: Any = self._without_results(one)
        elif (options := super().options(part)) is None:
            return None
        elif not isinstance(options, dict):
            raise GroundworkError(f"{self.name}: the `when` or the options of {part} can't wait for what is {UNKNOWN}")
        else:
            self._require_known_place(one, options)
        if given := [name for name in SET_BY_THE_RUN if name in options]:
            raise GroundworkError(
                f"{self.name}: {part} sets {', '.join(given)}, which the run decides. To remove what a part has, empty"
                " its lists"
            )
        options = self._place(group_of(one.module)) | options
        self._places[part] = ", ".join(
            [one.module, *(f"{name} {options[name]}" for name in _RECORDED if options.get(name))]
        )
        return options

    def note(self, part: str, result: Result) -> None:
        super().note(part, result | {"place": self._places.get(part)})

    def evaluate(self, one: Declaration, work: Callable[[Any], Any], stand_ins: Params | None = None) -> Any:
        sources = {
            variable: Source(self.name, partial(self.value, giver), will_come=True)
            for variable, giver in self.references[one.name].items()
        }
        title = f"{self.name}: {one.name}"
        with TEMPLATING:
            value, secret_paths = self._late(sources).evaluate(title, work, one.variables)
        if shown := [place_of(title, path) for path in secret_paths if not _is_kept_secret(one.module, value, path)]:
            raise GroundworkError(
                f"{', '.join(shown)} uses a secret output, and is not kept secret. A release, a Secret's data and a"
                " module's passwords are, and a task's vars may hold one"
            )
        return value

    def _place(self, group: str) -> Params:
        """Its parts go where the host's cluster is, with the same sign-in and tags."""
        cloud, options = (self._cloud and self._cloud.hooks.cloud()) or ("", {})
        if group and group == cloud:
            return options | {"owner": f"{self.name}/{options['owner'].partition('/')[2]}"}
        return {"owner": self.name} if group == "kube" else {}

    def _require_known_place(self, one: Declaration, options: Params) -> None:
        required = [name for name, spec in action_of(one.module).operation.options.items() if spec.get("required")]
        known = self._without_results(one, names := [name for name in options if name in (*_FINDING, *required)])
        if late := [name for name in names if options[name] != known.get(name)]:
            raise GroundworkError(
                f"{self.name}: {one.name} takes its {', '.join(late)} from an output or a result, which a destroy"
                " does not have"
            )

    def _without_results(self, one: Declaration, only: Collection[str] = ()) -> Params:
        """The options that a destroy has: all but those that are made from outputs and results."""
        variables: Params = {}
        for fact in (other for other in self.declared.values() if not other.module):
            variables |= {**fact.variables, fact.variable: fact.arguments}
        variables |= {**one.variables, "__groundwork_layers": [*one.defaults, one.arguments]}
        options: Params = {}
        with TEMPLATING:
            templar = self.inputs.templar.copy_with_new_env(
                available_variables=ChainMap(variables, self.inputs.variables)  # type: ignore[arg-type]
            )
            layers = [f"__groundwork_layers[{place}]" for place in range(len(one.defaults) + 1)]
            for layer in (*layers, *(f"{layer}.wanted" for layer in layers)):
                for name in _value_of(f"{layer} | list", templar) or ():
                    is_asked_for = name in only if only else name != "wanted"
                    if is_asked_for and (value := _value_of(f"{layer}[{name!r}]", templar)) is not None:
                        options[name] = value
        return options


def _value_of(expression: str, templar: Any) -> Any:
    with suppress(AnsibleError):
        return native(templar.evaluate_expression(trust_as_template(expression)))
    return None


def _is_kept_secret(module: str, options: Any, path: Path) -> bool:
    match path:
        case ("releases", *_):
            return module == "helm_releases"
        case ("objects", int(place), "data" | "stringData", *_):
            return group_of(module) == "kube" and options["objects"][place].get("kind") == "Secret"
    known = action_of(module).operation.options if module else {}
    for step in (one for one in path if not isinstance(one, int)):
        if known.get(step, {}).get("no_log"):
            return True
        known = known.get(step, {}).get("options", {})
    return False
