"""What an install would take over, restart or open, and what an error must not tell."""

import json

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.kube import objects_part as kube_objects

from lab.kube import CHARTS
from tests.integration.kube.holdings import chart_of, forms_of, make_namespace, path, release, releases
from tests.integration.kube.modules import call, install
from tests.waiting import until

LOGIN = """
apiVersion: v1
kind: Secret
metadata: {name: login, annotations: {{ toJson .Values.notes }} }
data: {dsn: {{ printf "mysql://app:%s@db" .Values.password | b64enc }} }
stringData: {retries: {{ .Values.retries }} }
"""
# As a policy engine does, it repeats what it refuses.
ECHO = {
    "metadata": {"name": "echo"},
    "spec": {
        "matchConstraints": {
            "resourceRules": [
                {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}
            ]
        },
        "validations": [
            {"expression": "object.metadata.name != 'login'", "messageExpression": "'weak: ' + object.data.dsn"}
        ],
    },
}


def shows(output, password):
    return [form for form in forms_of(password, f"mysql://app:{password}@db") if form in output]


def consequences(result):
    return [(one["impact"], one["text"]) for change in result["changes"] for one in change["consequences"]]


def test_objects_of_a_release_in_another_store_need_adopt_and_the_plan_names_all_that_it_takes(project, cluster):
    make_namespace(cluster)
    project.env["HELM_DRIVER"] = "configmap"
    project.helm("install", "stored", CHARTS / "tiny", "-n", "apps")
    del project.env["HELM_DRIVER"]
    cluster.call("POST", path("configmaps"), {"metadata": {"name": "loose"}, "data": {"theirs": "x"}})
    project.declare(release("stored", "tiny"))
    assert "hold no record of this release, but it marked ConfigMap/stored" in project.refused()

    project.declare(release("stored", "tiny"), release("loose", "tiny"))
    assert "takes over ConfigMap/loose" in project.check(adopt="true").text
    saved = json.loads((project.directory / "artifacts/cluster/plan.json").read_text())
    told = {one["name"]: (one["takes_over"], one["note"]) for one in saved["stacks"]["helm_releases"]["changes"]}
    assert told == {f"apps/{name}": (True, f"takes over ConfigMap/{name}") for name in ("stored", "loose")}

    cluster.call(
        "PATCH", path("configmaps", "stored"), {"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}}
    )
    assert install(cluster, release("stored", "tiny"), phase="plan")["refusals"] == []


def test_what_a_plan_could_not_render_takes_nothing_over(cluster, tmp_path):
    make_namespace(cluster)
    cluster.call("POST", path("configmaps"), {"metadata": {"name": "theirs"}, "data": {"a": "theirs"}})
    template = '{{ if not (lookup "v1" "ConfigMap" "apps" "first") }}{{ fail "not yet" }}{{ end }}'
    template += "{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {a: ours}}"
    listed = chart_of(tmp_path, template) | {"needs": ["first"]}, release("first", "tiny")
    planned = install(cluster, *listed, adopt=True, phase="plan")["changes"]
    result = install(cluster, *listed, adopt=True, planned=planned)
    assert cluster.get(path("configmaps", "theirs"))["data"] == {"a": "theirs"}
    assert "would take over ConfigMap/theirs, which the plan did not show" in result["msg"]


@pytest.mark.usefixtures("either_helm")
def test_an_upgrade_that_the_server_refuses_does_not_print_its_secret(project, cluster):
    db = chart_of(project.directory / "own", LOGIN)
    install(cluster, db | {"values": {"password": "the-first-one", "retries": "'3'"}}, inventory_host="cluster")
    project.declare(db | {"values": {"password": "the-second-one", "retries": 3}})
    run = project.site("-vvv", fails=True)
    assert shows(run.output, "the-first-one") + shows(run.output, "the-second-one") == []
    assert "cannot unmarshal number" in run.text


def test_a_policy_that_repeats_a_hooks_secret_does_not_get_it_printed(cluster, tmp_path):
    root = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic"
    cluster.call("POST", f"{root}ies", ECHO)
    binding = {"metadata": {"name": "echo"}, "spec": {"policyName": "echo", "validationActions": ["Deny"]}}
    cluster.call("POST", f"{root}ybindings", binding)
    make_namespace(cluster)
    login = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", "namespace": "apps"}}
    login["stringData"] = {"dsn": "mysql://app:of-an-object@db"}
    (refusal,) = until(lambda: call(kube_objects, cluster, objects=[login], phase="plan")["refusals"])
    assert ("weak: (secret)" in refusal, shows(refusal, "of-an-object")) == (True, [])

    # No second render has the same salt, and the undo takes the record away.
    db = chart_of(tmp_path, LOGIN.replace(".Values.password", "(randAlpha 12)"))
    values = {"retries": "'3'", "notes": {"helm.sh/hook": "pre-install"}}
    message = install(cluster, db | {"values": values, "rollback_on_failure": True})["msg"]
    assert ("weak: (secret)" in message, releases(cluster)) == (True, {})


def test_a_wait_does_not_print_what_a_secret_holds(cluster):
    make_namespace(cluster)
    cluster.call("POST", path("secrets"), {"metadata": {"name": "theirs"}, "stringData": {"key": "their-password"}})
    ready = [
        {"api_version": "v1", "kind": "Secret", "name": "theirs", "namespace": "apps", "fields": {"data.key": "x"}}
    ]
    notes = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "notes", "namespace": "apps"}}
    message = call(kube_objects, cluster, objects=[notes], ready=ready, wait_timeout=1)["msg"]
    assert ("data.key=(secret)" in message, shows(message, "their-password")) == (True, [])


def test_a_plan_tells_of_restarts_and_of_ports_that_open(project, cluster):
    def plan(**values):
        return consequences(
            install(cluster, release("web", "app", values=values), inventory_host="cluster", phase="plan")
        )

    install(cluster, release("web", "app", wait=False), inventory_host="cluster")
    assert plan(replicas=2) == []
    project.declare(release("web", "app", values={"image": "example/app:2", "service": {"type": "LoadBalancer"}}))
    project.check()
    saved = json.loads((project.directory / "artifacts/cluster/plan.json").read_text())
    assert consequences(saved["stacks"]["helm_releases"]) == [
        ("exposure", "opens port 80 of Service/web to any address"),
        ("restart", "restarts the pods of Deployment/web"),
    ]


def test_so_does_a_plan_of_objects(cluster):
    def objects(image, **spec):
        pod = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "web", "image": image}]}}
        metadata = {"name": "web", "namespace": "default"}
        workload = {"selector": {"matchLabels": {"a": "b"}}, "template": pod}
        service = {"type": "LoadBalancer", "ports": [{"port": 443}]} | spec
        return [
            {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": workload},
            {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service},
        ]

    narrow = objects("example/app:1", loadBalancerSourceRanges=["10.0.0.0/8"])
    assert consequences(call(kube_objects, cluster, objects=narrow, wait_for_workloads=False)) == []
    assert consequences(call(kube_objects, cluster, objects=narrow, inventory_host="new", phase="plan")) == []
    result = call(kube_objects, cluster, objects=objects("example/app:2"), phase="plan")
    assert [impact for impact, _ in consequences(result)] == ["restart", "exposure"]


def test_a_plan_tells_what_stops_serving(cluster):
    public = {"service": {"type": "LoadBalancer"}}
    kept = release("kept", "tiny")
    install(cluster, kept, release("web", "app", values=public, wait=False))
    assert sorted(
        consequences(install(cluster, kept, release("web", "app", values={"replicas": 0}), phase="plan"))
    ) == [
        ("outage", "stops all pods of Deployment/web"),
        ("outage", "takes away the load balancer of Service/web, and its address"),
    ]
    assert sorted(consequences(install(cluster, kept, phase="plan"))) == [
        ("outage", "is uninstalled"),
        ("outage", "removes Deployment/web"),
        ("outage", "removes Service/web"),
    ]


def test_so_does_one_of_objects_that_go_or_lose_a_host_name(cluster):
    def objects(kind, **spec):
        metadata = {"name": "web", "namespace": "default"}
        return [{"apiVersion": "networking.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec}]

    def ingress(*hosts):
        return objects("Ingress", rules=[{"host": host} for host in hosts])

    call(kube_objects, cluster, objects=ingress("a.test", "b.test") + objects("NetworkPolicy", podSelector={}))
    assert sorted(consequences(call(kube_objects, cluster, objects=ingress("b.test", "c.test"), phase="plan"))) == [
        ("outage", "takes 1 of 2 host names off Ingress/web"),
        ("protection", "removes NetworkPolicy/web"),
    ]


@pytest.mark.parametrize("empty", [None, ""])
def test_a_condition_that_names_nothing_is_refused(cluster, empty):
    assert "names nothing to wait for" in install(cluster, release("web", "tiny", ready=[{"crd": empty}]))["msg"]
