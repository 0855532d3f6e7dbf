"""The OCI kinds beside the network's, each from its creation to its deletion."""

from dataclasses import replace

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds import bucket
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.iam import DynamicGroup, Policy
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.image import CapabilitySchema, Image
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.instance_configuration import (
    InstanceConfiguration,
)
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.instance_pool import InstancePool
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.load_balancer import LoadBalancer
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.record import Record
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.resolver import ViewAttachment
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.shared_tag import SharedTag
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.tag import Tag, TagNamespace
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.zone import Zone
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds.zone_mark import ZoneMark
from ansible_collections.groundwork.platform.plugins.module_utils.oci.parts import (
    dns,
    iam,
    image,
    instance_pools,
    load_balancers,
    network,
    tags,
)

from lab.oci import COMPARTMENT
from tests.integration.tenancy import plant_vcn, plant_zone, resolver_of
from tests.kinds.coverage import covers

TAGGED = {"freeform_tags": {"team": "data"}}
SHAPE = "VM.Standard.E4.Flex"
URI = "https://objectstorage.example.org/p/token/n/lab/b/images/o/agent.iso"
NAMESPACE = {"name": "shop", "description": "Shop"}


@pytest.fixture
def made(oci):
    """A network, in another part."""
    subnet = {"name": "web", "cidr": "10.0.1.0/24", "dns_label": "web", "route_table": "web", "security_lists": ["web"]}
    options = {name: [] for name in network.LISTS} | {
        "vcn": {"name": "shop", "cidr": "10.0.0.0/16", "dns_label": "shop"}
    }
    options |= {"route_tables": [{"name": "web", "routes": []}], "security_lists": [{"name": "web", "rules": []}]}
    return oci(network.OPERATION, part="network")(**options | {"subnets": [subnet]})["resources"]


def test_a_network_starts_without_its_later_tags_and_never_loses_them(oci, lab):
    call = oci(network.OPERATION, part="network")
    options = {name: [] for name in network.LISTS} | {"gateways": [{"type": "nat", "name": "out"}]}
    options |= {"vcn": {"name": "shop", "cidr": "10.0.0.0/16", "dns_label": "shop"}}
    options |= {"defined_tags": {"shop": {"team": "data"}}, "first_defined_tags": {}}
    assert len(call(**options, wait=False)["changes"]) == 2

    namespace = lab.call("POST", "/20160918/tagNamespaces", {"compartmentId": COMPARTMENT} | NAMESPACE)["id"]
    lab.call("POST", f"/20160918/tagNamespaces/{namespace}/tags", NAMESPACE | {"name": "team"})
    call(**options)
    assert call(**options, wait=False)["changes"] == []
    assert [lab.snapshot()[kind][0]["definedTags"]["shop"] for kind in ("vcn", "nat_gateway")] == [{"team": "data"}] * 2


def pointing(*addresses):
    return [{"records": [{"name": "www", "addresses": [address]}]} for address in addresses]


@covers(DynamicGroup, Policy)
def test_a_dynamic_group_and_its_policy(oci):
    def options(verb, description):
        named = {"name": "shop", "description": description}
        statement = f"Allow dynamic-group shop to {verb} buckets in compartment id {COMPARTMENT}"
        group = named | {"matching_rule": f"all {{instance.compartment.id='{COMPARTMENT}'}}"}
        return {"dynamic_groups": [group], "policies": [named | {"statements": [statement]}]}

    oci(iam.OPERATION).lives_whole(options("read", "Old"), options("manage", "New"))


@covers(TagNamespace, Tag)
def test_a_tag_namespace_and_its_tag(oci):
    first, later = (
        {"tags": [{"name": "role", "description": "Role", "allowed_values": list(some)}]} for some in ("a", "ab")
    )
    oci(tags.OPERATION, namespace=NAMESPACE).lives_whole(first, later | TAGGED)


@covers(SharedTag, actions="create")
def test_the_shared_tag_is_made_once_and_outlives_a_destroy(oci):
    shared = {"namespace": "all", "name": "product", "description": "Product", "value": "shop"}
    module = oci(tags.OPERATION, namespace=NAMESPACE, tags=[], shared_tag=shared)
    module()
    module(state="absent")
    assert [one["key"] for one in module(phase="plan")["changes"]] == ["part/namespace"]


@covers(Zone, Record)
def test_a_private_zone_and_its_record(oci, made):
    first, later = pointing("10.0.1.5", "10.0.1.6")
    module = oci(dns.OPERATION, zone="shop.example.com", private=True, vcn_id=made["vcn"]["id"])
    module.lives_whole(first, later | TAGGED)


@covers(ViewAttachment, actions="create")
def test_the_view_of_a_shared_private_zone_is_attached_once(oci, made):
    lab = oci(None).lab
    view = resolver_of(lab, plant_vcn(lab, "hub"))["defaultViewId"]
    shared = plant_zone(lab, "example.com", scope="PRIVATE", viewId=view)
    module = oci(dns.OPERATION, zone="shop.example.com", zone_id=shared, private=True, vcn_id=made["vcn"]["id"])
    assert [module(records=[])["changed"] for _ in range(2)] == [True, False]


@covers(ZoneMark, actions="create delete")
def test_records_in_a_shared_zone(oci):
    oci(tags.OPERATION, part="tags")(namespace=NAMESPACE, tags=[])
    shared = oci(dns.OPERATION, owner="other")(zone="example.com", records=[])["resources"]["zone"]["id"]
    module = oci(dns.OPERATION, zone="shop.example.com", zone_id=shared, tag_namespace="shop")

    def holdings():
        # The zone's serial number rises with each write.
        held = module.lab.snapshot()
        return held | {"zone": [zone["records"] for zone in held["zone"]]}

    replace(module, holdings=holdings).lives_whole(*pointing("10.0.1.5", "10.0.1.6"), zone_id=None)


@covers(LoadBalancer)
def test_a_load_balancer_follows_its_listeners(oci, made):
    balancer = {"key": "web", "name": "web", "subnet_id": made["subnet/web"]["id"]}
    balancer |= {"backend_sets": [{"name": "web", "health_check": {"port": 8080}}]}
    listeners = ([{"name": "web", "port": port, "backend_set": "web"}] for port in (80, 443))
    options = ({"load_balancers": [balancer | {"listeners": some}]} for some in listeners)
    oci(load_balancers.OPERATION, load_balancers=[]).lives("web", *options)


@covers(Image, CapabilitySchema, bucket.Bucket)
@covers(bucket.LocalFile, actions="create delete")
def test_an_image_from_a_file(oci, tmp_path):
    (file := tmp_path / "agent.iso").write_bytes(b"image")
    module = oci(image.OPERATION, name="shop", source_object={"bucket": "images", "name": "one"}, file=str(file))
    module.lives_whole({}, {"shapes": [SHAPE], "firmware": "BIOS"} | TAGGED)


@covers(InstancePool)
@covers(InstanceConfiguration, actions="create delete")
def test_a_pool_grows_and_gets_a_new_configuration(oci, made):
    booted = oci(image.OPERATION, part="image")(name="shop", source_uri=URI, shapes=[SHAPE])["resources"]["image"]["id"]
    pool = {"key": "web", "name": "web", "image_id": booted, "shape": SHAPE, "ocpus": 1, "memory_gb": 8}
    pool |= {"subnet_id": made["subnet/web"]["id"], "first_address": "10.0.1.20"}
    first, grown, larger = ({"pools": [pool | one]} for one in ({"size": 1}, {"size": 2}, {"size": 2, "ocpus": 2}))
    oci(instance_pools.OPERATION).lives_whole(first, grown | TAGGED, larger)
