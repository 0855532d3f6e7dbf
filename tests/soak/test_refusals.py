"""What a server refuses stops the run in the server's own words, and is never taken for an absence."""

import re

from lab.faults import Fault
from tests.soak.sample import Vacuous, each_journey, each_stack

WORDS = "Said by the lab"
# OCI denies with the status of an absence.
DENIED = {"oci": Fault(status=404, message=WORDS)}
OVER_QUOTA = {"oci": Fault(status=400, code="LimitExceeded", message=WORDS)}
OVER_QUOTA |= dict.fromkeys(("kubernetes", "helm", "vault"), Fault(status=403, message=WORDS))


def denial(service):
    return DENIED.get(service, Fault(status=403, message=WORDS))


def quota_error(service):
    return OVER_QUOTA.get(service, Fault(code="ServiceQuotaExceededException", message=WORDS))


def kinds_of(calls):
    return sorted({(call.service, call.operation) for call in calls if call.service != "git"})


def run_with(world, journey, kind, fault, *arguments):
    """The run, and whether it made such a call."""
    hits = []

    def meddle(call):
        # We have Helm's credentials, so what it was denied is denied to us too.
        service = "helm" if hits and (kind[0], call.service) == ("helm", "kubernetes") else call.service
        hits.extend([call] if (service, call.operation) == kind else [])
        return fault if hits and hits[-1] is call else None

    with world.meddling(meddle):
        return world.go(journey, *arguments, wait_timeout=10), bool(hits)


def assert_told(run, service, operation):
    assert run.code, run.output
    # "discovery" is the lab's word for a path with no resource in it, which a run names by that path.
    call = "GET /" if operation == "GET discovery" else operation.split()[-1].replace("_", "")
    # Helm words its own calls.
    lacking = [word for word in (WORDS, "" if service == "helm" else call) if word.lower() not in run.text.lower()]
    assert not lacking, f"{run.output}\nlacks {lacking}"


@each_journey(("oci_openshift", "build"), journeys=["build"])
def test_a_quota_error_or_a_denial_names_the_resource_and_the_call(world, journey, sweep):
    def check(point):
        kind, fault = point
        world.begin(journey)
        run, _ = run_with(world, journey, kind, fault(kind[0]))
        if (kind[0], fault) == ("autoscaling", denial):
            # The policy of the last release allows no such call, so the run says so and goes on.
            assert re.search(rf"\w+/\S+: its Auto Scaling group is not tagged: .*{kind[1]}.*{WORDS}", run.text), (
                run.output
            )
            return
        assert_told(run, *kind)
        assert re.search(r"(could not \w+|-) \w+/\S+: ", run.text), run.output

    kinds = kinds_of(world.undisturbed(journey).writes)
    sweep([(kind, (denial, quota_error)[number % 2]) for number, kind in enumerate(kinds)], check)


@each_stack("oci_openshift")
def test_a_denied_read_is_not_an_absence_to_a_plan(world, sweep):
    def check(kind):
        run, was_read = run_with(world, "settled", kind, denial(kind[0]), "--check")
        assert was_read
        if run.code:
            assert_told(run, *kind)
        assert run.plan == [], run.output

    world.begin("settled")
    calls = []
    with world.meddling(calls.append):
        assert world.go("settled", "--check").plan == []
    sweep(kinds_of(calls), check)


@each_stack("helm_releases", among=["helm_releases"])
def test_a_login_with_nowhere_to_look_is_told_what_the_server_said(world):
    kind = "kubernetes", "GET secrets"
    world.begin("build")
    world.set({})
    run, _ = run_with(world, "build", kind, denial(kind[0]), "--check")
    assert "no namespace that it may read is named" in run.text
    assert_told(run, *kind)


@each_journey(journeys=["destroy"])
def test_a_destroy_that_is_denied_a_call_does_not_claim_success(world, journey, sweep):
    undisturbed = world.undisturbed(journey)

    def check(kind):
        world.begin(journey)
        run, was_called = run_with(world, journey, kind, denial(kind[0]))
        if run.code:
            return assert_told(run, *kind)
        # Rights in some namespaces are enough for a destroy. It says what it could not see, and all rights finish it.
        if re.search("is not known to be empty|so the namespace stays|so it looked only in the namespaces", run.text):
            again = world.go(journey)
            assert again.code == 0, again.output
        world.assert_holds(undisturbed.essence)
        if not was_called:
            raise Vacuous("the run made no such call")
        return None

    sweep(kinds_of(undisturbed.calls), check)
