"""The one import of Oracle's SDK. It is guarded, or a missing SDK would abort a run that never uses it."""

from __future__ import annotations

from ..needs import require

try:
    # Named here so that Ansible loads them once, before it forks a worker for each task.
    import oci
    import oci.core
    import oci.dns
    import oci.identity
    import oci.load_balancer
    import oci.object_storage
    import oci.work_requests
    from cryptography.hazmat.primitives import serialization
except ImportError:
    oci = serialization = None  # type: ignore[assignment]


def require_sdk() -> None:
    require({"oci": oci})
