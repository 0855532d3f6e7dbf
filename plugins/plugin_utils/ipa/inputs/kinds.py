"""The kinds of value that several of the stack's inputs take."""

from __future__ import annotations

import base64
import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from ....module_utils.errors import GroundworkError
from ....module_utils.helm.values import merged_values
from ....module_utils.kube.go_yaml import check_size, mappings_in, readable
from ....module_utils.reconcile.values import leaves
from ...inputs.declare import matching

MAX_CHARACTERS = 2 * 1024 * 1024


def _check_length(value: Any) -> None:
    """Aliases count in full, since what we write has none."""
    if sum(len(str(leaf)) for leaf in leaves(value)) > MAX_CHARACTERS:
        raise ValueError("is over 2 MB")


def from_base64(text: str) -> str:
    """Also as `base64` wraps it, and as an editor on Windows saved what went into it."""
    _check_length(text)
    packed = "".join(text.removeprefix("\ufeff").split()).rstrip("=")
    try:
        content = base64.b64decode(packed + "=" * (-len(packed) % 4), validate=True)
    except ValueError:
        raise ValueError("is not base64") from None
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise ValueError("is not the base64 of UTF-8 text") from None


def values_text(given: Any) -> str:
    if not isinstance(given, str | dict):
        raise ValueError("must be the base64 of YAML, or a mapping")
    try:
        check_size("it", given)
        _check_length(given)
        return from_base64(given) if isinstance(given, str) else readable(merged_values(given))
    except GroundworkError as error:
        raise ValueError(str(error)) from None


def as_values(text: str) -> str:
    try:
        documents = mappings_in("the decoded text", text)
        _check_length(documents)
        merged_values(documents)
    except GroundworkError as error:
        raise ValueError(str(error)) from None
    return text


def without_the_workaround(text: str) -> str:
    """The Terraform module embeds only the first line, unless people indent the others by twelve spaces."""
    first, _, rest = text.partition("\n")
    if first.startswith(" ") or not all(line.startswith(" " * 12) for line in rest.splitlines() if line.strip()):
        return text
    return text[: len(first) + 1] + re.sub(r"(?m)^ {12}", "", rest)


# Before its own validator, so that the text is kept with its white space.
Values = Annotated[Any, BeforeValidator(values_text), AfterValidator(as_values)]
Word = Annotated[
    str, matching(r"[A-Za-z0-9]([A-Za-z0-9-]{0,38}[A-Za-z0-9])?", "up to 40 letters, digits and inner hyphens")
]
VaultPath = Annotated[
    str, AfterValidator(lambda path: path.strip("/")), matching(r"[\w.@-]+(/[\w.@-]+)*", "a path in Vault")
]
