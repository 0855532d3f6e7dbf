"""Any order that a stack's graph allows ends in the same place. One that does not shows a missing edge."""

from pathlib import Path

from tests.soak.sample import each_journey
from tests.soak.worlds import WORLDS

SEEDS = range(10)
PLUGINS = Path(__file__).with_name("callback_plugins")


@each_journey(
    ("oci_openshift", "build"),
    ("oci_openshift", "destroy"),
    among=[name for name in WORLDS if name != "helm_releases"],
)
def test_ready_steps_may_be_taken_in_any_order(world, journey, sweep):
    undisturbed, log = world.undisturbed(journey), world.project.directory / "drawn.log"

    def check(seed):
        world.begin(journey)
        log.unlink(missing_ok=True)
        world.project.env |= {"ANSIBLE_CALLBACK_PLUGINS": str(PLUGINS), "LAB_ORDER_SEED": str(seed)}
        run = world.go(journey)
        assert run.code == 0, f"{run.output}\nin this order:\n{log.read_text()}"
        assert log.read_text()
        world.assert_holds(undisturbed.essence)

    sweep(SEEDS, check)
