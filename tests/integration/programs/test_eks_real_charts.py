"""Our values against the public charts, which drop a misspelt value without a word."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.kube.changed_paths import ABSENT, changed_paths
from ansible_collections.groundwork.platform.plugins.module_utils.reconcile.values import UNKNOWN
from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.charts import CHARTS, ClusterFacts

from tests.integration.programs.real_charts import FOLDER, IF_AT_HAND, with_other_leaf
from tests.playbooks import HELMS

pytestmark = IF_AT_HAND
OTHERS = {"upsert-only": "sync", "aws": "google"}
ROLES = {name: f"arn:aws:iam::123456789012:role/{name}" for name in CHARTS}
TAGS = {"cost centre": "a=b c:d", "empty": "", "note": "a: b", "list": "a,b", "z": "ends:"}
FACTS = ClusterFacts("shop-eks", "eu-west-1", "1.34", "vpc-0a1", ROLES, TAGS, ["a.example", "b.example"], ["Z1", "Z2"])
# It acts only on a Secret that a cluster already has.
UNSEEN = {("keepTLSSecret",)}


def rendered(chart, values, *flags):
    command = [HELMS["helm 4"], "template", chart.release, Path(FOLDER, chart.chart), "--namespace", chart.namespace]
    command += ["--kube-version=1.34.0", "--values=-", *flags]
    text = subprocess.run(command, input=json.dumps(values), stdout=subprocess.PIPE, text=True, check=True).stdout
    objects = [one for one in yaml.load_all(text, yaml.CSafeLoader) if one]
    # These hold a new certificate each time.
    return [one for one in objects if one["kind"] != "Secret" and "Webhook" not in one["kind"]]


def pod_of(objects):
    return next(one for one in objects if one["kind"] == "Deployment")["spec"]["template"]["spec"]


@pytest.mark.parametrize("name", CHARTS)
def test_each_value_reaches_the_manifests(name):
    chart = CHARTS[name]
    assert yaml.safe_load(Path(FOLDER, chart.chart, "Chart.yaml").read_text())["version"] == chart.version
    values = chart.values(FACTS)
    objects = rendered(chart, values)
    assert objects == rendered(chart, values)
    templates = "".join(path.read_text() for path in Path(FOLDER, chart.chart, "templates").iterdir())
    for path, _, value in changed_paths(ABSENT, values):
        if path in UNSEEN:
            assert f".Values.{'.'.join(path)}" in templates
            continue
        assert isinstance(value, bool) or str(value) in json.dumps(objects), path
        # Finding the text is not enough: it may be the chart's default, or another value's.
        assert rendered(chart, with_other_leaf(values, path, OTHERS)) != objects, path


@pytest.mark.parametrize("name", CHARTS)
def test_the_pods_run_as_the_account_that_the_role_trusts(name):
    chart = CHARTS[name]
    objects = rendered(chart, chart.values(FACTS))
    assert any(one["kind"] == "Service" for one in objects) == chart.has_service
    if chart.service_account:
        [account] = [one["metadata"] for one in objects if one["kind"] == "ServiceAccount"]
        assert account["name"] == pod_of(objects)["serviceAccountName"] == chart.service_account
        assert account["annotations"] == {"eks.amazonaws.com/role-arn": ROLES[name]}


def test_tags_reach_the_controller_as_one_argument():
    chart = CHARTS["load_balancer_controller"]
    arguments = pod_of(rendered(chart, chart.values(FACTS)))["containers"][0]["args"]
    assert "--default-tags=cost centre=a=b c:d,empty=" in arguments


@pytest.mark.parametrize("name", CHARTS)
def test_a_plan_renders_while_no_fact_is_known(name):
    chart = CHARTS[name]
    assert pod_of(rendered(chart, chart.values(ClusterFacts(*[UNKNOWN] * 8)), "--skip-schema-validation"))
