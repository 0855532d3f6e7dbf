"""A chart repository's login from the environment, which is how an AWX credential gives it."""

from __future__ import annotations

import os


def login_for(repository: str | None) -> dict[str, str]:
    """Only for GROUNDWORK_CHARTS_URL and what lies under it, so that no other server is sent the password."""
    url = os.getenv("GROUNDWORK_CHARTS_URL", "").strip().rstrip("/")
    if not (url and repository and f"{repository}/".casefold().startswith(f"{url}/".casefold())):
        return {}
    found = {name: os.getenv(f"GROUNDWORK_CHARTS_{name.upper()}") for name in ("username", "password", "ca_file")}
    return {name: value for name, value in found.items() if value}
