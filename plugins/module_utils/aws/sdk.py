"""The one import of AWS's SDK. It is guarded, or a missing SDK would abort a run that never uses it."""

from __future__ import annotations

import gzip
import json
from contextlib import suppress
from typing import Any

from ..prerequisites import require
from . import utilities

try:
    import boto3
    import botocore.config
    import botocore.configloader
    import botocore.credentials
    import botocore.exceptions
    import botocore.loaders
    import botocore.session
except ImportError:
    boto3 = botocore = None


class _WithoutProse:
    """Loads the SDK's descriptions without their documentation, which takes much memory."""

    def exists(self, path: str) -> bool:
        return botocore.loaders.JSONFileLoader().exists(path)

    def load_file(self, path: str) -> Any:
        for suffix, opened in ((".json", open), (".json.gz", gzip.open)):
            with suppress(FileNotFoundError), opened(path + suffix, "rb") as file:
                return json.load(file, object_hook=_without_prose)
        return None


def _without_prose(entry: dict[str, Any]) -> dict[str, Any]:
    if isinstance(entry.get("documentation"), str):
        entry["documentation"] = ""
    return entry


# Shared by all sessions, so that the services' descriptions are parsed once.
LOADER = botocore.loaders.Loader(file_loader=_WithoutProse()) if botocore else None


def require_sdk() -> None:
    require({"boto3": boto3, "amazon.aws": utilities.connection})


def new_session() -> Any:
    session = botocore.session.Session()
    session.register_component("data_loader", LOADER)
    return session


def preload(*services: str) -> None:
    """For an action plugin, which Ansible imports once before it forks a worker for each task."""
    if LOADER is None:
        return
    for name in ("endpoints", "partitions", "sdk-default-configuration"):
        LOADER.load_data_with_path(name)
    for service in services:
        # The SDK's cache goes by the arguments as they are written.
        version = LOADER.load_service_model(service, "service-2", api_version=None)["metadata"]["apiVersion"]
        LOADER.load_service_model(service, "endpoint-rule-set-1", api_version=None)
        with suppress(botocore.exceptions.DataNotFoundError):
            LOADER.load_service_model(service, "paginators-1", version)
