"""The functions that work out what each part of the stack wants, by their filters' names."""

from __future__ import annotations

from functools import partial

from ..filters import Filter, stated_at_the_top
from . import wanted

# In a patch, null removes a field.
_filter = partial(Filter, tidy=stated_at_the_top)

FILTERS = {
    "flux_objects": _filter(wanted.objects),
    "flux_files": _filter(wanted.files, on_destroy=wanted.no_files),
    "flux_results": _filter(wanted.outputs),
}
