"""Field values that are compared, and that a plan must not print."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field

from ..redaction import MASK


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Password:
    text: str = field(repr=False)

    def __str__(self) -> str:
        return MASK


@dataclass(frozen=True)
class Script:
    """User data, which may hold anything."""

    text: str = field(repr=False)

    def __str__(self) -> str:
        return f"a script with the digest {digest(self.text)}" if self.text else "(none)"
