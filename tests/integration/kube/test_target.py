"""Which cluster is talked to, and input that is refused before any is."""

import base64
import json
import shutil
import stat

import pytest
import yaml

from lab.kube import CHARTS, KubeLab
from tests.integration.kube.holdings import CRDS, make_namespace, path, release, releases


@pytest.mark.day_two(27)
@pytest.mark.exhaustive
def test_only_the_named_cluster_gets_requests(project, cluster, tmp_path):
    project.declare(release("web", "tiny"))
    with KubeLab(tmp_path / "other") as other:
        project.write(".kube/config", other.kubeconfig.read_text())
        project.env |= {
            "KUBECONFIG": str(other.kubeconfig),
            "HELM_KUBEAPISERVER": other.url,
            "HELM_KUBETOKEN": other.token,
        }
        named = project.variables.pop("groundwork_kubeconfig")
        assert "No cluster is named" in project.refused()

        project.env |= {"K8S_AUTH_HOST": other.url, "K8S_AUTH_API_KEY": other.token, "K8S_AUTH_CONTEXT": "other"}
        project.env |= {"K8S_AUTH_SSL_CA_CERT": str(other.ca_file), "K8S_AUTH_VERIFY_SSL": "True"}
        project.variables["groundwork_kubeconfig"] = named
        project.site()
        assert (list(releases(cluster)), other.requests()) == (["web"], [])

        # As AWX names a cluster.
        del project.variables["groundwork_kubeconfig"]
        project.site(confirm_rename="cluster")
        assert (list(releases(other)), cluster.requests()) == (["web"], [])


def test_one_of_several_contexts_must_be_named_and_no_key_is_left_behind(project, cluster):
    certificate, key = (base64.b64encode(pem).decode() for pem in cluster.client_certificate())
    shutil.copy(cluster.ca_file, project.write("conf/ca.pem", ""))
    config = {
        "current-context": "right",
        "contexts": [{"name": name, "context": {"cluster": "lab", "user": "me"}} for name in ("right", "wrong")],
        "clusters": [{"name": "lab", "cluster": {"server": cluster.url, "certificate-authority": "ca.pem"}}],
        "users": [{"name": "me", "user": {"client-certificate-data": certificate, "client-key-data": key}}],
    }
    written = project.write("conf/kubeconfig", yaml.safe_dump(config))
    project.variables["groundwork_kubeconfig"] = "conf/kubeconfig"
    project.declare(release("web", "tiny"))
    assert "name one (groundwork_kube_context). It has: right, wrong" in project.refused()

    project.site(kube_context="right")
    assert list(releases(cluster)) == ["web"]
    pem_line = base64.b64decode(key).decode().splitlines()[1]
    texts = {one: one.read_text(errors="replace") for one in project.directory.rglob("*") if one.is_file()}
    assert [one for one, text in texts.items() if key in text or pem_line in text] == [written]
    assert yaml.safe_load(written.read_text()) == config


@pytest.mark.day_two(11)
def test_an_exec_plugins_token_is_asked_for_again_when_it_expires(project, cluster):
    status = {"token": cluster.token, "expirationTimestamp": "2020-01-01T00:00:00Z"}
    answer = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}
    calls = project.directory / "calls"
    project.write("token.sh", f"#!/bin/sh\necho >> {calls}\necho '{json.dumps(answer)}'\n").chmod(stat.S_IRWXU)
    config = yaml.safe_load(cluster.kubeconfig.read_text())
    config["users"][0]["user"] = {
        "exec": {"apiVersion": answer["apiVersion"], "command": "./token.sh", "interactiveMode": "Never"}
    }
    project.variables["groundwork_kubeconfig"] = str(project.write("kubeconfig", yaml.safe_dump(config)))
    project.declare(release("web", "tiny"))
    project.site()
    calls.unlink()
    project.assert_settled()
    assert len(calls.read_text()) >= len(cluster.requests()) > 1


def test_a_plan_for_a_host_that_was_built_needs_its_kubeconfig(project):
    project.declare(release("web", "tiny"))
    project.site()
    text = project.check("-e", "groundwork_kubeconfig=mistyped", fails=True).text
    assert "cluster has no kubeconfig, though helm_releases/releases was built in its cluster" in text


@pytest.mark.day_two(22)
def test_a_plan_needs_no_cluster_but_one_that_is_down_is_an_error(project, cluster):
    project.declare(release("operator", "operator"), release("widget", "widget", needs=["operator"]))
    absent = "-e", "groundwork_kubeconfig=not-made-yet"
    plan = project.check(*absent)
    assert plan.plan == ["+ releases/apps", "+ releases/apps/operator", "+ releases/apps/widget"]
    assert "not validated: no cluster yet" in plan.output
    assert "Widget/widget" in plan.output
    assert "groundwork_kubeconfig = not-made-yet: no such file" in project.refused(*absent)
    assert "no such file" in project.destroy(*absent, fails=True).text

    cluster.stop_api()
    message = project.check(fails=True).text
    assert f"Can't reach the cluster at {cluster.url}: Connection refused" in message
    assert "Nothing was done about apps/operator, apps/widget" in message
    assert "Can't reach the cluster" in project.destroy(fails=True).text


def test_every_problem_of_the_list_is_in_one_message(project, cluster):
    project.write("broken.yaml", "a: 1\nb: [hush\n")
    project.declare(
        release("a", "tiny", needs=["b"]),
        release("b", "tiny", needs=["a"]),
        release("c", "tiny", needs="off", version=1.10, timeout="soon"),
        release("off", "tiny", enabled=False),
        release("d", "absent", values=["missing.yaml"]),
        release("E", "tiny", values="broken.yaml"),
        release("f", "tiny", wait_for_job=True),
        release("g", "tiny", ready=[{"crd": "x", "secret": "y"}]),
        {"name": "h"},
    )
    message = project.refused()
    for problem in (
        "needs has a cycle: apps/a needs apps/b needs apps/a",
        "apps/c: needs off, which is switched off",
        "apps/c: version 1.1 must be in quotes",
        "apps/c: timeout 'soon' must be",
        "apps/d: chart is not a local chart",
        "apps/d: missing.yaml: No such file",
        "apps/E: name must be",
        "broken.yaml:3: this is not valid YAML",
        ": wait_for_job is not one of its keys. Did you mean wait_for_jobs?",
        "g: parameters are mutually exclusive",
        "h: missing required arguments: namespace",
    ):
        assert problem in message
    assert "hush" not in message
    assert cluster.requests() == []


@pytest.mark.day_two(24)
def test_an_unknown_helm_and_a_missing_namespace_are_refused(project):
    future = project.write("helm5", "#!/bin/sh\necho v5.0.0\n")
    future.chmod(stat.S_IRWXU)
    project.declare(release("web", "tiny", create_namespace=False))
    message = project.refused(helm_binary=future)
    assert "Helm v5.0.0 is not supported" in message
    assert "its namespace does not exist, and create_namespace is false" in message
    assert "no-helm was not found. Install Helm" in project.refused(helm_binary="no-helm")


def test_a_release_that_flux_runs_and_another_lists_are_never_touched(project, cluster):
    make_namespace(cluster)
    names = {"kind": "HelmRelease", "plural": "helmreleases"}
    version = {"name": "v2", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    spec = {"group": "helm.toolkit.fluxcd.io", "scope": "Namespaced", "names": names, "versions": [version]}
    cluster.call("POST", CRDS, {"metadata": {"name": "helmreleases.helm.toolkit.fluxcd.io"}, "spec": spec})
    chart = shutil.copytree(CHARTS / "tiny", project.directory / "chart")
    # The labels that Flux's post-renderer adds.
    labels = {"helm.toolkit.fluxcd.io/name": "web", "helm.toolkit.fluxcd.io/namespace": "apps"}
    shutil.rmtree(chart / "templates")
    project.write(
        "chart/templates/a.yaml",
        json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web", "labels": labels}}),
    )
    project.helm(
        "install", "web", chart, "-n", "apps", "--labels", "groundwork-owner=helm_releases,groundwork-part=releases"
    )
    owner = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "web"}}
    cluster.call("POST", "/apis/helm.toolkit.fluxcd.io/v2/namespaces/apps/helmreleases", owner)

    project.declare(release("web", "tiny"))
    assert "belongs to Flux" in project.refused(adopt="true")
    project.declare(release("other", "tiny"))
    project.site("-e", "helm_releases_part=second")
    project.declare()
    project.assert_settled(confirm_rename="cluster")
    assert releases(cluster) == {"web": ("deployed", 1), "other": ("deployed", 1)}
    assert cluster.get(path("configmaps", "web"))
