"""With nothing to do, requests grow with kinds, and not with objects or namespaces."""

from copy import deepcopy

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.helm.binary import Helm
from ansible_collections.groundwork.platform.plugins.module_utils.kube import objects_part as kube_objects

from tests import crowd
from tests.integration.kube.app_platform import PlatformProject, set_required_inputs
from tests.integration.kube.holdings import path, release
from tests.integration.kube.modules import call, install
from tests.integration.kube.tenants import EVERYTHING, grant, login, plain


def deployment(name, namespace, variables="ab"):
    container = {"name": "app", "image": "example/app:1", "ports": [{"containerPort": 80}]}
    container["env"] = [{"name": one, "value": one} for one in variables]
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container], "nodeSelector": {"a": "b"}}}
    spec = {"replicas": 0, "selector": {"matchLabels": {"app": name}}, "template": pod}
    return plain("Deployment", name, namespace, apiVersion="apps/v1", spec=spec)


def objects_in(namespace, name="web"):
    return [deployment(name, namespace), plain("Secret", name, namespace, stringData={"key": "value"})]


def quiet_requests(cluster, run):
    assert run()["changes"]
    cluster.forget_requests()
    assert run(phase="plan")["changes"] == []
    requests = cluster.requests()
    assert all("Selector" in one.query for one in requests if one.verb == "list" and one.path != "/api/v1/namespaces")
    return len(requests)


def test_objects_in_many_namespaces_take_no_more_requests(cluster):
    def requests(count):
        names = [f"team-{number}" for number in range(count)]
        objects = [one for name in names for one in (plain("Namespace", name), *objects_in(name))]
        return quiet_requests(cluster, lambda **more: call(kube_objects, cluster, objects=objects, **more))

    assert requests(2) == requests(8)


def test_nor_do_many_objects_of_a_login_with_two_namespaces(cluster):
    for namespace in "ab":
        grant(cluster, namespace, EVERYTHING)

    def requests(count):
        objects = [one for number in range(count) for place in "ab" for one in objects_in(place, f"web-{number}")]
        given = {"objects": objects, "kubeconfig": login(cluster)}
        return quiet_requests(cluster, lambda **more: call(kube_objects, cluster, **given, **more))

    assert requests(1) == requests(4)


def test_nor_do_releases_in_many_namespaces(cluster):
    def requests(count):
        options = {"wait": False, "values": {"replicas": 0}, "ready": [{"workloads": "*"}]}
        listed = [release("web", "app", namespace=f"team-{number}", **deepcopy(options)) for number in range(count)]
        return quiet_requests(cluster, lambda **more: install(cluster, *listed, **more))

    assert requests(2) == requests(4)


@pytest.mark.exhaustive
def test_nor_do_more_gateways(cluster, charts, tmp_path):
    project = PlatformProject(cluster, tmp_path)
    set_required_inputs(project, charts)

    def requests(count):
        project.set(additional_istio_ingress_gateways=crowd.gateways(count))
        project.site()
        project.assert_settled()
        return len(cluster.requests())

    assert requests(1) == requests(4)


def test_what_an_apply_would_change_is_seen_though_all_that_is_listed_is_there(cluster):
    def pod(one):
        return one["spec"]["template"]["spec"]

    def apply(one):
        return call(kube_objects, cluster, objects=[one])["changes"]

    whole, at = deployment("web", "default"), path("deployments", "web", "default")
    without_ports = deepcopy(whole)
    del pod(without_ports)["containers"][0]["ports"]
    for other in (deployment("web", "default", "a"), deployment("web", "default", "ba"), without_ports):
        apply(whole)
        assert apply(other)
        [live], [listed] = pod(cluster.get(at))["containers"], pod(other)["containers"]
        assert (live["env"], "ports" in live) == (listed["env"], "ports" in listed)

    # The server keeps this mapping whole, unlike labels.
    cluster.call("PATCH", at, {"spec": {"template": {"spec": {"nodeSelector": {"c": "d"}}}}})
    assert apply(without_ports)
    assert pod(cluster.get(at))["nodeSelector"] == {"a": "b"}


def test_a_secret_costs_a_changed_release_one_more_render(cluster, monkeypatch):
    def listed(level):
        return release("web", "tiny", values={"password": "made-up-password", "level": level})

    install(cluster, listed("info"))
    run, verbs = Helm.run, []
    monkeypatch.setattr(
        Helm, "run", lambda helm, verb, *rest, **more: verbs.append(verb) or run(helm, verb, *rest, **more)
    )
    assert install(cluster, listed("debug"))["changes"]
    assert verbs == ["template", "template"]
