"""The roles' defaults and argument specs, and the reference pages, from the settings models."""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.declare import Inputs, allowed_by
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.run_settings import RunSettings
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS
from pydantic import Secret
from pydantic.fields import FieldInfo

from .writing import CREDITS, NOTICE, ROOT, dump

TFVARS = "One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory."
TYPES = {bool: "bool", int: "int", float: "float", list: "list", dict: "dict"}


def type_of(field: FieldInfo) -> str:
    kind: Any = field.annotation
    while get_origin(kind) in (Annotated, Union, UnionType, Secret):
        kind = get_args(kind)[0]
    kind = get_origin(kind) or kind
    if kind is Any:
        return "str or dict"
    return "dict" if issubclass(kind, Inputs) else TYPES.get(kind, "str")


def explained(field: FieldInfo) -> str:
    allowed = allowed_by(field).rstrip(".")
    return f"{field.description} Must be {allowed}." if allowed else str(field.description)


def default_of(field: FieldInfo) -> str:
    return "required" if field.is_required() else json.dumps(field.default)


def role(name: str, summary: str, model: type[Inputs], extra: dict[str, str]) -> Iterator[tuple[Path, str]]:
    fields = {model.variable(name, key): field for key, field in model.model_fields.items()}
    rows = [(variable, "str or list", "null", text) for variable, text in extra.items()]
    rows += [(variable, type_of(field), default_of(field), explained(field)) for variable, field in fields.items()]

    comments = [
        "".join(
            f"# {line}\n"
            for part in (text, f"{variable}: {default}")
            for line in textwrap.wrap(part, 110, break_long_words=False)
        )
        for variable, _, default, text in rows
    ]
    why = "# These are comments because a role's default would override the tfvars files.\n"
    yield ROOT / f"roles/{name}/defaults/main.yml", "\n".join([f"---\n# {NOTICE}\n{why}", *comments])

    # Raw, so that the one check of the inputs is ours, which reports every problem at once.
    options = {
        variable: {
            "description": [
                text,
                f"Type C({kind}), " + (default if default == "required" else f"default C({default})") + ".",
            ],
            "type": "raw",
        }
        for variable, kind, default, text in rows
    }
    specs = {
        "argument_specs": {
            "main": {"short_description": summary, "description": [f"{summary}."], **CREDITS, "options": options}
        }
    }
    yield ROOT / f"roles/{name}/meta/argument_specs.yml", f"---\n# {NOTICE}\n{dump(specs)}"

    table = [
        f"| `{variable}` | {kind} | {'**required**' if default == 'required' else f'`{default}`'} | {text} |"
        for variable, kind, default, text in rows
    ]
    aliases = [f"\n`{name}_{alias}` is another name for `{name}_{key}`." for alias, key in model.aliases.items()]
    head = [
        f"<!-- {NOTICE} -->",
        f"# Variables of `{name}`",
        "",
        f"{summary}.",
        "",
        "| variable | type | default | meaning |",
        "|---|---|---|---|",
    ]
    yield ROOT / f"docs/reference/{name}.md", "\n".join(head + table + aliases) + "\n"


def files() -> Iterator[tuple[Path, str]]:
    yield from role("groundwork", "Plan, build and prune the stacks that a host's groups choose", RunSettings, {})
    for name, stack in STACKS.items():
        yield from role(name, stack.summary, stack.settings, {f"{name}_tfvars": TFVARS})
