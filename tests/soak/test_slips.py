"""Promises 1, 6 and 11, for each slip in each input of the shipped inventories."""

import re
import zlib
from contextlib import ExitStack
from functools import cache

import pytest

from tests.soak.sample import Vacuous, each_stack
from tests.soak.slips.inventories import HOSTS
from tests.soak.slips.judge import entries_of, faults_in_plan, faults_in_run
from tests.soak.slips.points import slips_of
from tests.soak.slips.sealed import can_seal, sealed

# Of so many plans that change something, or are refused for that, one is also run.
ONE_IN = 8
NO_WAY_OUT = re.compile(r"[nN]etwork is unreachable|name resolution|resolve hostname|dial udp")


@pytest.fixture
def ask(stack, tmp_path):
    """The host is built when it is first asked for."""
    if not can_seal():
        pytest.skip("slips run only where they have no network, and `unshare` can make no such namespace here")
    with ExitStack() as running:
        lab = cache(lambda: running.enter_context(sealed(stack, tmp_path)))
        yield lambda *request: lab()(*request)


@each_stack("demo_openshift", among=HOSTS)
def test_a_slip_is_refused_or_harmless_or_its_harm_is_named(stack, ask, sweep):
    def check(title):
        planned = ask("plan", title)
        plan, text = planned["plan"], planned["text"]
        assert planned["writes"] == 0, text
        if planned["code"]:
            assert not re.search(r"Task failed: (?!Action failed)|Unexpected Exception", text), f"it crashed: {text}"
            if NO_WAY_OUT.search(text):
                raise Vacuous("it falls back on an address outside the lab")
        else:
            assert not slips_of(stack)[title].must_be_refused, f"the misspelt name is accepted: {text}"
            assert plan, f"the host was left out: {text}"
            assert "taken to have no cluster" not in text, "no run can carry out this plan"
            assert not (faults := faults_in_plan(plan)), "\n".join(faults)
        if plan and entries_of(plan) and zlib.crc32(title.encode()) % ONE_IN == 0:
            run = ask("apply", title)
            if planned["code"]:
                assert (bool(run["code"]), run["writes"]) == (True, 0), run["text"]
            assert not (faults := faults_in_run(plan, run["changed"])), "\n".join(faults)

    sweep(slips_of(stack), check)


@each_stack(among=["demo_addons"])
def test_the_judge_objects_to_a_silent_plan_and_to_lost_data(ask):
    title = "addons.yml: helm_releases.3 dropped"
    plan, changed = ask("plan", title)["plan"], ask("apply", title)["changed"]
    assert faults_in_plan(plan) + faults_in_run(plan, changed) == []
    for entry in entries_of(plan):
        entry["consequences"] = []
    assert "releases/shop/web: deletes a Deployment" in faults_in_plan(plan)
    assert 'addons: - shop/web deployments/web.kind: "Deployment"' in faults_in_run(plan, changed)

    title = "addons.yml: helm_releases.0.namespace mistyped"
    plan = ask("plan", title)["plan"]
    assert "releases/shop/database: deletes a PersistentVolumeClaim, which holds data" in faults_in_plan(plan)
    changed = ask("apply", title, "-e", "groundwork_allow_delete=releases/shop/database")["changed"]
    assert any("persistentvolumeclaims/database-data" in fault for fault in faults_in_run(plan, changed))
