"""A module on another host, over SSH, with that host's Python and credentials."""

import re

import pytest
import yaml

from lab.oci import COMPARTMENT
from tests.integration.tenancy import get
from tests.playbooks import OLDEST
from tests.ssh_host import ssh_host


@pytest.fixture
def bastion(lab, tmp_path):
    with ssh_host(lab, tmp_path) as variables:
        yield variables


def test_a_module_runs_on_a_host_with_its_own_python(project, lab, bastion):
    # Should the module run on the controller, it would find no credentials, and could reach nothing but the lab.
    project.env = {name: value for name, value in project.env.items() if name not in lab.env} | {"HTTPS_PROXY": lab.url}
    project.hosts = {"cluster": {"ansible_connection": "local"}, "bastion": bastion}
    vcn = {"name": "shop", "cidr": "10.0.0.0/16", "dns_label": "shop"}
    options = {"owner": "shop", "part": "network", "compartment_id": COMPARTMENT, "vcn": vcn}
    options |= {name: [] for name in ("gateways", "route_tables", "security_lists", "security_groups", "subnets")}
    task = {"groundwork.platform.oci_network": options, "delegate_to": "bastion"}
    playbook = project.write("own.yml", yaml.safe_dump([{"hosts": "cluster", "gather_facts": False, "tasks": [task]}]))

    run = project.run(playbook, "-vvv")
    assert (run.changed, get(lab, "network/vcn", "shop")["displayName"]) == (1, "shop")
    assert re.search(rf"SSH: EXEC .*{re.escape(str(OLDEST))}/python", run.output)
    assert (project.run(playbook).changed, lab.writes()) == (0, [])
