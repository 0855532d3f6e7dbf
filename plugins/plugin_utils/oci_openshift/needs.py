"""What each part's resources may stand on, and what the stack needs on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

STANDS_ON = {
    "load_balancers": ("oci_openshift/network",),
    "dns": ("oci_openshift/load_balancers",),
    "nodes": tuple(f"oci_openshift/{part}" for part in ("tags", "network", "iam", "load_balancers", "dns", "image")),
}


def libraries(settings: Mapping[str, Any]) -> list[str]:
    return ["oci", "kubernetes"] if settings.get("removed_workers") else ["oci"]
