"""The one import of hvac and community.hashi_vault. It is guarded, or their lack would abort a run without Vault."""

from __future__ import annotations

import sys

from ..errors import GroundworkError

try:
    import hvac  # type: ignore[import-untyped]
    import requests
    import urllib3
except ImportError:
    hvac = requests = urllib3 = None  # type: ignore[assignment]

try:
    from ansible_collections.community.hashi_vault.plugins.module_utils import (  # type: ignore[import-not-found]
        _authenticator,
        _connection_options,
        _hashi_vault_common,
    )

    authenticator, connection, common = _authenticator, _connection_options, _hashi_vault_common
except ImportError:
    authenticator = connection = common = None


def require_sdk() -> None:
    needs = (
        (hvac, "The Python package hvac", f"{sys.executable} -m pip install hvac"),
        (common, "The collection community.hashi_vault", "ansible-galaxy collection install community.hashi_vault"),
    )
    if missing := [f"{what} is missing. Install it with: {command}" for found, what, command in needs if not found]:
        raise GroundworkError("\n".join(missing))
