"""This stack has no filters: the user's list is its module's option."""

from __future__ import annotations

from ..filters import Filter

FILTERS: dict[str, Filter] = {}
