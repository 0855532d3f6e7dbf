import os
import random
import traceback
from collections import Counter, defaultdict
from contextlib import ExitStack, nullcontext

import pytest

from tests.soak.ledger import Ledger, digest, name_of
from tests.soak.sample import Vacuous
from tests.soak.worlds import WORLDS

# `all`, or how many points of each sweep to try.
POINTS = os.environ.get("GROUNDWORK_SWEEP", "1")
SHARD, SHARDS = map(int, os.environ.get("GROUNDWORK_SHARD", "1/1").split("/"))
assert 1 <= SHARD <= SHARDS, "a shard is I/N, with I from 1 to N"
LEDGER = Ledger(folder) if (folder := os.environ.get("GROUNDWORK_LEDGER")) else None


class Worlds(ExitStack):
    """One at a time, since an idle cluster still uses the processor."""

    name = None

    def get(self, name, directory):
        if name != self.name:
            self.close()
            self.name = None
            self.world, self.name = WORLDS[name](directory(name), self), name
        return self.world


@pytest.fixture(scope="package")
def worlds():
    with Worlds() as worlds:
        yield worlds


@pytest.fixture
def world(stack, worlds, tmp_path_factory):
    return worlds.get(stack, tmp_path_factory.mktemp)


def pytest_itemcollected(item):
    if LEDGER and "sweep" in item.fixturenames:
        LEDGER.expect(item.name)


def pytest_runtest_setup(item):
    if LEDGER and LEDGER.is_done(item.name):
        pytest.skip("the ledger has all its points")


def pytest_collection_modifyitems(items):
    places = [index for index, item in enumerate(items) if "world" in getattr(item, "fixturenames", ())]
    by_stack = sorted((items[index] for index in places), key=lambda one: one.callspec.params["stack"])
    for index, item in zip(places, by_stack, strict=True):
        items[index] = item


@pytest.fixture
def sweep(request, stack):
    """Calls a check with a seeded sample of the points, or with all, and goes on after a failure.

    A point's text names it in the ledger, so it holds no random id. A check with nothing to judge raises `Vacuous`.
    """
    test, listed = request.node.name, []

    def sweep(points, check):
        assert not listed, "a test has one sweep"
        points, counts, failures = list(points), Counter(), []
        listed.extend(map(name_of, points))
        assert points and len(set(listed)) == len(listed), "each point needs a name of its own"
        if LEDGER:
            LEDGER.list_points(test, listed)
        order = random.Random(test).sample(points, len(points))
        for point in order if POINTS == "all" else order[: int(POINTS)]:
            name = name_of(point)
            if int(digest(test + name), 16) % SHARDS != SHARD - 1:
                continue
            with LEDGER.claim(test, name) if LEDGER else nullcontext(lambda *_: None) as record:
                if record:
                    outcome, why = _try(check, point)
                    record(outcome, why)
                    counts[outcome] += 1
                    failures += [f"at {name}: {why[-2000:]}"] if outcome == "failed" else []
        request.node.user_properties.append(("sweep", (request.node.originalname, stack, dict(counts))))
        if failures:
            pytest.fail("\n\n".join([f"{len(failures)} of {counts.total()} points failed", *failures]), pytrace=False)

    return sweep


def _try(check, point):
    try:
        check(point)
    except Vacuous as reason:
        return "vacuous", str(reason)
    except (Exception, pytest.fail.Exception) as error:
        return "failed", str(error) if isinstance(error, AssertionError) and error.args else traceback.format_exc()
    return "passed", ""


def pytest_terminal_summary(terminalreporter):
    totals = defaultdict(lambda: defaultdict(Counter))
    for report in (*terminalreporter.stats.get("passed", ()), *terminalreporter.stats.get("failed", ())):
        for test, stack, counts in (value for name, value in report.user_properties if name == "sweep" and value[2]):
            totals[test][stack].update(counts)
    if totals:
        terminalreporter.section("points of this run")
    for test, stacks in sorted(totals.items()):
        cells = [f"{stack} {n} {outcome}" for stack, counts in sorted(stacks.items()) for outcome, n in counts.items()]
        terminalreporter.line(f"{test}: {', '.join(cells)}")
