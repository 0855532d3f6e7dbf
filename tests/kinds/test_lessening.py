"""A plan names what stops serving and what is less protected, though no data is lost."""

from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import network as aws_network
from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import postgres
from ansible_collections.groundwork.platform.plugins.module_utils.oci.parts import network as oci_network

from tests.kinds.test_aws_data import Server
from tests.kinds.test_aws_network import WEB
from tests.kinds.test_oci_network import VCN

VPC = {"vpc": {"name": "shop", "cidr": "10.0.0.0/16"}, "subnets": [WEB], "internet_gateway": "shop"}
VPC |= {"route_tables": [], "security_groups": [], "endpoints": []}


def told(plan):
    return sorted(f"{one['impact']}: {one['text']}" for change in plan["changes"] for one in change["consequences"])


def test_a_deletion_says_what_stops_but_not_in_a_destroy(aws):
    network = aws(aws_network.OPERATION, **VPC)
    network(nat_gateway={"name": "out", "subnet": "web"}, flow_log={"name": "shop-flow"})
    assert {
        "outage: no traffic leaves through it any more",
        "protection: the network's traffic is no longer logged",
    } < set(told(network(phase="plan")))
    assert told(network(phase="plan", state="absent")) == ["data: would be deleted with its logs"]


def test_a_wider_range_and_a_closed_port_are_named_and_a_narrower_range_is_not(aws):
    def on_aws(cidr, port=80, **options):
        group = {"key": "web", "name": "web", "description": "Web", "rules": [{"ports": [port], "peer": cidr}]}
        return aws(aws_network.OPERATION, **VPC)(security_groups=[group], **options)

    assert told(on_aws("10.1.0.0/16")) == told(on_aws("10.1.2.0/24", phase="plan")) == []
    assert told(on_aws("10.0.0.0/8", phase="plan")) == ["protection: lets in tcp 80 from 10.0.0.0/8"]
    assert "outage: no longer lets in tcp 80 from 10.1.0.0/16" in told(on_aws("10.1.0.0/16", 81, phase="plan"))


def test_so_it_is_on_oci(oci):
    def on_oci(cidr, port=80, **options):
        group = {"name": "web", "rules": [{"cidr": cidr, "protocol": "tcp", "port": port}]}
        network = oci(oci_network.OPERATION, vcn=VCN, **{name: [] for name in oci_network.LISTS})
        return network(security_groups=[group], **options)

    assert told(on_oci("10.1.0.0/16")) == told(on_oci("10.1.2.0/24", phase="plan")) == []
    assert told(on_oci("10.0.0.0/8", phase="plan")) == ["protection: lets in tcp 80 from 10.0.0.0/8"]
    assert "outage: no longer lets in tcp 80 from 10.1.0.0/16" in told(on_oci("10.1.0.0/16", 81, phase="plan"))


def test_a_database_that_loses_a_safeguard_says_so(aws):
    server = Server(aws(postgres.OPERATION))
    server.apply(deletion_protection=True, multi_az=True)
    assert told(server.plan(deletion_protection=False, multi_az=False, apply_immediately=True)) == [
        "protection: switches off its deletion_protection",
        "protection: switches off its multi_az",
    ]
