"""Names the functions that work out what each part of the app_platform stack wants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils.actions import native
from ..plugin_utils.app_platform import facts, mesh, namespaces, outputs, releases, remarks
from ..plugin_utils.app_platform.settings import Settings

Wanted = Callable[..., dict[str, Any]]

FILTERS: dict[str, Wanted] = {
    "app_platform_questions": facts.questions,
    "app_platform_remarks": remarks.remarks,
    "app_platform_basics": namespaces.basics,
    "app_platform_releases": releases.releases,
    "app_platform_mesh": mesh.mesh,
    "app_platform_results": outputs.outputs,
}


def _filter(wanted: Wanted) -> Wanted:
    def apply(given: Any, known: Any, *more: Any) -> dict[str, Any]:
        values = native(given)
        if not values.keys() >= Settings.model_fields.keys():
            return {}
        settings = Settings.restored(values)
        return wanted(settings, facts.Facts(settings, native(known)), *map(native, more))

    return apply


class FilterModule:
    def filters(self) -> dict[str, Wanted]:
        return {name: _filter(wanted) for name, wanted in FILTERS.items()}
