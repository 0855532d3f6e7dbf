"""What each part's resources may stand on, and what the stack needs on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..libraries import AWS, VAULT

STANDS_ON = {
    "storage": ("aws_eks/network",),
    "releases": ("ipa/objects", "ipa/vault", "ipa/secrets", "ipa/policies", "ipa/storage", "ipa/backups"),
    "argocd": ("ipa/git", "ipa/releases"),
}


def libraries(settings: Mapping[str, Any]) -> list[str]:
    scans = settings.get("argo_enabled") and settings.get("runtime_scanner_enabled")
    hashes = scans or settings.get("local_registry_enabled")
    return ["kubernetes", *(AWS if settings.get("uses_aws") else ()), *VAULT, *(["bcrypt"] if hashes else [])]
