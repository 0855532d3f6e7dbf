"""Passwords and hashes among a release's values. They are made once: after that, the release itself remembers them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ..errors import GroundworkError
from ..kube.changed_paths import Path, value_at
from ..passwords import GENERATE, HTPASSWD, htpasswd, new_password
from ..reconcile.parallel import Once
from ..reconcile.values import has_unknown
from .options import Spec
from .records import Record


class Generated:
    def __init__(self, deployed: Mapping[str, Record], seen: Callable[[str], None]) -> None:
        self._deployed = deployed
        self._seen = seen
        self._once = Once()
        # By release and dotted path.
        self.passwords: dict[str, dict[str, str]] = defaultdict(dict)

    def filled(self, spec: Spec, values: dict[str, Any]) -> dict[str, Any]:
        record = self._deployed.get(spec.key)

        def old(path: Path) -> str:
            value = value_at(record.values, path) if record else None
            return value if isinstance(value, str) else ""

        def password(path: Path, given: dict[str, Any]) -> str:
            text = old(path) or self._once((spec.key, path), partial(new_password, given))
            self.passwords[spec.key][".".join(path)] = text
            return text

        def line(path: Path, given: dict[str, Any]) -> str:
            text = value_at(with_passwords, str(given.get("of")).split("."))
            if not text or not isinstance(text, str):
                raise GroundworkError(f"{'.'.join(path)}: {HTPASSWD} needs `of`, the path of a password in the values")
            if has_unknown(text):
                return text
            return self._once((spec.key, path), partial(htpasswd, str(given[HTPASSWD]), text, old(path)))

        with_passwords = self._replaced(values, GENERATE, password, ())
        return self._replaced(with_passwords, HTPASSWD, line, ())

    def _replaced(self, value: Any, marker: str, make: Callable[[Path, Any], str], path: Path) -> Any:
        if not isinstance(value, dict):
            return value
        if marker not in value:
            return {key: self._replaced(item, marker, make, (*path, key)) for key, item in value.items()}
        self._seen(text := make(path, value))
        return text
