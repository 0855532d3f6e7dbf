"""From a host's variables and tfvars files to checked settings, with every problem kept for one message."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from ansible.errors import AnsibleError, AnsibleValueOmittedError
from pydantic import Secret, SecretStr, ValidationError
from pydantic.fields import FieldInfo

from ...module_utils.errors import GroundworkError
from ...module_utils.reconcile.values import has_unknown
from ...module_utils.redaction import MASK, without_tokens
from ..actions import native
from ..models.declare import Inputs, StackInputs, allowed_by, as_list, locate
from ..stacks import EXTRA_TASKS, STACKS, stacks_before
from . import late
from .answers import ANSWER, answers, may_have_lost_a_zero
from .given import Given
from .implicit import Implicit
from .late import Earlier, Source, left_by_earlier_roles, place_of
from .reading import LATER_DEFAULT, Reading
from .tfvars import read_once
from .unknown import IGNORE, UnknownNames, closest, unswapped

Model = TypeVar("Model", bound=Inputs)

# Variables with a stack's prefix that are not inputs of its model.
OWN_NAMES = ("tfvars", "outputs")
# For a typo in the prefix itself, among all of a host's variables.
VERY_CLOSE = 0.93
# In place of the value of a variable that is not there, and of one that can't be evaluated.
_ABSENT: Any = object()
_BROKEN: Any = object()


def is_secret(field: FieldInfo) -> bool:
    return SecretStr in (field.annotation, *get_args(field.annotation)) or get_origin(field.annotation) is Secret


class Gatherer:
    def __init__(self, variables: Mapping[str, Any], templar: Any, earlier: Earlier | None = None) -> None:
        """Without `earlier`, whatever an input takes from the host's earlier stacks is unknown."""
        self._variables = variables
        self._templar = templar
        self._earlier = earlier
        # By prefix, the inputs that use earlier stacks' outputs, and those that could not be evaluated.
        self.late: dict[str, set[str]] = defaultdict(set)
        self._broken: dict[str, set[str]] = defaultdict(set)
        self.problems: list[str] = []
        # Those that may be gone once the outputs are known.
        self.put_off: list[str] = []
        self.warnings: list[str] = []
        # AWX runs in the project's folder, and keeps the inventory elsewhere.
        self.folders = [Path(folder) for folder in (variables.get("inventory_dir"), Path.cwd()) if folder]
        listed = as_list(self._value(IGNORE, quietly=True))
        self._unknown = UnknownNames(self.problems, list(map(str, listed)) if isinstance(listed, list) else [])

    def is_in(self, group: str) -> bool:
        return group in self._variables.get("group_names", [])

    def settings(self, prefix: str, declared: type[Inputs], needed: type[Model]) -> Model | None:
        """None if the values don't make a `needed`. An unknown name is a problem too, but hides no other check."""
        given, is_sound = self._given(Reading(prefix, declared, needed))
        settings = None if given is None else self._validated(prefix, needed, given)
        self._unknown.offer_the_line()
        if isinstance(settings, StackInputs):
            self._note_templates(prefix, settings)
        return settings if is_sound else None

    def _validated(self, prefix: str, model: type[Model], given: dict[str, Given]) -> Model | None:
        try:
            values = {name: entry.value for name, entry in given.items()}
            settings = model.model_validate(values, context={"folders": self.folders, "variables": self._variables})
        except ValidationError as error:
            for problem in (one for one in error.errors() if one["loc"][0] not in self._broken[prefix]):
                is_early = not self._earlier and problem["loc"][0] in self.late[prefix]
                # A secret URL may have been put into the wrong input.
                text = without_tokens(_explain(prefix, model, given, problem))
                (self.put_off if is_early else self.problems).append(text)
            return None
        settings.model_fields_set.difference_update(name for name, one in given.items() if one.origin == LATER_DEFAULT)
        return settings

    def _given(self, reading: Reading) -> tuple[dict[str, Given] | None, bool]:
        """What the user set, and whether that is all of it. A survey wins over variables, and those over tfvars."""
        prefix, fields = reading.prefix, reading.declared.model_fields
        self._check_prefixes(reading)
        files, answered = self._tfvars(prefix), self._answers(prefix)
        variables = list(self._variables_of(reading))
        is_sound = answered is not None
        given: dict[str, Given] = {}
        written: dict[str, Given] = {}
        for source in (*(files or {}).values(), variables, answered or []):
            here: dict[str, Given] = {}
            for entry in source:
                name = reading.input_name(entry.name)
                if not reading.knows(name):
                    self._refuse_name(reading, entry)
                if not reading.reads(name):
                    continue
                if source is variables:
                    entry = self._evaluated(reading, entry, given.get(name))
                if entry.value in (_ABSENT, _BROKEN):
                    is_sound &= entry.value is _ABSENT
                    self._broken[prefix] |= {name} if entry.value is _BROKEN else set()
                    continue
                written[entry.name] = entry
                if name not in fields or reading.is_unset(name, entry.value):
                    continue
                if here.setdefault(name, entry).value != entry.value:
                    both = f"{reading.shown(here[name])} and {reading.shown(entry)}"
                    self.problems.append(f"{both} are one input, and differ. Set only one")
                    is_sound = False
            given |= here
        if files is None:
            return None, False
        self._check_foreign(reading, written, given)
        implicit = Implicit(reading, {reading.input_name(name): entry for name, entry in written.items()} | given)
        implicit.check_the_environment(self._unknown)
        self.problems += implicit.in_files_beside(files, self._is_named)
        given = reading.later_defaults(_values(written | given), written, chain(*files.values())) | given
        return {name: self._without_unknown_keys(reading, name, entry) for name, entry in given.items()}, is_sound

    def _variables_of(self, reading: Reading) -> Iterator[Given]:
        """By their names without the prefix, and not yet evaluated."""
        prefix = reading.prefix
        for variable in self._variables:
            name = variable.removeprefix(f"{prefix}_")
            is_managed = name != variable or (variable == prefix and reading.declared.main_input)
            if is_managed and not (prefix in STACKS and name in OWN_NAMES):
                yield Given(name, variable)

    def _evaluated(self, reading: Reading, entry: Given, earlier: Given | None) -> Given:
        variable, name = entry.value, reading.input_name(entry.name)
        value = self._late_value(reading, name, variable) if reading.prefix in STACKS else self._value(variable)
        if value in (None, "") and (harm := reading.harm_if_emptied(name, earlier)):
            self.problems.append(f"{variable} is empty, {harm}, or take the variable out")
            value = _ABSENT
        return replace(entry, value=value)

    def _late_value(self, reading: Reading, name: str, variable: str) -> Any:
        prefix, field = reading.prefix, reading.declared.model_fields.get(name)
        earlier = self._earlier or self._unplanned(prefix)
        if not earlier.names:
            return self._value(variable)
        problems: list[str] = []
        try:
            value, secret_paths = earlier.evaluate(variable, partial(late.variable, variable))
        except AnsibleValueOmittedError:
            value, secret_paths = _ABSENT, []
        except GroundworkError as error:
            value, secret_paths = _ABSENT, []
            # What is done to an unknown value may fail, though it will work on the real one.
            (self.put_off if earlier.used and not self._earlier else problems).append(str(error))
        if not (field and holds_a_secret(field.annotation)):
            places = [place_of(variable, path) for path in secret_paths]
            problems += [f"{place} uses a secret output, and this input is not kept secret" for place in places]
        if earlier.used:
            self.late[prefix].add(name)
            is_unknown = not earlier.used.issubset(self._variables) or has_unknown(value)
            if name in STACKS[prefix].identity.model_fields and not self._earlier and is_unknown:
                problems.append(f"{variable} can't use an earlier stack's outputs: a destroy needs it, and has none")
        self.problems += problems
        return _BROKEN if problems else value

    def _note_templates(self, prefix: str, settings: StackInputs) -> None:
        """Only a file of its inputs may use the outputs."""
        earlier = self._unplanned(prefix)
        if earlier.names and not (self._earlier or self.late[prefix]):
            # Its plan says what is wrong.
            with suppress(GroundworkError):
                earlier.evaluate(prefix, settings.render_templates)
            self.late[prefix] |= earlier.used

    def _unplanned(self, stack: str) -> Earlier:
        """With the outputs that earlier roles of the playbook have left, and any others unknown."""
        sources = {
            f"{name}_outputs": Source(name)
            for name in stacks_before(stack)
            if self.is_in(name) and f"{name}_outputs" not in self._variables
        }
        if EXTRA_TASKS in stacks_before(stack) and f"groundwork_{EXTRA_TASKS}" in self._variables:
            sources[f"{EXTRA_TASKS}_outputs"] = Source(EXTRA_TASKS)
        return Earlier(self._variables, self._templar, left_by_earlier_roles(self._variables) | sources, set())

    def _answers(self, prefix: str) -> list[Given] | None:
        given = answers(self._variables, prefix)
        unsure = {name: value for name, value in given.items() if may_have_lost_a_zero(value)}
        self.problems += [
            f"{name} = {value} (the survey): this arrives as a number, and may have been {value}0. Type it in quotes"
            for name, value in unsure.items()
        ]
        sure = [Given(name.removeprefix(f"{prefix}_"), value, "the survey") for name, value in given.items()]
        return None if unsure else sure

    def _value(self, variable: str, *, quietly: bool = False) -> Any:
        if variable not in self._variables:
            return _ABSENT
        try:
            return native(self._templar.template(self._variables[variable]))
        except AnsibleValueOmittedError:
            return _ABSENT
        except AnsibleError as error:
            if quietly:
                return _ABSENT
            self.problems.append(f"{variable}: {error.message}")
            return _BROKEN

    def _tfvars(self, prefix: str) -> dict[Path, list[Given]] | None:
        variable = f"{prefix}_tfvars"
        names = self._value(variable) if prefix in STACKS else _ABSENT
        if names in (_ABSENT, _BROKEN):
            return {} if names is _ABSENT else None
        before, files = len(self.problems), dict[Path, list[Given]]()
        if not names:
            self.problems.append(f"{variable} is empty, so the defaults would apply. Name a file, or take it out")
        for name in _listed(names):
            try:
                path = locate(str(name), self.folders)
                # A file that is named twice counts where it comes last.
                files[path] = files.pop(path, []) or read_once(path)
                if not files[path]:
                    raise ValueError(f"{path} sets nothing, so the defaults would apply. Fill it, or don't name it")
            except (ValueError, GroundworkError) as error:
                self.problems.append(f"{variable}: {error}")
        return files if len(self.problems) == before else None

    def _refuse_name(self, reading: Reading, entry: Given) -> None:
        prefix, declared, shown = reading.prefix, reading.declared, reading.shown(entry)
        if self._unknown.is_listed(shown, f"{prefix}_{entry.name}"):
            return
        known = [*declared.model_fields, *declared.aliases, *([] if entry.origin else ["tfvars"])]
        name = entry.name.replace("-", "_").lower().removeprefix(f"{prefix}_")
        meant = reading.foreign.meant.get(name) or closest(name, known)
        meant = meant or next((one for one in known if one.startswith(f"{name}_")), None)
        before = "" if entry.origin else f"{prefix}_"
        hint = f". Did you mean {before}{meant}?" if meant else f" of {prefix}" if entry.origin else ""
        self._unknown.refuse(shown, f"{entry.where}{shown} is not an input{hint}")

    def _check_prefixes(self, reading: Reading) -> None:
        prefix, declared = reading.prefix, reading.declared
        known = [declared.variable(prefix, name) for name in (*declared.model_fields, "tfvars")]
        others = (*(f"{name}_" for name in (prefix, *STACKS)), "_", "ansible_", ANSWER)
        for name in self._variables:
            if name == prefix or name.startswith(others) or self._unknown.is_listed(name):
                continue
            if meant := closest(name, known, VERY_CLOSE) or unswapped(name, known):
                self._unknown.refuse(name, f"{name} is not an input. Did you mean {meant}?")

    def _check_foreign(self, reading: Reading, written: dict[str, Given], given: dict[str, Given]) -> None:
        if reading.needed is not reading.declared:
            return
        foreign = reading.foreign
        for name, entry in written.items():
            if (unbuilt := reading.unbuilt(name)) and unbuilt.is_asked_for(entry.value):
                self.problems.append(entry.where + unbuilt.refusal(reading.shown(entry), entry.value))
        values = _values(written | given)
        self.problems += [f"{reading.prefix}: {problem}" for problem in foreign.problems(values)]
        self.warnings += [f"{reading.prefix}: {warning}" for warning in foreign.warnings(values)]

    def _is_named(self, path: Path) -> bool:
        """By any of the host's stacks, which may share a folder."""
        for stack in STACKS:
            for name in _listed(self._value(f"{stack}_tfvars", quietly=True)):
                with suppress(ValueError):
                    if path.samefile(locate(str(name), self.folders)):
                        return True
        return False

    def _without_unknown_keys(self, reading: Reading, name: str, entry: Given) -> Given:
        if not isinstance(entry.value, dict | list):
            return entry
        variable, kind = reading.declared.variable(reading.prefix, name), reading.declared.model_fields[name].annotation
        return replace(entry, value=self._unknown.without_unknown_keys(name, variable, kind, entry, reading.foreign))


def _values(entries: dict[str, Given]) -> dict[str, Any]:
    return {name: entry.value for name, entry in entries.items() if entry.value not in (None, "")}


def _listed(value: Any) -> list[Any]:
    return [] if value is _ABSENT or not value else value if isinstance(value, list) else [value]


def _explain(prefix: str, model: type[Inputs], given: dict[str, Given], problem: Any) -> str:
    name, *inside = problem["loc"]
    field, entry = model.model_fields[name], given.get(name)
    variable = model.variable(prefix, name)
    place = "".join(f"[{step}]" for step in inside if step != "[key]")
    if problem["type"] == "missing":
        return f"{variable}{place} is not set. {'' if inside else field.description}".strip()
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should be", "must be")
    if problem["type"] != "value_error":
        reason = reason.partition(", unable to")[0] + (
            f", {allowed_by(field)}" if allowed_by(field) and not inside else ""
        )
    if entry is None and problem["input"] is None:
        return f"{variable} {reason}"
    hidden = is_secret(field) or _could_show_a_secret(field, problem)
    value = MASK if hidden else _short(entry.value if entry and not inside else problem["input"])
    origin = (f" ({entry.origin})" if entry.origin else "") if entry else " (the default)"
    return f"{variable}{place} = {value}{origin}: {reason}"


def _could_show_a_secret(field: FieldInfo, problem: Any) -> bool:
    """Of an input with a password somewhere inside, only another key's own value is shown."""
    is_a_part = isinstance(problem["input"], dict | list) or problem["type"] in ("dict_type", "model_type")
    words = ("password", "token", "configuration")
    is_named_so = any(word in str(step).lower() for step in problem["loc"] for word in words)
    return holds_a_secret(field.annotation) and (is_a_part or is_named_so)


def holds_a_secret(kind: Any) -> bool:
    inner = [field.annotation for field in getattr(kind, "model_fields", {}).values()]
    return kind is SecretStr or get_origin(kind) is Secret or any(map(holds_a_secret, (*get_args(kind), *inner)))


def _short(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 120 else f"{text[:117]}..."
