"""What a repair or an upgrade must leave alone, and what is no reason for an upgrade."""

import json
import shutil

import pytest

from tests.integration.kube.holdings import helms_differ, path, release, releases, secret, uid
from tests.integration.kube.modules import install
from tests.integration.kube.own_charts import installed, planned_objects

pytestmark = pytest.mark.usefixtures("either_helm")

SHOP = """
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {message: {{ .Values.message | default "hello" }} }
{{- range list "scaled" "pinned" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ . }} }
spec:
  replicas: 1
  selector: {matchLabels: {app: {{ . }} }}
  template:
    metadata: {labels: {app: {{ . }} }}
    spec: {containers: [{name: web, image: {{ $.Values.image | default "example/web:1" }} }]}
{{- end }}
"""
RANDOM_KEY = """
---
apiVersion: v1
kind: Secret
metadata: {name: session}
stringData: {key: {{ randAlpha 16 | quote }} }
"""
MIGRATION = """
---
apiVersion: batch/v1
kind: Job
metadata: {name: migration, annotations: {helm.sh/hook: {{ .Values.when | default "pre-upgrade" }} }}
spec:
  backoffLimit: 0
  template:
    spec: {restartPolicy: Never, containers: [{name: it, image: {{ .Values.migrator | default "example/migrate:1" }} }]}
"""
UPLOADS = """
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
"""
WEBHOOK = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.org
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: {{ .Values.seconds | default 5 }}
    clientConfig: {service: {name: guard, namespace: apps}}
    namespaceSelector: {matchExpressions: [{key: unguarded, operator: DoesNotExist}]}
"""
PINNED = {"ignore_drift": ["Deployment/pinned.spec.replicas"]}


def scale_up(cluster):
    for name, manager in (("scaled", "kube-controller-manager"), ("pinned", "kubectl")):
        cluster.call("PATCH", f"{path('deployments', name)}/scale?fieldManager={manager}", {"spec": {"replicas": 3}})


def replicas(cluster):
    return [cluster.get(path("deployments", name))["spec"]["replicas"] for name in ("scaled", "pinned")]


def message(cluster):
    return cluster.get(path("configmaps", "settings"))["data"]["message"]


def test_a_repair_makes_no_revision_runs_no_hook_and_keeps_replicas_and_random_keys(project, cluster):
    def the_rest():
        return {
            "replicas": replicas(cluster),
            "key": secret(cluster, "session", "key"),
            "claim": uid(cluster, path("persistentvolumeclaims", "uploads")),
            "migration": cluster.get(path("jobs", "migration")),
            "releases": releases(cluster),
        }

    installed(project, SHOP + RANDOM_KEY + MIGRATION + UPLOADS, **PINNED)
    scale_up(cluster)
    cluster.call("PATCH", path("configmaps", "settings"), {"data": {"message": "edited"}})
    before = the_rest()
    project.site()
    assert (message(cluster), the_rest()) == ("hello", before)
    assert [write.path for write in cluster.writes() if "/leases" not in write.path] == [path("configmaps", "settings")]


@helms_differ
def test_an_upgrade_names_its_objects_and_hooks_and_keeps_what_others_scaled(project, cluster):
    one = installed(project, SHOP + MIGRATION + RANDOM_KEY, **PINNED)
    scale_up(cluster)
    project.declare(one | {"values": {"message": "new"}})
    project.site(**project.approved())
    assert (message(cluster), replicas(cluster)) == ("new", [3, 3])
    assert planned_objects(project) == [
        ("hook", "Job", "migration"),
        ("update", "ConfigMap", "settings"),
        ("update", "Secret", "session"),
    ]
    project.assert_settled()


@helms_differ
def test_a_rollback_keeps_what_others_scaled(project, cluster):
    one = installed(project, SHOP + MIGRATION, rollback_on_failure=True, **PINNED)
    scale_up(cluster)
    failing = {"message": "new", "image": "example/web:2", "when": "post-upgrade", "migrator": "example/broken"}
    project.declare(one | {"values": failing})
    assert "rolled back" in project.site(fails=True).text
    pod = cluster.get(path("deployments", "scaled"))["spec"]["template"]["spec"]
    assert (message(cluster), pod["containers"][0]["image"], replicas(cluster)) == ("hello", "example/web:1", [3, 3])


def test_the_terms_that_aks_adds_to_a_webhook_are_no_drift_and_outlive_an_upgrade(project, cluster):
    at = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/guard"
    one = installed(project, WEBHOOK)
    [webhook] = cluster.get(at)["webhooks"]
    webhook["namespaceSelector"]["matchExpressions"].append({"key": "control-plane", "operator": "DoesNotExist"})
    cluster.call("PATCH", f"{at}?fieldManager=admissionsenforcer", {"webhooks": [webhook]})
    project.assert_settled()

    project.declare(one | {"values": {"seconds": 7}})
    project.site()
    assert cluster.get(at)["webhooks"] == [webhook | {"timeoutSeconds": 7}]


def test_an_upgrade_that_fails_part_way_is_recorded_as_a_change(project, cluster):
    one = installed(project, SHOP + MIGRATION)
    project.declare(one | {"values": {"message": "new", "when": "post-upgrade", "migrator": "example/broken"}})
    run = project.site(fails=True)
    assert (message(cluster), releases(cluster)) == ("new", {"db": ("failed", 2)})
    assert "changed nothing" not in run.text
    assert "apps/db" in json.dumps(project.records()[-1]["changes"])


def test_a_charts_readme_line_ends_and_folder_are_no_reason_to_upgrade(project, cluster):
    one = installed(project, SHOP + RANDOM_KEY + MIGRATION)
    key = secret(cluster, "session", "key")
    moved = shutil.move(one["chart"], project.directory / "moved")
    project.write("moved/README.md", "How to use it.")
    project.write("moved/templates/all.yaml", (SHOP + RANDOM_KEY + MIGRATION).replace("\n", "\r\n"))
    project.declare(one | {"chart": str(moved)})
    project.site()
    assert (releases(cluster), cluster.get(path("jobs", "migration"))) == ({"db": ("deployed", 1)}, None)
    assert secret(cluster, "session", "key") == key
    project.assert_settled()

    project.write("moved/templates/all.yaml", SHOP.replace("hello", "reworded") + RANDOM_KEY + MIGRATION)
    project.site()
    assert (releases(cluster), message(cluster)) == ({"db": ("deployed", 2)}, "reworded")


def test_the_same_chart_from_another_repository_is_no_upgrade(project, cluster, charts):
    one = release("web", "app") | {"chart": "app", "version": "1.1.0", "repository": charts.open_url}
    install(cluster, one, inventory_host="cluster")
    project.declare(one | {"repository": charts.url, "username": charts.username, "password": charts.password})
    project.site()
    assert releases(cluster) == {"web": ("deployed", 1)}
    fetched = len(charts.requests)
    project.assert_settled()
    assert len(charts.requests) == fetched


def test_max_history_bounds_the_revisions(project, cluster):
    one = installed(project, SHOP, max_history=2, wait=False)
    install(cluster, one | {"values": {"message": "second"}}, inventory_host="cluster")
    project.declare(one | {"values": {"message": "third"}})
    project.site()
    stored = cluster.get(f"{path('secrets')}?labelSelector=owner%3Dhelm")["items"]
    assert [record["metadata"]["labels"]["version"] for record in stored] == ["2", "3"]
