"""Names the functions that work out what each part of the flux stack wants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils.actions import native
from ..plugin_utils.flux import wanted
from ..plugin_utils.flux.settings import Identity, Settings

Wanted = Callable[..., dict[str, Any]]

FILTERS: dict[str, Wanted] = {
    "flux_objects": wanted.objects,
    "flux_files": wanted.files,
    "flux_results": wanted.outputs,
}
ON_DESTROY: dict[str, Wanted] = {"flux_files": wanted.no_files}


def _filter(name: str) -> Wanted:
    def apply(given: Any, more: Any) -> dict[str, Any]:
        values = native(given)
        if not values.keys() >= Settings.model_fields.keys():
            return ON_DESTROY[name](Identity.restored(values)) if name in ON_DESTROY else {}
        # Only at the top: in a patch, null removes a field.
        options = FILTERS[name](Settings.restored(values), native(more))
        return {key: value for key, value in options.items() if value is not None}

    return apply


class FilterModule:
    def filters(self) -> dict[str, Wanted]:
        return {name: _filter(name) for name in FILTERS}
