"""Promise 7."""

import signal
from itertools import count

from lab.faults import Fault
from tests.killing import killer
from tests.soak.sample import Vacuous, each_journey


@each_journey(("oci_openshift", "destroy"), ("helm_releases", "upgrade"))
def test_a_run_killed_after_a_write_is_finished_by_the_next(world, journey, sweep):
    undisturbed = world.undisturbed(journey)

    def check(point):
        world.begin(journey)
        writes = count()
        with (
            killer(world.project) as kill,
            world.meddling(lambda call: Fault(after=kill) if call.is_write and next(writes) == point else None),
        ):
            run = world.go(journey)
        # A write that the cloud has refused for a while counts each time, so a run may have a few less.
        assert run.code == -signal.SIGKILL or (run.code == 0 and next(writes) <= point), run.output
        again = world.go(journey)
        assert again.code == 0, again.output
        world.assert_holds(undisturbed.essence)
        if run.code == 0:
            raise Vacuous("the run ended before this write")

    sweep(range(len(undisturbed.writes)), check)
