"""What each part's resources may stand on, and what the stack needs on the controller."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..libraries import AWS

STANDS_ON = {
    "cluster": ("aws_eks/network",),
    "postgres": ("aws_eks/network",),
    "storage": ("aws_eks/network",),
    "vms": ("aws_eks/network",),
    "addons": ("aws_eks/cluster",),
}


def libraries(settings: Mapping[str, Any]) -> list[str]:
    return ["kubernetes", *AWS]
