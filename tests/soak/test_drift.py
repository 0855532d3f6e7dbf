"""Promises 3 and 5."""

import re

from tests.soak.sample import Vacuous, each_stack
from tests.soak.worlds import STACKS
from tests.soak.worlds.world import differences

REMOVAL = re.compile(r"DELETE|Delete|Terminate|Detach|Revoke|Disassociate|Release|Remove")


def assert_repaired_or_refused(world, damaged):
    whole = world.undisturbed("build").essence
    # With -v, the plan folds no lines.
    run = world.go("settled", "-v")
    if run.code and "groundwork_allow_delete" in run.text:
        world.assert_holds(damaged)
        return
    if run.code and "Helm's Secrets hold no record of this release" in run.text:
        # Its record may be in another of Helm's stores, so the run asks before it takes the objects.
        world.assert_holds(damaged)
        run = world.go("settled", "-v", adopt="true")
    assert run.code == 0, run.output
    if "has lost the secret that held its password" in run.text:
        # Nobody can read it back, and a new one would lock its clients out.
        assert all("password" in line or "secret" in line.lower() for line in differences(whole, damaged))
        world.assert_holds(damaged)
        return
    assert run.plan, "\n".join(differences(whole, damaged)[:20])
    world.assert_holds(whole, but=world.of_the_past)
    assert not (unplanned := world.unplanned(damaged, world.essence(), run.plan)), "\n".join(unplanned)


@each_stack("helm_releases")
def test_what_is_deleted_by_hand_is_named_and_made_again(world, sweep):
    """Each deletion that a destroy sends, alone. What a server refuses, nobody could delete."""
    whole = world.undisturbed("build").essence
    writes = world.undisturbed("destroy").writes
    world.begin("settled")
    removals = world.by_name(call for call in writes if REMOVAL.match(call.operation))

    def check(name):
        world.begin("settled")
        if not removals[name].replay():
            raise Vacuous("the server refuses it")
        world.save()
        if not differences(whole, damaged := world.essence()):
            raise Vacuous("nothing is missing afterwards")
        assert_repaired_or_refused(world, damaged)

    sweep(sorted(removals), check)


@each_stack("oci_openshift")
def test_an_edit_to_each_resource_is_named_and_undone(world, sweep):
    def check(_):
        world.begin("settled")
        world.edit_everything()
        assert_repaired_or_refused(world, world.essence())

    sweep(["all at once"], check)


@each_stack(among=STACKS)
def test_look_alikes_outlive_an_upgrade_and_a_destroy(world, sweep):
    def check(_):
        ends = {journey: world.undisturbed(journey).essence for journey in ("build", "upgrade", "destroy")}
        world.begin("settled")
        world.plant_look_alikes()
        world.save()
        theirs = [line[2:] for line in differences(ends["build"], world.essence()) if line[0] == "+"]
        assert theirs
        world.set(world.upgrade)
        for journey in ("upgrade", "destroy"):
            run = world.go(journey)
            assert run.code == 0, run.output
            assert [line for line in differences(theirs, world.essence()) if line[0] == "-"] == []

    sweep(["all at once"], check)
