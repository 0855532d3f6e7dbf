"""Promise 10, for a holder that stands still until its lease has gone to another run."""

import copy
from contextlib import suppress
from itertools import count

import psutil
from ansible_collections.groundwork.platform.plugins.module_utils.lease import LEASE_SECONDS

from lab.faults import Fault
from tests.pausing import Paused
from tests.soak.machines import Clock
from tests.soak.sample import Vacuous, each_journey
from tests.soak.test_runs import NEXT
from tests.soak.worlds import STACKS
from tests.waiting import until

STALL_SECONDS = LEASE_SECONDS + 10
RELEASE = "the release of its lease"


def is_idle(playbook):
    """No thread is between its look at the lease and its request. Nothing could stop that request."""
    with suppress(psutil.NoSuchProcess):
        threads = [thread for process in playbook.children(recursive=True) for thread in process.threads()]
        return all(psutil.Process(thread.id).status() != psutil.STATUS_RUNNING for thread in threads)
    return False


def artifacts_of(project):
    files = (path for path in (project.directory / "artifacts").rglob("*") if path.is_file())
    return {path.name: path.read_text() for path in files if path.name != "records.jsonl"}


@each_journey(among=STACKS)
def test_a_holder_that_stalls_past_its_lease_writes_no_more(world, journey, sweep):
    clock, much_later, other = Clock(world.directory), Clock(world.directory, 7200), NEXT[journey]

    def check(point):
        (kind, is_throttled), calls, stalls = (point[0], point[1] == "throttled"), [], count()
        world.begin(journey)
        clock.set(0)
        first = Paused(world.project)
        clock.give_to(first.project)
        world.use_inputs_of(other)

        def meddle(call):
            calls.append(call)
            is_release = call.is_lease and call.operation.lower().startswith("delete")
            here = RELEASE if is_release else not call.is_lease and f"{call.service} {call.operation}"
            if not (call.is_write and here == kind) or next(stalls):
                return None
            # Meanwhile, no other request is answered.
            until(lambda: all(is_idle(first.project.process) for _ in range(3)))
            first.fault.after()
            return Fault(throttle=True) if is_throttled else None

        with world.meddling(meddle, leases=True), first.running(lambda it: world.go(journey, project=it)) as is_paused:
            if not is_paused:
                raise Vacuous("the first run ended without this write")
            world.skip(STALL_SECONDS)
            clock.set(STALL_SECONDS)
            # A release that was left pending is recovered only after twice its timeout.
            has_helm = any(call.service == "helm" for call in calls)
            second = world.go(other, project=much_later.give_to(copy.copy(world.project)) if has_helm else None)
            assert second.code == 0, second.output
            world.save()
            since, essence, artifacts = len(calls), world.essence(), artifacts_of(world.project)
        late = [f"{call.service} {call.operation}" for call in calls[since:] if call.is_write and not call.is_lease]
        assert late == [], f"{first.run.output}\nit went on with {late}"
        assert kind == RELEASE or "This run has lost its lock" in first.run.text, first.run.output
        assert (artifacts_of(world.project), world.leases()) == (artifacts, [])
        world.assert_holds(essence)

    # A lease is looked at by each service's client, and not by each call. So only the upgrade takes all of its calls.
    writes = world.undisturbed(journey).writes
    kinds = [f"{call.service} {call.operation}" for call in writes]
    by_service = {kind.split()[0]: kind for kind in sorted(kinds)}
    if journey == "upgrade":
        points = [(kind, "accepted") for kind in (*sorted(set(kinds)), RELEASE)]
        sweep(points + [(kind, "throttled") for kind in by_service.values()], check)
    else:
        sweep([(kind, "accepted") for kind in by_service.values()], check)
