"""Which kinds a run lists, and other people's APIs that don't work."""

import json

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.kube import objects_part as kube_objects
from ansible_collections.groundwork.platform.plugins.module_utils.kube.cluster import Cluster

from tests.integration.kube.holdings import chart_of, make_namespace, path, release, releases
from tests.integration.kube.modules import call, install
from tests.integration.kube.tenants import add_dead_extension, define, make_claim, plain, set_conversion, thing

SETTINGS, LOGIN, ACCOUNT = plain("ConfigMap", "settings"), plain("Secret", "login"), plain("ServiceAccount", "robot")


def as_released(key):
    """The marks that version 0.1.0 gave an object."""
    return {"labels": {"groundwork-owner": "me", "groundwork-part": "p"}, "annotations": {"groundwork-key": key}}


def apply(cluster, *objects, **options):
    cluster.forget_requests()
    return call(kube_objects, cluster, objects=list(objects), **options)


def ours(cluster):
    plurals = ("configmaps", "secrets", "serviceaccounts")
    listed = [cluster.get(f"/api/v1/{plural}?labelSelector=groundwork-owner%3Dme") for plural in plurals]
    return sorted(one["metadata"]["name"] for each in listed for one in each["items"])


def test_a_quiet_run_lists_only_its_own_kinds_and_what_has_no_such_mark_is_still_pruned(cluster):
    make_namespace(cluster)
    for plural, key in (("configmaps", "ConfigMap/apps/settings"), ("secrets", "Secret/apps/login")):
        cluster.call("POST", path(plural), {"metadata": {"name": key.rpartition("/")[2], **as_released(key)}})
    assert not apply(cluster, SETTINGS, phase="apply").get("failed")
    assert [one["key"] for one in apply(cluster, SETTINGS, phase="prune")["changes"]] == ["p/Secret/apps/login"]

    assert apply(cluster, SETTINGS)["changes"] == []
    listed = {one.path.rpartition("/")[2] for one in cluster.requests() if one.verb == "list"}
    assert (len(cluster.requests()), listed) == (5, {"namespaces", "configmaps", "secrets"})
    apply(cluster)
    assert ours(cluster) == []


@pytest.mark.parametrize("next_list", [[SETTINGS, LOGIN], [LOGIN]], ids=["the marked one stays", "it goes"])
def test_a_run_that_ends_after_any_write_leaves_no_orphan(cluster, monkeypatch, next_list):
    make_namespace(cluster)
    send, left = Cluster._send, [0]

    def mortal(self, method, at, body, headers, query):
        if method != "GET" and "dryRun" not in query:
            left[0] -= 1
            if left[0] < 0:
                raise KeyboardInterrupt
        return send(self, method, at, body, headers, query)

    for writes in range(1, 3):
        apply(cluster, SETTINGS)
        left[0] = writes
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(Cluster, "_send", mortal)
            apply(cluster, *next_list, ACCOUNT)
        apply(cluster, SETTINGS)
        assert ours(cluster) == ["settings"]
        apply(cluster)


def test_a_broken_crd_and_a_dead_extension_stop_nothing_and_nothing_is_lost_to_them(project, cluster, tmp_path):
    define(cluster, "Thing", versions=("v1", "v2"))
    install(cluster, release("web", "tiny"))
    make_namespace(cluster, "other")
    make_claim(cluster, "other", thing(cluster, "other") | {"apiVersion": "theirs.example.org/v2"})
    thing(cluster, "apps")
    thing(cluster, "default", **as_released("Thing.theirs.example.org/default/one"))
    set_conversion(cluster, broken=True)
    settings, more = plain("ConfigMap", "settings", "other"), plain("ConfigMap", "more", "other")

    given = {"owner": "me", "part": "p", "kubeconfig": str(cluster.kubeconfig), "objects": [settings, more]}
    project.play([{"groundwork.platform.kube_objects": given}])
    assert "Thing.theirs.example.org can't be listed" in apply(cluster, settings)["notices"][0]
    assert ours(cluster) == ["settings"]
    assert "so the namespace apps is not known to be empty" in install(cluster)["notices"][0]
    assert (releases(cluster), cluster.get("/api/v1/namespaces/apps")["status"]["phase"]) == ({}, "Active")

    set_conversion(cluster, broken=False)
    assert [one["key"] for one in apply(cluster, settings)["changes"]] == ["p/Thing.theirs.example.org/default/one"]

    cluster.call("DELETE", "/apis/theirs.example.org/v1/namespaces/apps/things/one")
    empty = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "empty"}}
    add_dead_extension(cluster)
    assert install(cluster)["changes"] == []
    asking = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "asks"}}
    asking["data"] = {"has": "{{ .Capabilities.APIVersions.Has `apps/v1/Deployment` }}"}
    assert not install(cluster, chart_of(tmp_path / "asks", json.dumps(asking))).get("msg")
    assert cluster.get(path("configmaps", "asks"))["data"] == {"has": "true"}
    assert not apply(cluster, settings, empty).get("failed")
    assert "down.example.org" in apply(cluster, settings, phase="plan")["refusals"][0]


def test_dropping_replicas_needs_allow_delete_where_their_claims_would_go(cluster):
    pod = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "example/app:1"}]}}
    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": pod}
    spec["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    spec["persistentVolumeClaimRetentionPolicy"] = {"whenScaled": "Delete"}
    database = plain("StatefulSet", "db", "default", apiVersion="apps/v1", spec=spec)
    apply(cluster, database | {"spec": spec | {"replicas": 3}}, wait_for_workloads=False)
    refused = apply(cluster, database, wait_for_workloads=False)
    assert cluster.get("/apis/apps/v1/namespaces/default/statefulsets/db")["spec"]["replicas"] == 3
    assert "would delete the volume claims of the replicas that StatefulSet/db loses" in refused["msg"]
