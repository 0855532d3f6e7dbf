"""A stack's function as a filter: from the settings as a task sees them, to a module's options."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .stacks import Stack

Wanted = Callable[..., dict[str, Any]]


def stated(value: Any) -> Any:
    """To a module, an option that is null is not the same as one that is left out."""
    if isinstance(value, dict):
        return {name: stated(item) for name, item in value.items() if item is not None}
    return list(map(stated, value)) if isinstance(value, list | tuple) else value


def stated_at_the_top(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def with_nulls(options: dict[str, Any]) -> dict[str, Any]:
    """To Helm and to whoever reads the outputs, null means something."""
    return options


@dataclass(frozen=True)
class Filter:
    wanted: Wanted
    # A destroy wants nothing, but may have to know where to look. This gets only the stack's identity.
    on_destroy: Wanted = lambda identity: {}
    tidy: Callable[[dict[str, Any]], dict[str, Any]] = stated
    # Makes the function's second argument, from the settings and the filter's first.
    facts: Callable[[Any, Any], Any] | None = None

    def apply(self, stack: Stack, values: dict[str, Any], *more: Any) -> dict[str, Any]:
        if not values.keys() >= stack.settings.model_fields.keys():
            return self.tidy(self.on_destroy(stack.identity.restored(values)))
        settings = stack.settings.restored(values)
        if self.facts:
            more = self.facts(settings, more[0]), *more[1:]
        return self.tidy(self.wanted(settings, *more))
