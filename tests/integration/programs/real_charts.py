"""GROUNDWORK_REAL_CHARTS names a folder with each chart unpacked under its name, as by `helm pull --untar`."""

import copy
import os

import pytest

FOLDER = os.environ.get("GROUNDWORK_REAL_CHARTS", "")
IF_AT_HAND = pytest.mark.skipif(not FOLDER, reason="GROUNDWORK_REAL_CHARTS is not set")


def with_other_leaf(values, path, others):
    """`others` has the next value for a text of which the chart takes only some."""
    place = values = copy.deepcopy(values)
    for key in path:
        holder, key = place, int(key) if isinstance(place, list) else key
        place = holder[key]
    holder[key] = not place if isinstance(place, bool) else others.get(place, place + type(place)(1))
    return values
