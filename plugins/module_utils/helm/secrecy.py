"""Which text of a release's objects a plan may show."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..kube.changed_paths import Path
from ..kube.cluster import Object
from ..kube.merge import is_known_to_helm
from ..kube.places import (
    is_common,
    is_free_form,
    is_harmless_under_any_name,
    is_never_secret,
    is_secret_by_name,
    is_secret_flag,
    is_setting,
    names_a_secret,
    origin_of,
)
from ..kube.secrets import contents
from ..kube.texts import Texts, assignments_in, credentials_in, letters_in, suspects_in, without_checksums
from ..reconcile.values import UNKNOWN
from .decoys import Derived
from .fields import SCHEMA, changed_fields
from .values import HIDDEN, Sorted

# The name before a value, as in "--port=" or "  host: ".
_LEAD = re.compile(r"""\s*+(- )?["']?[\w./-]++["']?\s*+(=|: )\s*+""")
_CHECKSUM = re.compile(r"checksum|hash|sha(1|256|512)|md5", re.IGNORECASE)
# A shorter one is too likely to be some other word of the chart's.
_SHORTEST_SPREAD = 6


@dataclass(frozen=True)
class Line:
    """A value, an item of a list, or a line of a longer text."""

    text: str
    # Without checksums, which can go and leave the rest.
    clean: str
    # The name that it begins with, if that may be shown.
    lead: str
    is_secret: bool
    is_hidden: bool
    # The server that a hidden URL names, if that may be shown.
    origin: str

    @property
    def masked(self) -> str:
        # All of the value goes. What stood around a gap could tell what was in it.
        return f"{self.lead}{HIDDEN}"

    @property
    def shown(self) -> str:
        return f"{self.lead}{self.origin}{HIDDEN}" if self.is_hidden else self.clean


class Secrecy:
    def __init__(self, key: str, values: Sorted, objects: Sequence[Object], derived: Derived | None = None) -> None:
        self._derived = derived or Derived()
        # The plan shows the objects' names anyway.
        names = " ".join({f"{one['metadata'].get('name')} namespace" for one in objects})
        secret, opaque = set(values.secret), {text for text in values.opaque if text not in names}
        # A Secret also holds such things as a user's name and a port. As parts of other words, these tell nothing.
        self._whole: set[str] = set()
        for one in objects:
            for name, text in _held_by(one):
                if not is_never_secret(text):
                    is_plain = (is_common(text) or len(text) < _SHORTEST_SPREAD) and not names_a_secret(name)
                    (self._whole if is_plain else secret).add(text)
        inside = {found for text in secret | opaque for found in credentials_in(text)}
        secret |= {text for text in inside if len(text) >= _SHORTEST_SPREAD and not is_common(text)}
        self._switches = values.switches
        self._secret, self._opaque = Texts(secret | values.switches, also_cut=True), Texts(opaque | self._whole)
        # Not what the release's own name shows anyway.
        in_key = {text for text in secret if text in key}
        self._in_names = Texts(secret - in_key, also_cut=True) if in_key else self._secret
        self._open = {word for text in values.open for word in re.findall("[A-Za-z0-9]{8,}", text)}
        # Such as the id of a subnet or a certificate, which looks like a checksum.
        self._ids = self._open | {word for text in values.opaque for word in re.findall(r"\b[0-9a-f]{8,17}\b", text)}
        self._names: dict[str, str] = {}

    def name(self, name: str) -> str:
        """Of an object or a key. The words before a secret stay, so that one can still find it."""
        if name not in self._names:
            starts = [*self._in_names.found_in([name]).values(), *self._suspects(name)]
            starts += [letters_in(self._derived.names[name])] if name in self._derived.names else []
            kept = re.match(rf"([\W_]*+[^\W_]){{0,{min(starts, default=0)}}}[-.]?", name)
            words = re.match(r"([a-zA-Z0-9]++[-.])*", kept[0] if kept else "")
            self._names[name] = f"{words[0] if words else ''}{HIDDEN}" if starts else self._clean(name)
        return self._names[name]

    def lines(self, path: Path, lines: Sequence[str], *, built_in: bool, stated: Collection[str] | None) -> list[Line]:
        """`stated` has what the chart ever wrote in this object. Anything else, somebody may have typed."""
        is_free = is_free_form(path, built_in=built_in)
        is_checksum = path[-2:-1] in (("annotations",), ("labels",)) and bool(_CHECKSUM.search(path[-1]))
        is_named = is_checksum or is_secret_by_name(path, built_in=built_in)
        found, doubted = self._secret.found_in(lines), self._opaque.found_in(lines) if is_free else {}
        told = []
        for number, text in enumerate(lines):
            follows_a_flag = number > 0 and is_secret_flag(lines[number - 1]) and not text.startswith("-")
            # Where each thing to hide begins, counted in letters and digits.
            secret = [found[number]] if number in found else []
            secret += [0] if (is_named or follows_a_flag) and not is_harmless_under_any_name(text) else []
            secret += [0] if text.strip() in self._whole or f"{path[-1]}: {text}" in self._switches else []
            if (instead := self._derived.lines.get((path, text))) is not None:
                secret.append(letters_in(lead_of(text)) if lead_of(text) in map(lead_of, instead) else 0)
            secret += [letters_in(lead_of(text))] if is_free and self._derived.is_unknown else []
            is_image = path[-1] == "image" and "://" not in text
            secret += [] if is_image else self._suspects(text, is_free=is_free)
            opaque, lead = [doubted[number]] if number in doubted else [], lead_of(text)
            if is_free and stated is not None and text not in stated:
                lead = lead if lead in stated else ""
                opaque += [] if is_setting(text.removeprefix(lead).strip()) else [letters_in(lead)]
            if text == UNKNOWN or not text.strip():
                secret = opaque = []
            lead = self._clean(lead) if all(start >= letters_in(lead) for start in secret + opaque) else ""
            origin = origin_of(text.removeprefix(lead_of(text))) if opaque and not secret else ""
            origin = "" if lead != lead_of(text) or self._opaque.found_in([origin]) else origin
            clean = text if is_image else self._clean(text)
            told.append(Line(text, clean, lead, bool(secret), bool(secret or opaque), origin))
        return told

    def _clean(self, text: str) -> str:
        return without_checksums(text, self._ids, HIDDEN)

    def _suspects(self, text: str, *, is_free: bool = False) -> list[int]:
        starts = [*suspects_in(text, self._open), *(start for start, _ in assignments_in(text if is_free else ""))]
        return [letters_in(text[: min(starts)])] if starts else []


def lead_of(text: str) -> str:
    return found[0] if (found := _LEAD.match(text)) and text[found.end() :].strip("= ") else ""


def _held_by(one: Object) -> Iterator[tuple[str, str]]:
    """The contents of a Secret with their keys, and what other objects hold under a name such as PASSWORD."""
    if one.get("kind") == "Secret":
        for field in ("data", "stringData"):
            held = one.get(field)
            for key, value in held.items() if isinstance(held, dict) else ():
                texts = contents({"kind": "Secret", field: {key: value}})
                # Its base64 is looked for anyway.
                yield from ((str(key), text) for text in texts - {value} or texts if text and UNKNOWN not in text)
        return
    built_in = is_known_to_helm(one["apiVersion"])
    for path, _, value in changed_fields(None, one):
        is_text = isinstance(value, str) and len(value) >= _SHORTEST_SPREAD and UNKNOWN not in value
        is_named = is_text and SCHEMA not in path and is_secret_by_name(path, built_in=built_in)
        if is_named and not is_harmless_under_any_name(value):
            yield "", value
