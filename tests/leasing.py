"""What a lease must do in every target. A test file subclasses `EveryTarget`, and gives the fixture `target`."""

import itertools
import json
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import psutil
import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible_collections.groundwork.platform.plugins.module_utils import lease
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.module_utils.operation import Runtime

from lab.faults import Fault, Faults
from tests.waiting import until

OWNER = "stack/region/Shop_1"


def validated(options, **given):
    checked = ArgumentSpecValidator(options).validate({"owner": OWNER, "part": "lock"} | given)
    assert not checked.error_messages
    return checked.validated_parameters


@dataclass
class Target:
    lab: Any
    faults: Faults
    store: Callable[[], lease.Store]
    # The operations, as faults name them.
    read: str
    create: str
    renew: str
    delete: str
    denial: Fault

    def lease(self, who="ann", **runtime):
        return lease.Lease(self.store(), who, Runtime(**runtime))

    def plant(self, age=0, machine="elsewhere", pid=1):
        """The lease of a holder that renews nothing."""
        store, then = self.store(), int(time.time() - age)
        assert store.create(lease.Record("bob", "token", machine, pid, then, then).entries)
        store.close()

    def remove(self):
        store = self.store()
        until(lambda: store.delete(store.read().version))
        store.close()

    def fail(self, operation, **how):
        self.faults.add(Fault(operation, lease=True, **how))


class Clock:
    """The holder's own, which a test moves on."""

    def __init__(self, monkeypatch):
        self.ahead, real = 0, lease._clock
        monkeypatch.setattr(lease, "_clock", lambda: real() + self.ahead)
        monkeypatch.setattr(lease, "TICK_SECONDS", 0.01)


def why_lost(held):
    try:
        held.require()
    except GroundworkError as error:
        return str(error)
    return ""


class EveryTarget:
    @pytest.fixture
    def clock(self, monkeypatch):
        return Clock(monkeypatch)

    def test_a_second_run_is_refused_or_waits(self, target):
        first, second = target.lease(), target.lease("bob", progress=lambda line: first.release())
        assert first.take(0) is False
        first.require()
        writes = len(target.lab.lease_writes())
        for attempt in (second.take, second.await_free):
            with pytest.raises(GroundworkError, match=r"held by ann since 20.* UTC.*groundwork_lock_timeout"):
                attempt(0)
        assert len(target.lab.lease_writes()) == writes
        # Its first word about the wait ends the other run.
        assert second.take(60) is True
        second.release()
        assert target.lab.leases() == []

    def test_a_lease_from_elsewhere_is_free_once_it_has_expired(self, target):
        target.plant(age=lease.LEASE_SECONDS - 30)
        with pytest.raises(GroundworkError, match="held by bob"):
            target.lease().take(0)
        target.remove()
        target.plant(age=lease.LEASE_SECONDS + 1)
        held = target.lease()
        assert held.take(0) is False
        held.release()
        assert target.lab.leases() == []

    def test_the_lease_of_a_dead_process_is_free_at_once_on_its_machine(self, target):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
            target.plant(machine=lease._machine(), pid=process.pid)
            with pytest.raises(GroundworkError, match="held by bob"):
                target.lease().await_free(0)
            process.kill()
            until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_ZOMBIE)
            assert (target.lease().await_free(0), target.lab.leases()) == (False, [])
        target.plant(machine=lease._machine(), pid=process.pid)
        assert (target.lease().await_free(0), target.lab.leases()) == (False, [])
        target.plant(pid=process.pid)
        with pytest.raises(GroundworkError, match="held by bob"):
            target.lease().take(0)

    def test_a_holder_whose_lease_is_gone_stops_and_leaves_the_next_ones(self, target, clock):
        for successor, reason in ((None, "it was deleted"), (target.plant, "held by bob")):
            held = target.lease()
            held.take(0)
            target.remove()
            if successor:
                successor()
            clock.ahead += lease.RENEW_SECONDS
            assert reason in until(lambda held=held: why_lost(held))
            held.release()
        assert len(target.lab.leases()) == 1

    def test_a_holder_that_cannot_renew_stops_before_others_may_take_over(self, target, clock, monkeypatch):
        held = target.lease()
        held.take(0)
        target.fail(target.renew, status=400, times=None, message="not today")
        clock.ahead += lease.RENEW_SECONDS
        until(lambda: "not today" in held._trouble)
        held.require()
        monkeypatch.setattr(lease, "RENEW_SECONDS", 0.1)
        clock.ahead += lease.WRITE_SECONDS - 30
        assert "not today" in why_lost(held)
        held.release()
        assert target.lab.leases() == []

    def test_a_renewal_has_the_servers_time_whatever_the_holders_clock_did(self, target, clock):
        held, store = target.lease(), target.store()
        held.take(0)
        clock.ahead += lease.RENEW_SECONDS
        moved = lease._clock()
        until(lambda: held._renewed >= moved)
        until(lambda: json.loads(store.read().entries[lease.RECORD])["renewed"] <= time.time(), seconds=20)
        held.release()
        store.close()

    def test_a_late_renewal_counts_only_where_it_is_conditional(self, target, clock):
        held = target.lease()
        held.take(0)
        clock.ahead += 1000
        assert bool(why_lost(held)) is not target.store().compares_and_swaps
        held.release()

    def test_lost_replies_throttles_and_server_errors_are_got_over(self, target, clock):
        lines = []
        target.fail(target.read, throttle=True)
        target.fail(target.create, status=503)
        for operation in (target.create, target.renew, target.delete):
            target.fail(operation, lose_reply=True)
        held = target.lease(progress=lines.append)
        assert held.take(0) is False
        taken = held._renewed

        def is_renewed():
            clock.ahead += 0.3
            return held._renewed > taken

        clock.ahead += lease.RENEW_SECONDS
        until(is_renewed)
        clock.ahead += lease.WRITE_SECONDS - lease.RENEW_SECONDS
        held.require()
        held.release()
        assert (target.lab.leases(), [line for line in lines if "could not" in line]) == ([], [])

    def test_a_release_that_fails_says_so(self, target):
        lines = []
        held = target.lease(progress=lines.append)
        held.take(0)
        target.fail(target.delete, status=400, times=None)
        held.release()
        assert "could not release the lock" in lines[-1]

    def test_a_login_without_the_right_is_told_the_way_out(self, target, monkeypatch):
        monkeypatch.setattr(lease, "LAG_SECONDS", 0.1)
        held = target.lease()
        target.faults.add(replace(target.denial, operation=target.create, lease=True, times=None))
        with pytest.raises(GroundworkError, match="groundwork_lock=false") as refusal:
            held.take(0)
        assert target.store().rights in str(refusal.value)

    def test_a_record_of_another_format_is_left_alone(self, target):
        store = target.store()
        store.create({lease.HOLDER: "bob", lease.RECORD: '{"format": 2}'})
        store.close()
        with pytest.raises(GroundworkError, match="not one that this version can read"):
            target.lease().take(0)
        assert len(target.lab.leases()) == 1

    def test_of_runs_that_race_exactly_one_wins(self, target):
        stores, start = [target.store() for _ in range(3)], threading.Barrier(3)

        def attempt(store):
            held = lease.Lease(store, "run", Runtime())
            start.wait()
            try:
                held.take(0)
            except GroundworkError as error:
                return str(error)
            return held

        with ThreadPoolExecutor(3) as pool:
            for has_dead_holder in itertools.islice(itertools.cycle((False, True)), 8):
                if has_dead_holder:
                    target.plant(age=1000)
                outcomes = list(pool.map(attempt, stores))
                [winner] = [one for one in outcomes if isinstance(one, lease.Lease)]
                assert all("held by run" in one for one in outcomes if one is not winner), outcomes
                winner.release()
                assert target.lab.leases() == []
