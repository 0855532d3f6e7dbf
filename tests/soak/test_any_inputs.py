"""Promises 2, 3 and 6, for random inputs."""

import random
import re

from tests.soak.sample import each_stack
from tests.soak.worlds import STACKS

SEEDS = range(6)


@each_stack("helm_releases", among=STACKS)
def test_building_a_and_then_b_ends_like_building_b(world, sweep):
    def build(inputs):
        world.begin("build")
        world.set(inputs)
        run = world.go("build")
        assert run.code == 0, run.output
        world.save()
        return world.essence()

    def check(seed):
        dice = random.Random(seed)
        first, second = ({name: dice.choice(values) for name, values in world.choices.items()} for _ in range(2))
        direct, before = build(second), build(first)
        world.set(second)
        run = world.go("upgrade", "-v")
        if leave := re.findall(r"list (\S+) in groundwork_allow_delete", run.text):
            world.assert_holds(before)
            leave += world.project.variables.get("groundwork_allow_delete", [])
            run = world.go("upgrade", "-v", allow_delete=",".join(leave))
        if run.code:
            assert "is refused, and nothing was changed" in run.text, run.output
            world.assert_holds(before)
            return
        world.assert_holds(direct, but=world.of_the_past)
        assert world.unplanned(before, world.essence(), run.plan) == []
        again = world.go("upgrade")
        assert (again.code, again.plan) == (0, []), again.output

    sweep(SEEDS, check)
