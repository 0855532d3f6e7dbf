"""Write every file that is derived from the settings models and the modules' options. `make generate` runs this."""

import importlib
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import yaml
from ansible_collections.groundwork.platform.plugins.filter import app_platform, aws_eks, flux, ipa, oci_openshift
from ansible_collections.groundwork.platform.plugins.module_utils.aws import part as aws
from ansible_collections.groundwork.platform.plugins.module_utils.git import part as git
from ansible_collections.groundwork.platform.plugins.module_utils.kube import options as kube
from ansible_collections.groundwork.platform.plugins.module_utils.oci import part as oci
from ansible_collections.groundwork.platform.plugins.module_utils.vault import part as vault
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.declare import Inputs, allowed_by
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.run_settings import RunSettings
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS
from pydantic import Secret
from pydantic.fields import FieldInfo

ROOT = Path(__file__).parent.parent
PLUGINS = "ansible_collections.groundwork.platform.plugins"
NOTICE = "Written by `make generate`. Change the declaration, not this."
CREDITS = {"version_added": "0.1.0", "author": "The groundwork.platform maintainers"}
TFVARS = "One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory."
TYPES = {bool: "bool", int: "int", float: "float", list: "list", dict: "dict"}
# Each doc fragment, with its options, what they require, and its modules.
FAMILIES = {
    "oci": (oci.COMMON_OPTIONS, ["oci"], ["oci_*"]),
    "kube": (kube.COMMON_OPTIONS, ["kubernetes"], ["argocd_*", "eks_objects", "flux_[co]*", "helm_*", "kube_*"]),
    "aws": (aws.COMMON_OPTIONS, ["boto3"], ["aws_*", "eks_cluster"]),
    "vault": (vault.COMMON_OPTIONS, ["hvac", "community.hashi_vault"], ["vault_*"]),
    "git": (git.COMMON_OPTIONS, ["git"], ["flux_files", "git_*"]),
}

# The filters' arguments that are not a part's resources.
ARGUMENTS = {
    "facts": "What the stack's role has found out so far.",
    "cluster": "The result of M(groundwork.platform.eks_cluster).",
    "secrets": "The input C(secrets), from P(groundwork.platform.secret_input#lookup).",
}

ATTRIBUTES = {
    "check_mode": {"description": "Lists what would change, and writes nothing.", "support": "full"},
    "diff_mode": {"description": "Shows each change, with old and new values.", "support": "full"},
    "idempotent": {"description": "A second call changes nothing.", "support": "full"},
}


class IndentingDumper(yaml.SafeDumper):
    """Lists are indented and nothing is aliased, as ansible-lint and ansible-doc want."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=IndentingDumper, sort_keys=False, width=100)


def documented(options: dict[str, Any]) -> dict[str, Any]:
    def one(spec: dict[str, Any]) -> dict[str, Any]:
        kept = {
            key: spec[key]
            for key in ("description", "type", "elements", "required", "default", "choices", "aliases")
            if key in spec
        }
        return kept | ({"suboptions": documented(spec["options"])} if "options" in spec else {})

    return {name: one(spec) for name, spec in options.items()}


def modules() -> Iterator[tuple[Path, str]]:
    for family, (common, requirements, patterns) in FAMILIES.items():
        # Each module documents `part` itself, since one of them does not require it.
        shared = {name: spec for name, spec in common.items() if name != "part"}
        fragment = dump({"options": documented(shared), "attributes": ATTRIBUTES, "requirements": requirements})
        yield (
            ROOT / f"plugins/doc_fragments/{family}.py",
            f'# {NOTICE}\n\n\nclass ModuleDocFragment:\n    DOCUMENTATION = r"""\n{fragment}"""\n',
        )
        for pattern in patterns:
            yield from module_pages(family, shared, sorted(ROOT.glob(f"plugins/modules/{pattern}.py")))


def module_pages(family: str, shared: dict[str, Any], paths: list[Path]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        operation = importlib.import_module(f"{PLUGINS}.modules.{path.stem}").OPERATION
        own = {name: spec for name, spec in operation.options.items() if name not in shared}
        documentation = {
            "module": path.stem,
            "short_description": operation.summary,
            **CREDITS,
            "description": list(operation.description),
            "extends_documentation_fragment": [f"groundwork.platform.{family}"],
            "options": documented(own),
        }
        text = path.read_text()
        for name, data in (("DOCUMENTATION", documentation), ("RETURN", operation.returns)):
            old = re.search(rf'^{name} = r""".*?^"""', text, re.MULTILINE | re.DOTALL)
            assert old, f"{path} has no {name}"
            text = text.replace(old.group(), f'{name} = r"""\n# {NOTICE}\n{dump(data)}"""')
        yield path, text


def filters() -> Iterator[tuple[Path, str]]:
    for name, function in (
        oci_openshift.FILTERS | aws_eks.FILTERS | ipa.FILTERS | app_platform.FILTERS | flux.FILTERS
    ).items():
        built = list(function.__annotations__)[1:-1]
        options = {
            "_input": {"description": "The stack's settings, from M(groundwork.platform.read_inputs).", "type": "dict"}
        }
        options |= {
            part: {"description": ARGUMENTS.get(part, f"The C(resources) of the {part}."), "type": "dict"}
            for part in built
        }
        summary = str(function.__doc__).splitlines()[0]
        documentation = {"name": name, "short_description": summary.rstrip("."), **CREDITS, "description": [summary]}
        documentation |= {"positional": ", ".join(built)} if built else {}
        arguments = f"({', '.join(built)})" if built else ""
        page = {
            "DOCUMENTATION": documentation | {"options": options},
            "EXAMPLES": f'wanted: "{{{{ settings | groundwork.platform.{name}{arguments} }}}}"\n',
            "RETURN": {"_value": {"description": "Plain data. For a destroy it is empty, or nearly.", "type": "dict"}},
        }
        yield ROOT / f"plugins/filter/{name}.yml", f"---\n# {NOTICE}\n{dump(page)}"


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


def generated() -> Iterator[tuple[Path, str]]:
    yield from modules()
    yield from filters()
    yield from role("groundwork", "Plan, build and prune the stacks that a host's groups choose", RunSettings, {})
    for name, stack in STACKS.items():
        yield from role(name, stack.summary, stack.settings, {f"{name}_tfvars": TFVARS})


if __name__ == "__main__":
    for path, text in generated():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
