import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.oci.parts.network import LISTS, OPERATION


@pytest.fixture
def network(oci):
    vcn = {"name": "shop", "cidr": "10.0.0.0/16", "dns_label": "shop"}
    return oci(OPERATION, vcn=vcn, **{name: [] for name in LISTS})


@pytest.mark.parametrize("type_", ["internet", "nat", "service"])
def test_a_gateway_is_made_renamed_and_removed(network, type_):
    network.lives(f"gateway/{type_}", *({"gateways": [{"type": type_, "name": name}]} for name in ("old", "new")))


def test_a_security_group_follows_its_rules(network):
    def opening(*ports):
        rules = [{"cidr": "10.1.0.0/16", "protocol": "tcp", "port": port} for port in ports]
        return {"security_groups": [{"name": "web", "rules": rules}]}

    network.lives("security_group/web", opening(80), opening(80, 443), opening())
