"""A run that has lost its lease in the middle of a write. tests/soak/test_stalls.py stalls real playbooks."""

import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.module_utils.helm import part as helm_releases
from ansible_collections.groundwork.platform.plugins.module_utils.kube import objects_part as kube_objects

from lab.faults import Fault
from tests.calling import execute
from tests.integration.kube.holdings import release

CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "one", "namespace": "default"}}


@pytest.mark.parametrize(
    ("operation", "options", "service", "fault"),
    [
        (helm_releases.OPERATION, {"releases": [release("web", "tiny")]}, "helm", None),
        (kube_objects.OPERATION, {"objects": [CONFIG_MAP]}, "kubernetes", Fault(throttle=True)),
    ],
    ids=["a helm that has started", "a request that is sent again"],
)
def test_nothing_is_written_once_the_lease_is_lost(cluster, operation, options, service, fault):
    writes = []

    def meddle(call):
        writes.extend([call] if call.is_write and call.service == service else [])
        return fault if writes == [call] else None

    def require():
        if writes:
            raise GroundworkError("The lease is lost.")

    with cluster.front() as front:
        config = yaml.safe_load(cluster.kubeconfig.read_text().replace(cluster.url, front.url))
        front.faults.meddle = meddle
        given = options | {"kubeconfig": config, "owner": "me", "part": "part"}
        result = execute(operation, given, exit_if_abandoned=require, is_leased=True)
    assert (len(writes), "The lease is lost." in result["msg"]) == (1, True), writes
