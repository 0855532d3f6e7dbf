"""The app_platform stack. It is here to share the cluster."""

import json
from base64 import b64encode

import pytest

from lab.kube import ChartServer
from lab.kube.process import free_ports
from tests import crowd
from tests.integration.kube.app_platform import MARKERS, SHOP, PlatformProject, set_required_inputs
from tests.integration.kube.holdings import CRDS, first_write, forms_of, path, releases, secret
from tests.playbooks import ROOT

REAL_CRDS = ROOT.parent / "shared/crds"
NAMESPACES = ["istio-system", "ingress-general-system", "kiali-system", "argo-workflows-system"]
WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
RELEASES = ["istio-base", "istio-cni", "istiod", "general", "kiali", "argo-workflows", "cert-manager"]
LOUD = ("--diff", "-vvv")
BETA = "service.beta.kubernetes.io/"


@pytest.fixture(scope="module")
def platform_charts(tmp_path_factory):
    with ChartServer(tmp_path_factory.mktemp("charts")) as charts:
        if REAL_CRDS.exists():
            charts.use_real_definitions(REAL_CRDS)
        yield charts


@pytest.fixture
def project(cluster, platform_charts, tmp_path):
    project = PlatformProject(cluster, tmp_path)
    set_required_inputs(project, platform_charts)
    return project


def put_on(cluster, provider_id):
    [node] = cluster.get("/api/v1/nodes")["items"]
    cluster.call("PATCH", f"/api/v1/nodes/{node['metadata']['name']}", {"spec": {"providerID": provider_id}})


def define(cluster, plural, group, kind):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    cluster.call("POST", CRDS, {"metadata": {"name": f"{plural}.{group}"}, "spec": spec})


def may(cluster, user, groups, questions):
    """What the API server says to whoever is impersonated. A question is VERB RESOURCE[.GROUP][/SUB] [NAMESPACE]."""
    api = cluster.client("somebody")
    api.headers |= {"Impersonate-User": user} | ({"Impersonate-Group": groups} if groups else {})

    def allowed(verb, what, namespace=""):
        resource, _, subresource = what.partition("/")
        resource, _, group = resource.partition(".")
        asked = {"verb": verb, "resource": resource, "group": group, "subresource": subresource, "namespace": namespace}
        review = {"spec": {"resourceAttributes": asked}}
        return api.call("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review)["status"]["allowed"]

    return [question for question in questions if allowed(*question.split())]


GRANTED = [
    *("create deployments.apps", "patch statefulsets.apps/scale", "delete cronjobs.batch", "create pods/exec"),
    *("get pods/log", "get services/proxy", "list secrets", "update configmaps", "create persistentvolumeclaims"),
    *("create horizontalpodautoscalers.autoscaling", "create poddisruptionbudgets.policy"),
    *("create ingresses.networking.k8s.io", "create rolebindings.rbac.authorization.k8s.io"),
    *("create virtualservices.networking.istio.io", "create certificates.cert-manager.io"),
    *("create servicemonitors.monitoring.coreos.com", "create kibanas.kibana.k8s.elastic.co"),
    *("get resourcequotas", "list endpoints"),
]
WITHHELD = [
    *("update resourcequotas", "create endpoints", "create networkpolicies.networking.k8s.io", "delete namespaces"),
    *("create peerauthentications.security.istio.io", "create envoyfilters.networking.istio.io"),
    *("create workflows.argoproj.io", "escalate roles.rbac.authorization.k8s.io", "impersonate serviceaccounts"),
]
ELSEWHERE = ["list secrets kube-system", "create pods default", "list secrets", "list nodes", "create namespaces"]


def assert_administers(cluster, user, groups, namespaces):
    questions = [f"{what} {namespace}" for namespace in NAMESPACES for what in GRANTED + WITHHELD] + ELSEWHERE
    expected = [f"{what} {namespace}" for namespace in namespaces for what in GRANTED]
    assert may(cluster, user, groups, questions) == expected


def build(project, cluster):
    """The plan, and the run that is held to it."""
    put_on(cluster, "azure:///subscriptions/1/node")
    define(cluster, "servicemonitors", "monitoring.coreos.com", "ServiceMonitor")
    cluster.call("POST", "/api/v1/namespaces", {"metadata": {"name": "team"}})
    project.write("inventory/host_vars/boards/mesh.json", '\ufeff{"title": "{{ Mesh }}"}\r\n')
    project.set(
        load_balancer_subnet="inner", argo_workflows_namespaces="team", platform_image_bases={"quay": "mirror.test/q"}
    )
    project.set(platform_image_repository_credentials_enable="true", platform_image_repository_username="robot")
    project.set(kiali_grafana_configurations={"url": "https://grafana.example.test", "token": "marker-grafana-token"})
    project.set(grafana_dashboards_folder="host_vars/boards", grafana_dashboards_namespace="team")
    return project.check(), project.site(*LOUD, approved_plan="artifacts")


class TestABuiltPlatform:
    """These only read, and share one build."""

    @pytest.fixture(scope="class")
    @classmethod
    def built(cls, running_cluster, platform_charts, tmp_path_factory):
        running_cluster.reset()
        project = PlatformProject(running_cluster, tmp_path_factory.mktemp("project"))
        set_required_inputs(project, platform_charts)
        return project, *build(project, running_cluster)

    @pytest.fixture
    def cluster(self, built, running_cluster):
        return running_cluster

    def test_it_is_built_as_planned_and_in_order(self, built, cluster):
        _, plan, run = built
        assert run.plan == plan.plan
        assert releases(cluster) == dict.fromkeys(RELEASES, ("deployed", 1))
        steps = (
            "resourcequotas",
            "v1.istio-base.v1",
            "v1.istio-cni.v1",
            "v1.istiod.v1",
            "v1.general.v1",
            "gateways/general",
        )
        order = [first_write(cluster, step) for step in steps]
        assert order == sorted(order)

    def test_the_gateway_has_an_internal_balancer(self, built, cluster):
        assert cluster.get(path("services", "general", "ingress-general-system"))["metadata"][
            "annotations"
        ].items() >= {
            (f"{BETA}azure-load-balancer-internal", "true"),
            (f"{BETA}azure-load-balancer-internal-subnet", "inner"),
        }
        assert built[0].outputs()["ingress_address"] == "192.0.2.1"

    def test_the_secrets_hold_what_was_given(self, cluster):
        config = json.loads(secret(cluster, "platform-images", ".dockerconfigjson", "kube-system"))["auths"][
            "docker.io"
        ]
        assert config["auth"] == b64encode(f"robot:{config['password']}".encode()).decode()
        assert config["password"] == MARKERS["platform_image_repository_password"]
        assert secret(cluster, "argo-workflows-azure-blob-storage", "root-password", "team") == "marker-storage-key"
        assert secret(cluster, "user-default-login.service-account-token", "token", "argo-workflows-system")

    def test_there_are_monitors_and_dashboards(self, cluster):
        monitors = cluster.get("/apis/monitoring.coreos.com/v1/servicemonitors")["items"]
        assert [one["metadata"]["name"] for one in monitors] == ["istio-component-monitor"]
        boards = cluster.get(path("configmaps", "prometheus-oper-istio-dashboards", "team"))["data"]
        assert boards == {"mesh.json": '{"title": "{{ Mesh }}"}\n'}

    def test_only_the_named_groups_and_accounts_administer_it(self, cluster):
        assert_administers(cluster, "somebody-else", "Platform Admins", NAMESPACES)
        assert_administers(cluster, "somebody-else", "Others", [])
        assert_administers(cluster, "system:serviceaccount:ci:ci", None, NAMESPACES)
        assert_administers(cluster, "system:serviceaccount:kiali-system:ci", None, ["kiali-system"])

    def test_a_team_may_run_workflows_only_in_its_namespace(self, cluster):
        [account] = [
            one["metadata"]
            for one in cluster.get(path("serviceaccounts", "", "team"))["items"]
            if "annotations" in one["metadata"]
        ]
        assert account["annotations"]["workflows.argoproj.io/rbac-rule"] == "'Platform Admins' in groups"
        assert account["annotations"]["workflows.argoproj.io/rbac-rule-precedence"] == "2"
        questions = ["create workflows.argoproj.io team", "create workflows.argoproj.io default", "list secrets team"]
        assert may(cluster, f"system:serviceaccount:team:{account['name']}", None, questions) == questions[:1]
        assert may(cluster, "system:serviceaccount:argo-workflows-system:user-default-login", None, questions) == []


def test_gateways_come_and_go_alone(project, cluster):
    build(project, cluster)

    def touched(gateways):
        project.set(additional_istio_ingress_gateways=gateways)
        plan = project.site().plan
        assert [line for line in plan if not ("shop" in line or "ResourceQuota" in line)] == []
        # A create's path has no name.
        edits = [one.path for one in cluster.writes() if one.verb != "create"]
        assert [where for where in edits if not ("shop" in where or "resourcequotas" in where)] == []
        return [line for line in plan if "shop" in line], len([line for line in plan if "ResourceQuota" in line])

    added, quotas = touched({"shop": SHOP})
    assert (len(added), quotas) == (5, 4)
    hard = cluster.get(path("resourcequotas", "service-quota", "istio-system"))["spec"]["hard"]
    assert hard == {"services.loadbalancers": "2", "services.nodeports": "18"}
    gateway = "/apis/networking.istio.io/v1/namespaces/istio-system/gateways/shop-istio-ingress-gateway-https"
    pods = cluster.get(path("deployments", "shop", "istio-system"))["spec"]["template"]["metadata"]["labels"]
    assert cluster.get(gateway)["spec"]["selector"].items() <= pods.items()
    changed, quotas = touched({"shop": SHOP | {"hosts": "Shop.example.test, new.example.test"}})
    assert (changed, quotas) == (
        ["~ mesh/Gateway.networking.istio.io/istio-system/shop-istio-ingress-gateway-https"],
        0,
    )
    assert cluster.get(gateway)["spec"]["servers"][1]["hosts"] == ["shop.example.test", "new.example.test"]
    assert touched({}) == ([line.replace("+", "-") for line in added], 4)
    assert releases(cluster) == dict.fromkeys(RELEASES, ("deployed", 1))


def test_a_second_run_changes_nothing_a_destroy_leaves_nothing_and_no_secret_is_shown(project, cluster):
    runs = build(project, cluster)
    # As after a restore from a backup, so that only a dry run could tell that it is as it was applied.
    [policy] = cluster.get("/apis/security.istio.io/v1/peerauthentications")["items"]
    place = "/apis/security.istio.io/v1/namespaces/{namespace}/peerauthentications/{name}".format(**policy["metadata"])
    cluster.call("PATCH", place, {"metadata": {"managedFields": [{}]}})
    # With Istio's webhook down, a plan must still be possible: it is what repairs istiod.
    hook = {"name": "validation.istio.io", "sideEffects": "None", "admissionReviewVersions": ["v1"]}
    hook["clientConfig"] = {"url": f"https://127.0.0.1:{free_ports(1)[0]}/"}
    hook["rules"] = [
        {"apiGroups": ["security.istio.io"], "apiVersions": ["*"], "resources": ["*"], "operations": ["UPDATE"]}
    ]
    cluster.call("POST", WEBHOOKS, {"metadata": {"name": "istio"}, "webhooks": [hook]})
    again = project.site(*LOUD)
    assert (again.changed, cluster.writes()) == (0, [])
    assert [one for one in cluster.requests() if "peerauthentications" in one.path and one.status == 500]
    cluster.call("DELETE", f"{WEBHOOKS}/istio")

    markers = [*MARKERS.values(), "marker-grafana-token", secret(cluster, "kiali-signing-key", "key", "kiali-system")]
    project.hosts["cluster"] = {"groundwork_kubeconfig": str(cluster.kubeconfig)}
    gone = project.destroy(*LOUD)
    order = [
        first_write(cluster, step, "delete") for step in ("gateways/general", "services/general", "deployments/istiod")
    ]
    assert order == sorted(order)
    assert releases(cluster) == {}
    for kind in (
        "api/v1/namespaces",
        "api/v1/secrets",
        "api/v1/configmaps",
        "apis/rbac.authorization.k8s.io/v1/clusterroles",
    ):
        assert cluster.get(f"/{kind}?labelSelector=groundwork-owner")["items"] == []
    seen = "\n".join(run.output for run in (*runs, again, gone))
    assert [form for form in forms_of(*markers) if form in seen] == []

    # The charts keep their CRDs, which are no cert-manager.
    project.hosts["cluster"] = project.variables | {"app_platform_cert_manager_enabled": False}
    assert "cert-manager is not installed" in project.refused()


def test_what_is_assumed_and_what_is_mistyped_is_refused_by_name(project, cluster):
    project.set(cert_manager_enabled=None, cluster_issuer_spec=None, argo_workflows_namespaces=["absent"])
    project.set(kiali_enabled=False, ci_service_account_name="deployer")
    own = {"name": "deployer", "annotations": {"rbac.authorization.kubernetes.io/autoupdate": "true"}}
    cluster.call("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", {"metadata": own})
    text = project.refused()
    said = ["cert-manager is not installed", "the ClusterIssuer issuer-letsencrypt does not exist"]
    said += ["the namespace absent", "deployer is a role of the cluster's own", "nothing makes the balancers internal"]
    assert [words for words in said if words not in text] == [], text

    project.set(additional_istio_ingress_gateways={"shop": SHOP | {"dns_names": []}})
    assert "gateways[shop][dns_names] = []: must be a list with at least one name" in project.refused()
    project.set(additional_istio_ingress_gateways=None, administrative_groups=["o'clock"])
    assert "o'clock has a quote" in project.refused()


@pytest.mark.exhaustive
def test_the_balancers_keep_their_kind_when_a_controller_comes_and_openshift_is_noticed(project, cluster):
    put_on(cluster, "aws:///us-east-1a/i-1")
    define(cluster, "securitycontextconstraints", "security.openshift.io", "SecurityContextConstraints")
    project.set(kiali_enabled=False, argo_workflows_enabled=False)
    project.site()
    service = cluster.get(path("services", "general", "ingress-general-system"))
    assert service["metadata"]["annotations"][f"{BETA}aws-load-balancer-internal"] == "true"
    assert (
        json.loads(cluster.get(path("configmaps", "istiod", "istio-system"))["data"]["values.json"])["global"][
            "platform"
        ]
        == "openshift"
    )
    define(cluster, "targetgroupbindings", "elbv2.k8s.aws", "TargetGroupBinding")
    project.assert_settled()


@pytest.mark.exhaustive
def test_a_gateway_adds_only_a_few_reads_to_a_run_with_nothing_to_do(project, cluster):
    def reads(count):
        project.set(additional_istio_ingress_gateways=crowd.gateways(count))
        project.site()
        project.assert_settled()
        # How often threads ask for the core group's kinds depends on their timing.
        return len([one for one in cluster.requests() if one.path != "/api/v1"])

    with_one = reads(1)
    assert reads(4) - with_one <= 3 * 10
