"""From a host's variables and tfvars files to checked settings, with every problem kept for one message."""

from __future__ import annotations

import difflib
import json
from collections.abc import Collection, Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from ansible import constants
from ansible.errors import AnsibleError
from pydantic import Secret, SecretStr, ValidationError
from pydantic.fields import FieldInfo

from ...module_utils.errors import GroundworkError
from ...module_utils.operation import Runtime
from ...module_utils.redaction import MASK, without_tokens
from ..actions import native
from .answers import ANSWER, answers, may_have_lost_a_zero
from .declare import CLOSE, Inputs, allowed_by, locate
from .tfvars import Given, read_tfvars

Model = TypeVar("Model", bound=Inputs)

# Variables with a stack's prefix that are not inputs of its model.
OWN_NAMES = ("tfvars", "outputs")
# For a slip in the prefix itself, among all of a host's variables.
VERY_CLOSE = 0.93


def is_secret(field: FieldInfo) -> bool:
    return SecretStr in (field.annotation, *get_args(field.annotation)) or get_origin(field.annotation) is Secret


class Gatherer:
    def __init__(self, variables: Mapping[str, Any], templar: Any) -> None:
        self._variables = variables
        self._templar = templar
        self.problems: list[str] = []
        self.warnings: list[str] = []
        # AWX runs in the project's folder, and keeps the inventory elsewhere.
        self.folders = [Path(folder) for folder in (variables.get("inventory_dir"), Path.cwd()) if folder]

    def is_in(self, group: str) -> bool:
        return group in self._variables.get("group_names", [])

    def settings(self, prefix: str, declared: type[Inputs], needed: type[Model]) -> Model | None:
        """The inputs that `needed` declares. Those of `declared` are known names, even where they are not read."""
        before = len(self.problems)
        not_yet = declared.late.model_fields if declared.late and needed is not declared.late else ()
        given = self._given(prefix, declared, needed.model_fields, not_yet)
        if given is None:
            return None
        try:
            values = {name: entry.value for name, entry in given.items()}
            settings = needed.model_validate(values, context={"folders": self.folders})
        except ValidationError as error:
            # A secret URL may have been put into the wrong input.
            self.problems += [without_tokens(_explain(prefix, needed, given, problem)) for problem in error.errors()]
            return None
        return settings if len(self.problems) == before else None

    def _given(
        self, prefix: str, declared: type[Inputs], wanted: Collection[str], not_yet: Collection[str]
    ) -> dict[str, Given] | None:
        """What the user set: a survey over variables over tfvars, a later file first. None if a file is broken."""
        files = self._tfvars(prefix)
        variables = [
            Given(name.removeprefix(f"{prefix}_"), None) for name in self._variables if name.startswith(f"{prefix}_")
        ]
        if declared.main_input and prefix in self._variables:
            variables.append(Given(prefix, None))
        self._check_prefixes(prefix, declared)
        given: dict[str, Given] = {}
        for source in (*(files or []), variables, self._answers(prefix)):
            here: dict[str, Given] = {}
            for entry in source:
                name = self._known_name(prefix, declared, entry)
                if name not in wanted:
                    continue
                if source is variables:
                    variable = prefix if entry.name == prefix else f"{prefix}_{entry.name}"
                    entry = Given(variable, self._value(variable, may_wait=name in not_yet))
                # Terraform's null and a survey's empty answer both mean "not set".
                if entry.value is None or (entry.value == "" and not _has_entries(declared.model_fields[name])):
                    continue
                if here.setdefault(name, entry).value != entry.value:
                    self.problems.append(f"{here[name].name} and {entry.name} are one input, and differ. Set only one")
            given |= here
        return None if files is None else given

    def _answers(self, prefix: str) -> list[Given]:
        given = answers(self._variables, prefix)
        unsure = {name: value for name, value in given.items() if may_have_lost_a_zero(value)}
        self.problems += [
            f"{name} = {value} (the survey): this arrives as a number, and may have been {value}0. Type it in quotes"
            for name, value in unsure.items()
        ]
        sure = {name.removeprefix(f"{prefix}_"): value for name, value in given.items() if name not in unsure}
        return [Given(name, value, "the survey") for name, value in sure.items()]

    def _value(self, variable: str, *, may_wait: bool = False) -> Any:
        try:
            return native(self._templar.template(self._variables[variable]))
        except AnsibleError as error:
            self.problems += [] if may_wait else [f"{variable}: {error.message}"]
            return None

    def _tfvars(self, prefix: str) -> list[list[Given]] | None:
        variable = f"{prefix}_tfvars"
        names = (self._value(variable) if variable in self._variables else None) or []
        files, broken = [], False
        for name in names if isinstance(names, list) else [names]:
            try:
                files.append(_read_once(locate(str(name), self.folders)))
            except (ValueError, GroundworkError) as error:
                broken = True
                self.problems.append(f"{variable}: {error}")
        return None if broken else files

    def _known_name(self, prefix: str, declared: type[Inputs], entry: Given) -> str:
        name = entry.name.replace("-", "_")
        name = declared.main_input if name == prefix else declared.aliases.get(name, name)
        if name in declared.model_fields or (name in OWN_NAMES and not entry.origin):
            return name
        shown = "" if entry.origin else f"{prefix}_"
        where = f"{entry.origin}: " if entry.origin else ""
        known = [*declared.model_fields, *declared.aliases, *([] if entry.origin else ["tfvars"])]
        close = difflib.get_close_matches(name.lower().removeprefix(f"{prefix}_"), known, 1, CLOSE)
        if close and name not in declared.ignored:
            self.problems.append(f"{where}{shown}{entry.name} is not an input. Did you mean {shown}{close[0]}?")
        else:
            self.warnings.append(f"{where}{shown}{entry.name} is not an input of {prefix}, and is ignored.")
        return ""

    def _check_prefixes(self, prefix: str, declared: type[Inputs]) -> None:
        known = [declared.variable(prefix, name) for name in (*declared.model_fields, "tfvars")]
        for name in self._variables:
            if name == prefix or name.startswith((f"{prefix}_", "_", "ansible_", ANSWER)):
                continue
            if close := difflib.get_close_matches(name.lower(), known, 1, VERY_CLOSE):
                self.problems.append(f"{name} is not an input. Did you mean {close[0]}?")


def _read_once(path: Path) -> list[Given]:
    """Later tasks and other hosts get what the first one read."""
    status, run = path.stat(), Runtime(scratch=constants.DEFAULT_LOCAL_TMP)
    name = f"tfvars {path} {status.st_mtime_ns} {status.st_size}"
    return [Given(*entry) for entry in run.remembered(name, lambda: [astuple(one) for one in read_tfvars(path)])]


def _has_entries(field: FieldInfo) -> bool:
    """For such a list, empty text could mean the default or no entry, so its own check must see it."""
    return isinstance(field.default, list) and bool(field.default)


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
    is_named_so = any(word in str(step).lower() for step in problem["loc"] for word in ("password", "token"))
    return holds_a_secret(field.annotation) and (is_a_part or is_named_so)


def holds_a_secret(kind: Any) -> bool:
    inner = [field.annotation for field in getattr(kind, "model_fields", {}).values()]
    return kind is SecretStr or get_origin(kind) is Secret or any(map(holds_a_secret, (*get_args(kind), *inner)))


def _short(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 120 else f"{text[:117]}..."
