"""Promise 10, through the playbooks. tests/soak/test_runs.py starts a second run at every kind of write."""

import time
from dataclasses import replace

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils import lease

from lab.faults import Fault
from lab.oci import COMPARTMENT
from lab.oci.tenancy import NAMESPACE
from tests.integration.tenancy import OWNER, get, sources
from tests.pausing import Paused

BUCKETS = f"/n/{NAMESPACE}/b"
NAME = lease.name_for(OWNER, COMPARTMENT)


def held_elsewhere(lab, age=0):
    then = int(time.time() - age)
    record = lease.Record("bob", "token", "elsewhere", 1, then, then)
    lab.call("POST", BUCKETS, {"name": NAME, "compartmentId": COMPARTMENT, "metadata": record.entries})


def test_only_a_run_that_writes_takes_the_lease(built, lab):
    held_elsewhere(lab)
    built.assert_settled()
    assert not any(request.is_lease for request in lab.requests)
    built.set(compute_count=4)
    built.check()
    said = built.refused(lock_timeout=1)
    assert (said.count("Another run is writing here"), "held by bob since" in said) == (1, True)

    built.site(lock=False)
    assert (lab.lease_writes(), lab.leases()) == ([], [NAME])


def test_a_refused_run_takes_no_lease(built, lab):
    built.set(compute_count=1)
    assert "groundwork_allow_delete" in built.refused()
    assert lab.lease_writes() == []


def test_a_destroy_leaves_no_lease_not_even_a_dead_runs(project, lab):
    held_elsewhere(lab, age=lease.LEASE_SECONDS + 1)
    project.destroy()
    assert (lab.leases(), [write.operation for write in lab.writes()]) == ([], ["DeleteBucket"])


def test_a_run_that_fails_releases_its_lease(built, lab):
    built.set(compute_count=4)
    lab.inject(Fault("UpdateInstancePool", status=400, times=None))
    built.site(fails=True)
    assert ([write.operation for write in lab.lease_writes()], lab.leases()) == (["CreateBucket", "DeleteBucket"], [])


def test_a_run_that_planned_first_does_not_overwrite_a_later_one(built, lab):
    built.set(api_cidrs=["192.0.2.0/24"])
    first = Paused(built)
    lab.inject(replace(first.fault, operation="GetBucket", lease=True))
    with first.running(lambda project: project.attempt("site.yml")) as is_paused:
        assert is_paused
        built.set(api_cidrs=["203.0.113.0/24"])
        built.site()
        lab.requests.clear()
    assert first.run.code and "changed while this run planned" in first.run.text, first.run.output
    assert [write.operation for write in lab.writes()] == ["CreateBucket", "DeleteBucket"]
    assert "203.0.113.0/24" in sources(get(lab, "network/security_group/cluster-lb-nsg")["rules"], 6443)


def test_the_outputs_are_saved_before_the_lease_is_released(built, lab):
    """Or a run that stalls there would later write over those of the next."""
    file, seen = built.directory / "artifacts/cluster/oci_openshift.outputs.json", []
    file.unlink(missing_ok=True)
    built.set(compute_count=4)
    lab.inject(Fault("DeleteBucket", lease=True, after=lambda: seen.append(file.exists())))
    built.site()
    assert seen == [True]


@pytest.mark.exhaustive
def test_a_run_whose_lease_is_taken_stops(built, lab):
    """Its one write is throttled until the next renewal, which is half a minute away."""

    def take_over():
        lab.call("DELETE", f"{BUCKETS}/{NAME}")
        held_elsewhere(lab)

    built.set(compute_count=4)
    lab.inject(Fault("CreateBucket", lease=True, after=take_over))
    lab.inject(Fault("UpdateInstancePool", throttle=True, times=None))
    said = built.site(fails=True, wait_timeout=120).text
    assert ("This run has lost its lock" in said, "held by bob" in said) == (True, True), said
    assert lab.leases() == [NAME]
