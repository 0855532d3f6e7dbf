"""What follows from a region's name. The stacks' functions use this too, so it imports no SDK."""

from __future__ import annotations

_PARTITIONS = {"cn-": "aws-cn", "us-gov-": "aws-us-gov"}


def partition_of(region: str) -> str:
    return next((name for start, name in _PARTITIONS.items() if region.startswith(start)), "aws")


def host_of(service: str, region: str) -> str:
    return f"{service}.{region}.amazonaws.com{'.cn' if partition_of(region) == 'aws-cn' else ''}"
