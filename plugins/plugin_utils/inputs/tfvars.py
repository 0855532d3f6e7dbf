"""Reading .tfvars and .tfvars.json files. An error names the line and never quotes it, since it may hold a secret."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hcl2
from lark import LarkError, Token, Tree, UnexpectedInput

from ...module_utils.errors import GroundworkError
from ...module_utils.reconcile.values import map_leaves

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 32

_AS_VALUES = hcl2.SerializationOptions(
    with_comments=False, preserve_heredocs=False, preserve_scientific_notation=False, strip_string_quotes=True
)
_INTERPOLATION = re.compile(r"(?<!\$)\$\{|(?<!%)%\{")


@dataclass(frozen=True)
class Given:
    """A value as the user gave it."""

    name: str
    value: Any
    # The file and line, where there is one.
    origin: str = ""


def read_tfvars(path: Path) -> list[Given]:
    if path.suffix.lower() in (".yml", ".yaml"):
        raise GroundworkError(f"{path}: a tfvars file is HCL or JSON. Put YAML in host_vars, with the stack's prefix")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise GroundworkError(f"{path} is over 1 MB, the limit for a tfvars file")
        text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except OSError as error:
        raise GroundworkError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GroundworkError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8") from None
    if text.startswith("$ANSIBLE_VAULT"):
        raise GroundworkError(f"{path} is encrypted. Keep it plain, and put its secrets in vaulted variables")
    entries = _from_json(path, text) if path.suffix.lower() == ".json" else _from_hcl(path, text)
    first: dict[str, Given] = {}
    for entry in entries:
        if first.setdefault(entry.name, entry) is not entry:
            raise GroundworkError(f"{entry.origin}: {entry.name} is set twice, first at {first[entry.name].origin}")
    return entries


def _from_hcl(path: Path, text: str) -> list[Given]:
    try:
        body = hcl2.parses_to_tree(text).children[0]
    except UnexpectedInput as error:
        raise GroundworkError(
            f"{path}:{_broken_line(text, error)}: this is not valid HCL. Expected name = value, with text in"
            ' straight quotes (") and every quote and bracket closed'
        ) from None
    statements = [node for node in body.children if node.data != "new_line_or_comment"]
    return [_attribute(f"{path}:{node.meta.line}", node) for node in statements]


def _broken_line(text: str, error: UnexpectedInput) -> int:
    """The parser lets a string run over lines, so it trips well after the quote that was left open."""
    lines = text.split("\n")[: error.line if error.line > 0 else None]
    unclosed = re.compile(r'\s*[\w-]+\s*=\s*"([^"\\]|\\.)*')
    return next((number for number, line in enumerate(lines, 1) if unclosed.fullmatch(line)), len(lines))


def _attribute(origin: str, node: Tree[Token]) -> Given:
    if node.data != "attribute":
        raise GroundworkError(f"{origin}: expected name = value. A tfvars file has no blocks")
    _check_depth(origin, node, _bracketed)
    document = Tree("start", [Tree("body", [node])])
    try:
        ((name, value),) = hcl2.serialize(hcl2.transform(document), serialization_options=_AS_VALUES).items()
    except (ValueError, RuntimeError, LarkError):
        raise GroundworkError(f"{origin}: this is not a value that can be read") from None
    # The library gives an expression back as ${...}, in a key or a value at any depth.
    if _INTERPOLATION.search(json.dumps(value)):
        raise GroundworkError(
            f"{origin}: {name} must be a plain value, with no variable, function or calculation."
            " Put text in quotes, and write $${ for ${"
        )
    return Given(name, map_leaves(value, _unescaped), origin)


def _unescaped(leaf: Any) -> Any:
    return leaf.replace("$${", "${").replace("%%{", "%{") if isinstance(leaf, str) else leaf


def _from_json(path: Path, text: str) -> list[Given]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise GroundworkError(f"{path}:{error.lineno}: this is not valid JSON. {error.msg}") from None
    except RecursionError:
        raise _too_deep(str(path)) from None
    except ValueError:
        raise GroundworkError(f"{path}: a number in it is too long") from None
    if not isinstance(document, dict):
        raise GroundworkError(f"{path}: expected one JSON object of names and values")
    _check_depth(str(path), document, _contained)
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for name in re.findall(r'"([\w-]+)"\s*:', line):
            lines.setdefault(name, number)
    # As pairs, so that a name that is there twice is seen.
    names = [name for name, _ in json.loads(text, object_pairs_hook=list)]
    return [Given(name, document[name], f"{path}:{lines.get(name, 1)}") for name in names if name != "//"]


def _check_depth(origin: str, top: Any, inside: Any) -> None:
    level = [top]
    for _ in range(MAX_DEPTH + 2):
        level = [item for node in level for item in inside(node)]
    if level:
        raise _too_deep(origin)


def _contained(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _bracketed(node: Tree[Token]) -> list[Tree[Token]]:
    """The nearest expressions inside a node."""
    found, pending = [], list(node.children)
    while pending:
        child = pending.pop()
        if isinstance(child, Tree):
            if child.data in ("expr_term", "binary_op", "conditional"):
                found.append(child)
            else:
                pending += child.children
    return found


def _too_deep(origin: str) -> GroundworkError:
    return GroundworkError(f"{origin}: values may be nested {MAX_DEPTH} deep, and no deeper")
