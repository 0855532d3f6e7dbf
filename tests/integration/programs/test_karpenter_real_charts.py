"""Our NodePools and node classes against Karpenter's own CRDs, on a real API server."""

from pathlib import Path

import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks import karpenter_checks
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.charts import CHARTS

from lab.aws.karpenter import CLASSES, POOLS
from lab.kube import KubeLab
from tests.integration.programs.real_charts import FOLDER, IF_AT_HAND
from tests.integration.programs.test_eks_real_charts import FACTS, rendered
from tests.unit.eks_inputs import wanted
from tests.unit.test_eks_karpenter import CLUSTER, KEY, ON, with_key
from tests.waiting import until

pytestmark = IF_AT_HAND


@pytest.fixture(scope="module")
def definitions():
    found = [yaml.safe_load(path.read_text()) for path in Path(FOLDER, "karpenter/crds").iterdir()]
    return {one["spec"]["names"]["kind"]: one for one in found}


def fields_of(schema, path=""):
    if properties := schema.get("items", schema).get("properties"):
        yield path, " ".join(sorted(properties))
        for name, inner in properties.items():
            yield from fields_of(inner, f"{path}.{name}")


def test_the_known_fields_are_those_of_the_crds(definitions):
    for kind, known in (("NodePool", karpenter_checks.POOL_FIELDS), ("EC2NodeClass", karpenter_checks.CLASS_FIELDS)):
        spec = definitions[kind]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        assert dict(fields_of(spec)) == known


def test_the_controller_has_the_label_by_which_it_is_found():
    chart = CHARTS["karpenter"]
    [controller] = [one for one in rendered(chart, chart.values(FACTS)) if one["kind"] == "Deployment"]
    assert controller["metadata"]["labels"]["app.kubernetes.io/name"] == "karpenter"


def test_the_server_takes_our_objects(definitions, tmp_path):
    typed = {"template": {"metadata": {"labels": {"n": 1}}}, "weight": "3", "limits": {"cpu": 0.5, "memory": "9Gi"}}
    pools = {"bare": None, "typed": typed | {"disruption": {"budgets": [{"nodes": "1"}]}}}
    classes = {"rocket": {"amiSelectorTerms": [{"alias": "bottlerocket@latest"}], "role": "own"}}
    inputs = {"karpenter_node_pools": pools, "karpenter_node_classes": classes, "node_disks_kms_key": KEY}
    network = {"subnet/private-1": {"id": "subnet-0a1"}, "security_group/workers": {"id": "sg-0a1"}}
    objects = wanted("karpenter", with_key(), network, CLUSTER, **ON, **inputs)["objects"]
    with KubeLab(tmp_path) as kube:
        for one in definitions.values():
            kube.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", one)
        until(lambda: kube.get(POOLS) and kube.get(CLASSES))
        for one in objects:
            path = f"{POOLS if one['kind'] == 'NodePool' else CLASSES}/{one['metadata']['name']}"
            kube.client("somebody").apply(path, one)
        assert [len(kube.get(path)["items"]) for path in (POOLS, CLASSES)] == [2, 2]
