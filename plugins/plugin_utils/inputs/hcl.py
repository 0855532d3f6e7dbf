"""The entries of a tfvars file in HCL."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

import hcl2
from lark import LarkError, Token, Tree, UnexpectedInput

from ...module_utils.errors import GroundworkError
from ...module_utils.reconcile.values import map_leaves
from .tfvars import Given, check_depth

_AS_VALUES = hcl2.SerializationOptions(
    with_comments=False, preserve_heredocs=False, preserve_scientific_notation=False, strip_string_quotes=True
)
_INTERPOLATION = re.compile(r"(?<!\$)\$\{|(?<!%)%\{")


def load_the_grammar() -> None:
    hcl2.parses_to_tree("")


def entries_of(path: Path, text: str) -> list[Given]:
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
    check_depth(origin, node, _bracketed)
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
