"""Two runs at once, a run that is interrupted, and a host that fails beside others."""

import copy
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from lab.faults import Fault
from tests.killing import wait_until_ended
from tests.pausing import Paused
from tests.soak.sample import each_journey, each_stack
from tests.soak.worlds import STACKS
from tests.waiting import until

MEETING_SECONDS = 2
# The other run must have something to write wherever the first stands, since a run with nothing to do needs no lease.
NEXT = {"build": "upgrade", "upgrade": "destroy", "destroy": "upgrade"}
# More requests about a lease than a run makes that does not wait.
LOOKS = 6
LEASE_WRITES = dict.fromkeys(("CreateBucket", "CreateLaunchTemplate", "POST leases"), 1)
LEASE_WRITES |= dict.fromkeys(("DeleteBucket", "DeleteLaunchTemplate", "DELETE leases"), -1)


@each_journey(("oci_openshift", "destroy"))
def test_two_runs_with_different_inputs_never_interleave(world, journey, sweep):
    """The first stands still at a write. A second is refused, and a third waits and then has its way."""
    other, undisturbed = NEXT[journey], world.undisturbed(journey)
    # The end must be that of the two runs in turn.
    world.restore(undisturbed.state)
    world.use_inputs_of(other)
    in_turn = world.go(other)
    assert in_turn.code == 0, in_turn.output
    expected = world.essence()

    def check(kind):
        world.begin(journey)
        first, calls, pauses = Paused(world.project), [], count()
        world.use_inputs_of(other)

        def meddle(call):
            calls.append(call)
            return first.fault if _is_work(call) and _kind(call) == kind and not next(pauses) else None

        with (
            world.meddling(meddle, leases=True),
            ThreadPoolExecutor(1) as pool,
            first.running(lambda project: world.go(journey, project=project)) as is_paused,
        ):
            assert is_paused, "the first run ended without this write"
            world.project.process = None
            second = pool.submit(world.go, other)
            # By the time that it has a worker, what the first had sent has arrived.
            until(lambda: second.done() or (world.project.process and world.project.process.children()))
            since, refused = len(calls), second.result()
            assert refused.code and "Another run is writing here" in refused.text, refused.output
            asked, third = len(calls), pool.submit(world.go, other, lock_timeout=600)
            until(lambda: third.done() or sum(call.is_lease for call in calls[asked:]) > LOOKS, 300)
            assert [call for call in calls[since:] if call.is_write] == []
        assert (first.run.code, third.result().code) == (0, 0), first.run.output + third.result().output
        assert (_outside_a_lease(calls), world.leases()) == ([], [])
        world.assert_holds(expected, but=world.of_the_past)

    sweep(sorted(set(map(_kind, undisturbed.writes))), check)


def _kind(call):
    return f"{call.service} {call.operation}"


def _is_work(call):
    return call.is_write and not call.is_lease


def _outside_a_lease(calls):
    held, outside = 0, []
    for call in calls:
        if call.is_write and call.is_lease:
            held += LEASE_WRITES.get(call.operation, 0)
        outside += [call] if _is_work(call) and not held else []
    return outside


@each_stack()
@pytest.mark.day_two(30)
def test_two_runs_at_once_without_the_lock_leave_no_duplicate(world, sweep):
    """One kind of write is throttled for a while, so that both runs have looked before either has made it."""
    undisturbed = world.undisturbed("build")

    def check(operation):
        world.begin("build")
        asked_at = []

        def hold_back(call):
            asked_at.extend([time.monotonic()] if call.is_write and call.operation == operation else [])
            is_early = asked_at and time.monotonic() < asked_at[0] + MEETING_SECONDS
            return Fault(throttle=True) if is_early and call.operation == operation else None

        with world.meddling(hold_back), ThreadPoolExecutor() as pool:
            projects = world.project, copy.copy(world.project)
            runs = list(pool.map(lambda one: one.attempt("site.yml", lock=False), projects))
        if any(run.code for run in runs):
            run = world.go("build")
            assert run.code == 0, "\n".join(one.output[-1200:] for one in (*runs, run))
        world.assert_holds(undisturbed.essence)

    sweep(sorted({call.operation for call in undisturbed.writes}), check)


@each_stack("helm_releases", among=STACKS)
def test_ctrl_c_ends_a_run_whose_server_does_not_answer(world, sweep):
    undisturbed = world.undisturbed("build")

    def check(_):
        world.begin("build")
        point = len(undisturbed.writes) // 2
        writes, ended, workers, programs = count(), threading.Event(), set(), set()

        def interrupt():
            workers.update(world.project.process.children(recursive=True))
            programs.update(workers - set(world.project.process.children()))
            world.project.process.send_signal(signal.SIGINT)
            ended.wait(120)

        with world.meddling(lambda call: Fault(after=interrupt) if call.is_write and next(writes) == point else None):
            try:
                run = world.go("build")
                for worker in workers - programs:
                    wait_until_ended(worker)
            finally:
                ended.set()
            # Helm has had the signal, and needs its server to close the release's record.
            for program in programs:
                wait_until_ended(program)
        assert run.code and workers, run.output
        assert [path for path in (world.project.directory / ".ansible/tmp").rglob("*") if path.is_file()] == []
        run = world.go("build")
        assert run.code == 0, run.output
        world.assert_holds(undisturbed.essence)

    sweep(["halfway"], check)


@each_stack(among=["oci_openshift", "aws_eks"])
def test_one_clusters_failure_does_not_stop_the_other(world, sweep):
    names = {"oci_openshift": {"cluster_name": "doomed", "zone_dns": "example.org"}, "aws_eks": {"prefix": "doomed"}}
    whole = world.undisturbed("build").essence

    def check(_):
        world.begin("build")
        project = world.project
        project.hosts["a_doomed"] = dict(project.hosts["cluster"])
        project.set("a_doomed", **names[project.group])
        refusal = Fault(status=400, code="LimitExceeded")
        with world.meddling(lambda call: refusal if call.is_write and "doomed" in call.text else None):
            run = world.go("build")
        assert ("Record of a_doomed: failed" in run.text, "Record of cluster: succeeded" in run.text) == (True, True)
        world.assert_holds(whole)

    sweep(["its first write"], check)
