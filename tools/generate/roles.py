"""The roles' defaults and argument specs, and the reference pages, from the settings models."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.run_settings import RunSettings
from ansible_collections.groundwork.platform.plugins.plugin_utils.models.declare import Inputs, allowed_by
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS
from pydantic import Secret
from pydantic.fields import FieldInfo

from .outputs import OUTPUTS
from .role_pages import pages
from .writing import CREDITS, NOTICE, ROOT

TFVARS = "One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory."
TYPES = {bool: "bool", int: "int", float: "float", list: "list", dict: "dict"}
ABOUT_THE_RUN = [
    "It runs each stack whose group the host is in, as the playbook C(groundwork.platform.site) does. Check mode is"
    " the plan. With C(tasks_from=destroy) it removes them.",
    "The play needs a local connection, and Ansible's own Python.",
]
EXAMPLES_OF_THE_RUN = """\
- name: Plan, build, change or repair the host's stacks
  when: groundwork_confirm_destroy is undefined
  ansible.builtin.include_role:
    name: groundwork.platform.groundwork

- name: Remove them, with -e groundwork_confirm_destroy=HOST
  when: groundwork_confirm_destroy is defined
  ansible.builtin.include_role:
    name: groundwork.platform.groundwork
    tasks_from: destroy
"""
EXAMPLES_OF_A_STACK = """\
- name: Run this stack alone, from the host's variables
  ansible.builtin.include_role:
    name: groundwork.platform.{name}

- name: Use one of its outputs
  ansible.builtin.debug:
    msg: "{{{{ {name}_outputs.{output} }}}}"
"""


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


def about(name: str) -> dict[str, Any]:
    """What a role's page says beside its inputs."""
    if name not in STACKS:
        return {"description": ABOUT_THE_RUN, "examples": EXAMPLES_OF_THE_RUN}
    outputs = [
        re.sub("`(.*?)`", r"C(\1)", f"Output `{key}`{' (secret)' * one.secret} - {one.description}")
        for key, one in OUTPUTS[name].items()
    ]
    return {
        "description": [
            "It plans this stack, and then builds, changes or repairs it. Check mode is the plan. The inputs of the"
            " role C(groundwork) apply too.",
            f"It sets the fact C({name}_outputs), in which secrets are masked.",
            *outputs,
        ],
        "examples": EXAMPLES_OF_A_STACK.format(name=name, output=next(iter(OUTPUTS[name]))),
    }


def outputs_section(name: str) -> list[str]:
    return [
        "",
        "## Outputs",
        "",
        f"They are the fact `{name}_outputs`, with secrets masked, and whole in `artifacts/HOST/{name}.outputs.json`.",
        "The output of something that is switched off is null, unless it says otherwise.",
        "",
        "| output | secret | meaning |",
        "|---|---|---|",
        *(f"| `{key}` | {'yes' if one.secret else ''} | {one.description} |" for key, one in OUTPUTS[name].items()),
    ]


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

    # Raw, so that the one check of the inputs is groundwork's, which reports every problem at once.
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
    yield from pages(name, {"short_description": summary, **CREDITS, **about(name), "options": options})

    table = [
        f"| `{variable}` | {kind} | {'**required**' if default == 'required' else f'`{default}`'} | {text} |"
        for variable, kind, default, text in rows
    ]
    aliases = [
        f"\n`{name}_{alias}` is another name for `{model.variable(name, key)}`."
        for alias, key in model.aliases.items()
        if model.variable(name, key) != f"{name}_{alias}"
    ]
    guide, outputs = (f"stacks/{name}.md", outputs_section(name)) if name in STACKS else ("guides/running.md", [])
    head = [
        f"<!-- {NOTICE} -->",
        f"# Reference: `{name}`",
        "",
        f"{summary}. The guide is [{guide}](../{guide}).",
        "",
        "## Variables",
        "",
        "| variable | type | default | meaning |",
        "|---|---|---|---|",
    ]
    yield ROOT / f"docs/reference/{name}.md", "\n".join(head + table + aliases + outputs) + "\n"


def files() -> Iterator[tuple[Path, str]]:
    yield from role("groundwork", "Plan, build and prune the stacks that a host's groups choose", RunSettings, {})
    for name, stack in STACKS.items():
        yield from role(name, stack.summary, stack.settings, {f"{name}_tfvars": TFVARS})
