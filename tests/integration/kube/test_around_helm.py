"""What happens while Helm runs or just after it, and charts whose renders are hard to compare."""

import json
import time

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.helm import part
from ansible_collections.groundwork.platform.plugins.module_utils.helm.binary import Helm

from tests.calling import execute
from tests.integration.kube.holdings import chart_of, make_namespace, path, releases, secret
from tests.integration.kube.modules import install
from tests.integration.kube.watched_runs import WatchedRuns
from tests.playbooks import HELMS
from tests.variants import exhaustive
from tests.waiting import until

NOTES = """
{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {try: "{{ .Values.try }}"}}
---
"""
WEB = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:{{ .Values.try }}"}]}}
---
"""
CHECK = """
apiVersion: batch/v1
kind: Job
metadata: {name: check, annotations: {helm.sh/hook: post-upgrade}}
spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: it, image: it{{ .Values.tag }} }]}}}
---
"""
SCALER = """
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}
---
"""
GUARD = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - {name: guard.example.org, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://127.0.0.1:1"}}
---
"""
GUARDS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
EITHER_HELM = pytest.mark.parametrize("helm", ["helm 4", exhaustive("helm 3")])


class Killed(BaseException):
    pass


@pytest.fixture
def helm():
    return "helm 4"


@pytest.fixture
def runs(cluster, tmp_path, helm):
    make_namespace(cluster)
    return WatchedRuns(cluster, tmp_path, helm)


@pytest.fixture
def chart(tmp_path):
    def listed(template, **options):
        one = chart_of(tmp_path / "own", template) | {"wait": False} | options
        return lambda number, **values: one | {"values": {"try": number} | values}

    return listed


@pytest.fixture
def killed_after(cluster, helm, monkeypatch):
    """A run that makes no more requests once Helm has ended."""

    def run(verb, listed):
        real, ended = Helm.write, []

        def write(self, doing, *arguments, **more):
            try:
                real(self, doing, *arguments, **more)
            finally:
                ended.append(doing)

        def exit_if_abandoned():
            if verb in ended:
                raise Killed

        options = {"kubeconfig": str(cluster.kubeconfig), "binary_path": str(HELMS[helm]), "releases": [listed]}
        options |= {"owner": "me", "part": "p", "inventory_host": "here"}
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Helm, "write", write)
            execute(part.OPERATION, options, exit_if_abandoned=exit_if_abandoned)

    return run


def scale(cluster, count, manager):
    cluster.call("PATCH", f"{path('deployments', 'web')}/scale?fieldManager={manager}", {"spec": {"replicas": count}})


def replicas(cluster):
    return cluster.get(path("deployments", "web"))["spec"]["replicas"]


def refusals(runs, listed):
    return "\n".join(runs.playbook(listed)(phase="plan")["refusals"])


@EITHER_HELM
def test_what_helm_leaves_undone_is_done_by_the_run_after_a_kill(cluster, runs, chart, killed_after):
    at = chart(
        NOTES
        + CHECK
        + "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: b, {{ .Values.more }} }}\n---\n"
        + "{{ if .Values.tag }}{apiVersion: v1, kind: ConfigMap, metadata: {name: tried}}{{ end }}"
    )
    runs.converge(at(1, more="revoked: key"))
    runs.playbook(at(2, more="revoked: key", tag="-broken"))(fails=True)
    killed_after("upgrade", at(3))
    runs.converge(at(3))
    assert (list(cluster.get(path("secrets", "s"))["data"]), cluster.get(path("configmaps", "tried"))) == (["a"], None)


@pytest.mark.parametrize(("verb", "tag"), [("upgrade", ""), exhaustive("upgrade", "-broken"), ("rollback", "-broken")])
def test_an_ignored_field_outlives_a_kill(cluster, runs, chart, killed_after, verb, tag):
    at = chart(WEB + CHECK, ignore_drift=["Deployment/web.spec.replicas"], rollback_on_failure=verb == "rollback")
    runs.converge(at(1))
    scale(cluster, 3, "kubectl")
    killed_after(verb, at(2, tag=tag))
    runs.converge(at(3))
    assert replicas(cluster) == 3


@EITHER_HELM
def test_an_autoscaler_may_move_while_helm_runs_its_hooks(cluster, runs, chart, monkeypatch):
    at, real = chart(WEB + SCALER), Helm.write
    runs.converge(at(1))

    def write(*arguments, **more):
        scale(cluster, replicas(cluster) + 2, "kube-controller-manager")
        real(*arguments, **more)

    monkeypatch.setattr(Helm, "write", write)
    for number, count in ((2, 3), (3, 5)):
        runs.converge(at(number))
        assert replicas(cluster) == count


def test_a_rollback_does_not_delete_what_the_failed_upgrade_took_over(cluster, runs, chart):
    at = chart(
        CHECK + "{{ if .Values.tag }}{apiVersion: v1, kind: Secret, metadata: {name: theirs}}{{ end }}",
        rollback_on_failure=True,
    )
    cluster.call("POST", path("secrets"), {"metadata": {"name": "theirs"}, "stringData": {"key": "theirs"}})
    second = int(time.time())
    runs.converge(at(1))
    until(lambda: int(time.time()) > second)
    message = runs.playbook(at(2, tag="-broken"), adopt=True)(fails=True)["msg"]
    assert secret(cluster, "theirs", "key") == "theirs"
    assert "not rolled back, since Secret/theirs was there before" in message


def test_a_webhook_whose_certificate_comes_from_a_hook_is_not_put_back_without_it(cluster, runs, chart):
    at = chart(GUARD + CHECK)
    runs.converge(at(1))
    cluster.call("DELETE", f"{GUARDS}/guard")
    runs.converge(at(1))
    assert cluster.get(path("jobs", "check"))


def test_a_change_beside_a_random_value_is_an_upgrade(cluster, runs, chart, tmp_path):
    template = """
apiVersion: v1
kind: Secret
metadata: {name: s}
data:
  url: {{ print "db://one/" (randAlpha 9) | b64enc }}
  crt: {{ (genCA "it" 9).Cert | b64enc }}
"""
    at = chart(template)
    runs.converge(at(1))
    (tmp_path / "own/README.md").write_text("No reason to upgrade.")
    runs.converge(at(1))
    assert releases(cluster) == {"db": ("deployed", 1)}
    (tmp_path / "own/templates/all.yaml").write_text(template.replace("one", "two"))
    runs.converge(at(1))
    assert secret(cluster, "s", "url").startswith("db://two/")


def test_a_release_that_waits_for_another_is_held_to_its_plan_if_it_renders_the_same(cluster, runs, chart, monkeypatch):
    at = chart(WEB + "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Capabilities.KubeVersion.Major }}'}}")
    first = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "first"}}
    runs.converge(at(1))
    call = runs.playbook({"name": "first", "namespace": "apps", "objects": [first]}, at(2) | {"needs": ["first"]})
    real, plan = Helm.write, call(phase="plan")

    def write(self, verb, key, *arguments, **more):
        real(self, verb, key, *arguments, **more)
        cluster.call("DELETE", path("configmaps", "1"))

    monkeypatch.setattr(Helm, "write", write)
    message = call(phase="apply", planned=plan["changes"], fails=True)["msg"]
    assert "create ConfigMap/1 in apps, which the plan did not show" in message


def test_a_secret_in_a_name_is_masked_in_notes_drift_and_consequences(cluster, runs, chart):
    at = chart(WEB.replace("{name: web}", "{name: web-{{ .Values.token }} }"), ignore_drift=["*.spec.replicas"])
    plans = [runs.playbook(at(1, token="hunter2two"))()]
    edit = {"spec": {"replicas": 2, "template": {"spec": {"containers": [{"name": "web", "image": "edited"}]}}}}
    cluster.call("PATCH", f"{path('deployments', 'web-hunter2two')}?fieldManager=kubectl", edit)
    plans.append(runs.playbook(at(2, token="hunter2two"))(phase="plan"))
    assert all(words in json.dumps(plans) for words in ("keeps the live", "restarts the pods", "drift.Deployment/web-"))
    assert "hunter2two" not in json.dumps(plans)


ODD = {
    "an object comes twice": NOTES + NOTES,
    "a label is null": "apiVersion: v1\nkind: Secret\nmetadata: {name: s, labels: {a: null}, annotations: null}",
    "a role of the cluster names a namespace": """
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader, namespace: place-{{ .Values.try }} }
""",
    "a pod has the chart's own priority": """
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: own}, value: 1}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}
---
apiVersion: v1
kind: Pod
metadata: {name: it}
spec: {serviceAccountName: there, priorityClassName: own, containers: [{name: it, image: it}]}
""",
    "a hook takes its own node port again": """
apiVersion: v1
kind: Service
metadata: {name: it, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
spec: {type: NodePort, ports: [{port: 1, nodePort: 30001}]}
""",
}


@pytest.mark.parametrize("case", ODD)
def test_an_odd_chart_is_installed_and_upgraded_as_planned(cluster, runs, chart, case):
    cluster.call("POST", path("serviceaccounts"), {"metadata": {"name": "there"}})
    at = chart(ODD[case])
    runs.converge(at(1))
    runs.converge(at(2))


def test_a_version_that_reads_as_a_number_settles(cluster, runs, chart, tmp_path):
    at = chart(NOTES)
    (tmp_path / "own/Chart.yaml").write_text("apiVersion: v2\nname: own\nversion: 1.10\nappVersion: 2026-01-01\n")
    runs.converge(at(1))


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: typo}}", "the namespace typo"),
        ("{apiVersion: v1, kind: Secret, metadata: {name: s, labels: [a]}}", "labels"),
    ],
    ids=["no such namespace", "labels as a list"],
)
def test_a_sure_failure_is_refused_in_the_plan(runs, chart, template, words):
    assert words in refusals(runs, chart(NOTES + template)(1))


def test_a_webhook_that_does_not_change_excuses_no_refusal_and_the_cure_for_a_claim_is_true(cluster, runs, chart):
    template = """
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: rows}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: {{ .Values.try }}Gi}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: own}, value: {{ .Values.try }} }
---
{apiVersion: v1, kind: Service, metadata: {name: it-{{ .Values.try }} }, spec: {ports: [port: 1]}}
"""
    at = chart(GUARD + template)
    runs.converge(at(1))
    cluster.call("POST", path("resourcequotas"), {"metadata": {"name": "none"}, "spec": {"hard": {"services": "0"}}})
    until(lambda: cluster.get(path("resourcequotas", "none"))["status"])
    said = refusals(runs, at(2))
    assert all(words in said for words in ("exceeded quota", "Claim/rows", "kubectl delete priorityclass own")), said
    assert "replace_storage" not in said


@pytest.mark.parametrize("helm", ["helm 4", exhaustive("helm 3")])
def test_a_release_that_somebody_installs_just_before_helm_starts_is_left_alone(project, chart, helm, monkeypatch):
    listed, write = chart(NOTES, rollback_on_failure=True)(1), Helm.write

    def overtaken(*arguments, **more):
        project.helm("install", "db", listed["chart"], "--namespace=apps", "--set=try=theirs")
        write(*arguments, **more)

    monkeypatch.setattr(Helm, "write", overtaken)
    result = install(project.lab, listed, binary_path=str(HELMS[helm]))
    assert releases(project.lab) == {"db": ("deployed", 1)}
    assert project.lab.get(path("configmaps", "notes"))["data"] == {"try": "theirs"}
    assert "somebody else has just installed it" in result["msg"]
