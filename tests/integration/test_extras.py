"""The inputs that the Terraform module does not have."""

import pytest

from lab.oci import COMPARTMENT, ONE_AD_REGION
from tests.integration.tenancy import (
    CORE,
    DNS,
    addresses,
    cluster_holdings,
    get,
    ids,
    nodes,
    operations,
    plant_vcn,
    plant_zone,
    resolver_of,
    tagged,
)
from tests.playbooks import INPUTS


def plant_image(lab):
    source = {"sourceType": "objectStorageUri", "sourceUri": "https://example.com/o/base.qcow2"}
    return lab.call("POST", f"{CORE}/images", {"compartmentId": COMPARTMENT, "imageSourceDetails": source})["id"]


@pytest.mark.exhaustive
def test_an_existing_image_and_private_zone_are_used_and_never_changed(project, lab):
    image, view = plant_image(lab), resolver_of(lab, plant_vcn(lab, "hub"))["defaultViewId"]
    zone = plant_zone(lab, "example.com", scope="PRIVATE", viewId=view)
    project.set(image_id=image, image_source_uri=None, dns_zone_id=zone, enable_private_dns=True)
    assert f"{image} is not compatible with VM.Standard.E5.Flex" in project.refused()

    lab.call("PUT", f"{CORE}/images/{image}/shapes/VM.Standard.E5.Flex", {})
    before, ids_before = lab.snapshot(), ids(lab)
    project.site()
    assert not any("Image" in operation for operation in operations(lab))
    # The nodes have their load balancers and all their rights before they boot.
    done = operations(lab)
    first_pool, needed = done.index("CreateInstancePool"), {"CreateLoadBalancer", "CreatePolicy"}
    assert (needed - set(done[:first_pool]), needed & set(done[first_pool:])) == (set(), set())
    # The network did not wait for the cluster's tags, and has them all the same.
    assert "definedTags" in next(one for one in lab.writes() if one.operation == "UpdateSubnet").body
    assert get(lab, "network/subnet/private")["definedTags"] == get(lab, "load_balancers/api_int")["definedTags"]
    assert {node["imageId"] for node in nodes(lab)} == {image}
    assert resolver_of(lab, get(lab, "network/vcn")["id"])["attachedViews"] == [{"viewId": view}]
    project.assert_settled()
    project.destroy()
    assert (ids(lab), lab.snapshot()["zone"][0]["records"]) == (ids_before, [])
    assert cluster_holdings(lab) | {"zone": None} == before | {"zone": None}  # Its serial has moved on.


def test_the_stacks_own_image_and_zone_cannot_be_given_as_existing(built, lab):
    built.set(image_id=get(lab, "image/image")["id"], dns_zone_id=get(lab, "dns/zone")["id"])
    message = built.refused()
    assert "is this stack's own image" in message
    assert "is this stack's own DNS zone" in message


@pytest.mark.exhaustive
def test_clusters_share_an_existing_zone_and_each_removes_only_its_records(project, lab):
    zone = plant_zone(lab, "example.com")
    record = {"domain": "www.example.com", "rtype": "A", "rdata": "192.0.2.1", "ttl": 60}
    lab.call("PATCH", f"{DNS}/{zone}/records", {"items": [record]})
    project.set(dns_zone_id=zone)
    project.set("second", **INPUTS | {"cluster_name": "demo2", "zone_dns": "dev.example.com", "dns_zone_id": zone})
    project.site()
    (shared,) = (one for one in lab.snapshot()["zone"] if one["id"] == zone)
    assert len(addresses(shared)) == 7
    assert shared["freeformTags"] == {}
    project.assert_settled()

    project.destroy()
    left = {"www.example.com", *(f"{name}.demo2.dev.example.com" for name in ("api", "api-int", "*.apps"))}
    assert {
        record["domain"] for one in lab.snapshot()["zone"] if one["id"] == zone for record in one["records"]
    } == left


def test_somebody_elses_record_and_a_zone_of_another_domain_are_refused(project, lab):
    zone = plant_zone(lab, "example.com")
    record = {"domain": "api.demo.example.com", "rtype": "A", "rdata": "192.0.2.1", "ttl": 60}
    lab.call("PATCH", f"{DNS}/{zone}/records", {"items": [record]})
    project.set(dns_zone_id=zone)
    assert 'dns/record/api.demo: A record "api.demo.example.com"' in project.refused()
    project.set(zone_dns="notexample.com")
    assert "is example.com, which can't hold records of notexample.com" in project.refused()


def test_a_zone_that_another_cluster_uses_is_not_destroyed(built, lab):
    built.set("guest", **INPUTS | {"cluster_name": "guest", "dns_zone_id": get(lab, "dns/zone")["id"]})
    built.site("--limit", "guest")
    assert "still holds records of oci_openshift/us-phoenix-1/guest" in built.destroy(fails=True).text
    assert lab.writes() == []


@pytest.mark.exhaustive
def test_nodes_are_in_the_first_domain_unless_spread(built, lab):
    assert {node["availabilityDomain"] for node in nodes(lab)} == {"Fake:PHX-AD-1"}
    built.set("spread", **INPUTS | {"cluster_name": "wide", "zone_dns": "a.org", "spread_availability_domains": True})
    built.set("small", **INPUTS | {"cluster_name": "small", "zone_dns": "b.org", "region": ONE_AD_REGION})
    built.set("small", spread_availability_domains=True, compute_shape="VM.Standard2.8")
    del built.hosts["cluster"]
    built.site()
    assert len({node["availabilityDomain"] for node in nodes(lab, "wide-control-plane")}) == 3
    assert len(nodes(lab, "small")) == 6
    built.assert_settled()

    built.set("spread", spread_availability_domains=False)
    assert "placement.availabilityDomains would lose [2, 3]" in built.refused("--limit", "spread")


@pytest.mark.day_two(28)
@pytest.mark.exhaustive
def test_the_users_tags_are_checked_set_everywhere_and_removed(built, lab):
    space = lab.call("POST", f"{CORE}/tagNamespaces", {"compartmentId": COMPARTMENT, "name": "Ops", "description": "x"})
    validator = {"validatorType": "ENUM", "values": ["42", "43"]}
    lab.call(
        "POST", f"{CORE}/tagNamespaces/{space['id']}/tags", {"name": "Cost", "description": "x", "validator": validator}
    )
    built.set(defined_tags={"Ops.Cots": "42", "Ops.Cost": "44"})
    message = built.refused()
    assert "the defined tag Ops.Cots does not exist" in message
    assert "Ops.Cost can't be '44'. It allows: 42, 43" in message

    built.set(defined_tags={"Ops": {"Cost": 42}}, freeform_tags={"paid": True})
    built.site()
    assert {(one["definedTags"]["Ops"]["Cost"], one["freeformTags"]["paid"]) for one in tagged(lab)} == {("42", "true")}
    built.set(defined_tags={"ops.cost": "42"})
    built.assert_settled()

    built.set(defined_tags=None, freeform_tags=None)
    built.site()
    assert not any("Ops" in one["definedTags"] or "paid" in one["freeformTags"] for one in tagged(lab))
