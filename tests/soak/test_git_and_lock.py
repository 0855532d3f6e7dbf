"""Promises 8 and 10, for the requests that the other sweeps spare: those of the lease, and Git's."""

import copy
import signal
import threading
from collections import Counter

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.lease import LEASE_SECONDS, RENEW_SECONDS

from lab.faults import Fault
from tests.killing import killer
from tests.soak.machines import Clock
from tests.soak.sample import Vacuous, each_stack
from tests.soak.secret_inputs import over_https
from tests.soak.test_refusals import WORDS, denial
from tests.waiting import until

# Each with how many times in a row it comes. A denial stays.
TROUBLES = {
    "denied": (None, 1000),
    "throttled": (Fault(throttle=True, message=WORDS), 2),
    "5xx": (Fault(status=503, message=WORDS), 2),
    "lost reply": (Fault(lose_reply=True), 1),
}
# For each store of a lease, a stack that uses it, and a small change.
CHANGES = {
    "oci_openshift": {"compute_count": 4},
    "aws_eks": {"default_public_access_cidrs": ["98.76.54.0/24"]},
    "helm_releases": {"web": {}, "old": {"namespace": "legacy", "values": {"a": "b"}}},
}


class Trouble:
    def __init__(self, name):
        (self._fault, self._times), self.hits = TROUBLES[name], 0

    def hit(self, call):
        self.hits += 1
        return (self._fault or denial(call.service)) if self.hits <= self._times else None


class Holding:
    """One run, whose first write is answered only once its lease was due for renewal."""

    def __init__(self, world, clock, kind=None, trouble="denied"):
        self.world, self.clock, self.kind, self.trouble = world, clock, kind, Trouble(trouble)
        self.is_lapsing = trouble == "denied" and kind and kind[0] == "renewing"
        self.stage, self.kinds, self.unleased = "taking", {}, []
        self._renewing = threading.Event()

    def go(self):
        self.clock.set(0)
        with self.world.meddling(self._meddle, leases=True):
            return self.world.go("upgrade", project=self.clock.give_to(copy.copy(self.world.project)))

    def _meddle(self, call):
        if not call.is_lease:
            self.unleased += [call] if call.is_write and self.stage == "releasing" else []
            if call.is_write and self.stage == "taking":
                self.stage = "renewing"
                return Fault(after=self._outlast)
            return None
        if self.stage == "renewing" and call.operation.lower().startswith("delete"):
            self.stage = "releasing"
        # On Kubernetes, a dry run finds out where a lease may be.
        kind = self.stage, call.operation + " (dry run)" * ("dryRun" in call.text)
        self.kinds[kind] = None
        if self.stage == "renewing" and (call.is_write or kind == self.kind):
            self._renewing.set()
        return self.trouble.hit(call) if kind == self.kind else None

    def _outlast(self):
        self.unleased += [] if self.world.leases() else ["its first write"]
        self.clock.set(RENEW_SECONDS + 1)
        self._renewing.wait(60)
        if self.is_lapsing:
            # By its second try, the run has read the first denial.
            until(lambda: self.trouble.hits > 1)
            self.clock.set(LEASE_SECONDS - 25, races=True)


@each_stack(among=CHANGES)
def test_each_request_of_a_lease_meets_each_trouble(world, stack, sweep):
    """Each run finds the lease of one that was killed, so it clears that, takes its own, renews and releases it."""
    clock = Clock(world.directory)

    def begin():
        world.begin("settled")
        world.set(CHANGES[stack])

    begin()
    with killer(world.project) as kill:
        after_taking = lambda call: Fault(after=kill) if call.is_lease and call.is_write else None  # noqa: E731
        with world.meddling(after_taking, leases=True):
            assert world.go("upgrade").code == -signal.SIGKILL
    start, before, undisturbed = world.save(), world.essence(), Holding(world, clock)
    run = undisturbed.go()
    assert run.code == 0, run.output
    world.save()
    expected = world.essence()

    def check(point):
        begin()
        world.restore(start)
        assert world.leases()
        holding = Holding(world, clock, *point)
        run = holding.go()
        if not holding.trouble.hits:
            raise Vacuous("the run made no such request")
        assert holding.unleased == []
        assert run.code == 0 or point[1] == "denied", run.output
        if point[1] == "denied" and point[0][0] == "taking":
            # OCI denies with the status of an absence, so there a run may only know which right it needs.
            assert run.code and "groundwork_lock=false" in run.text, run.output
            assert WORDS in run.text or stack == "oci_openshift", run.output
            world.assert_holds(before)
        elif run.code:
            assert "This run has lost its lock" in run.text, run.output
            assert WORDS in run.text or "`manage buckets`" in run.text, run.output
        assert run.code or not world.leases() or "could not release the lock" in run.text, run.output
        if run.code or world.leases():
            world.skip(LEASE_SECONDS)
            again = world.go("upgrade")
            assert again.code == 0, again.output
        world.assert_holds(expected)

    sweep([(kind, trouble) for kind in sorted(undisturbed.kinds) for trouble in TROUBLES], check)


@each_stack(among=["flux"])
@pytest.mark.parametrize("transport", ["ssh", "https"])
def test_each_request_to_git_meets_each_trouble(world, transport, sweep):
    """All stacks reach Git through one module. A request is known by its kind, and by how many of those came before."""

    def go(meddle):
        if transport == "https":
            over_ssh = dict.fromkeys(("git_ssh_key_file", "git_known_hosts_file"))
            world.set(over_ssh | over_https(world.git, str) | {"git_push_url": world.git.https_url})
        seen = Counter()

        def numbered(call):
            seen[call.operation] += call.service == "git"
            return meddle(call, (call.operation, seen[call.operation])) if call.service == "git" else None

        with world.meddling(numbered):
            return world.go("upgrade")

    requests = []
    world.begin("upgrade")
    commits, run = len(world.git.commits()), go(lambda _, request: requests.append(request))
    assert run.code == 0, run.output
    world.save()
    expected = world.essence()

    def check(point):
        (kind, number), trouble = point[0], Trouble(point[1])
        world.begin("upgrade")
        run = go(lambda call, request: trouble.hit(call) if request[0] == kind and request[1] >= number else None)
        assert trouble.hits
        if run.code:
            # Over SSH, nothing tells a server's passing error from a refusal.
            assert point[1] == "denied" or (point[1], transport) == ("5xx", "ssh"), run.output
            # Git shows the body of a refused GET, and only the status of a refused POST.
            assert "The Git repository" in run.text and (WORDS in run.text or "403" in run.text), run.output
            run = go(lambda *_: None)
            assert run.code == 0, run.output
        assert (len(world.git.commits()), world.leases()) == (commits + 1, [])
        world.assert_holds(expected)

    sweep([(request, trouble) for request in requests for trouble in TROUBLES], check)
