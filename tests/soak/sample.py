"""Which sweeps `make test` has time for."""

from itertools import product

import pytest

from tests.soak.worlds import JOURNEYS, WORLDS
from tests.variants import exhaustive


class Vacuous(Exception):
    """The point's fault did not come about, so nothing was judged. The text says why."""


def each_stack(*sampled, among=WORLDS):
    return pytest.mark.parametrize("stack", [one if one in sampled else exhaustive(one) for one in among])


def each_journey(*sampled, among=WORLDS, journeys=JOURNEYS):
    pairs = product(among, journeys)
    return pytest.mark.parametrize(("stack", "journey"), [one if one in sampled else exhaustive(*one) for one in pairs])
