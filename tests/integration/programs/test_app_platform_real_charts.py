"""The app platform against the public charts, which drop a misspelt value without a word."""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from ansible_collections.groundwork.platform.plugins.filter.stacks import FilterModule
from ansible_collections.groundwork.platform.plugins.module_utils.helm.values import merged_values
from ansible_collections.groundwork.platform.plugins.module_utils.kube.changed_paths import ABSENT, changed_paths
from ansible_collections.groundwork.platform.plugins.plugin_utils.app_platform.facts import MONITORS
from ansible_collections.groundwork.platform.plugins.plugin_utils.app_platform.inputs.cluster import CHARTS
from ansible_collections.groundwork.platform.plugins.plugin_utils.app_platform.settings import Settings
from ansible_collections.groundwork.platform.plugins.plugin_utils.filters import dumped
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS

from lab.kube import KubeLab
from tests.integration.kube.holdings import CRDS, make_namespace
from tests.integration.programs.real_charts import FOLDER, IF_AT_HAND, with_other_leaf
from tests.playbooks import HELMS, THRIFTY_GO
from tests.waiting import until

pytestmark = IF_AT_HAND
FILTERS = FilterModule().filters()
HUB, QUAY = "hub.test:5000/one/", "quay.test/two/"
WORKFLOWS = "argo-workflows-system"
RESOURCES = {"limits": {"cpu": "2", "memory": "302Mi"}, "requests": {"cpu": "33m", "memory": "104Mi"}}
# Istio's chart would take the first word off this name for the pods' label.
SHOP = {"istio-shop": {"hosts": ["shop.test"], "dns_names": ["shop.test"], "certificate_secret_name": "shop-tls"}}
INPUTS = {
    "administrative_groups": ["admins", "server", "workflow"],
    "ingress_domain": "apps.test",
    "additional_istio_ingress_gateways": SHOP,
    "platform_image_bases": {"dockerhub": HUB, "quay": QUAY},
    "platform_image_repository_credentials_enable": True,
    "platform_image_repository_auth": "hunter2-pull",
    "load_balancer": "azure",
    "load_balancer_subnet": "subnet-marker",
    "load_balancer_annotations": {"marker.test/note": "7"},
    "meshconfig_enable_tracing": True,
    "meshconfig_zipkin_address": "spans.tracing:9412",
    "kiali_prometheus_url": "http://prometheus.test:9091",
    "kiali_grafana_configurations": {
        "in_cluster_url": "http://grafana-inside.test",
        "url": "https://grafana-outside.test",
        "token": "hunter2-grafana",
    },
    "kiali_resources": RESOURCES,
    "tenant_id": "tenant-marker",
    "argo_workflows_client_id": "hunter2-id",
    "argo_workflows_client_secret": "hunter2-client",
    "argo_workflows_namespaces": ["team"],
    "platform_workflows_storage_account_name": "account-marker",
    "platform_workflows_primary_access_key": "hunter2-key",
    "platform_workflows_primary_blob_endpoint": "https://blobs.test/",
    "cert_manager_enabled": True,
    "ingress_controller_enabled": True,
}
# Istio asks for it on every chart, though these two do nothing with it yet.
UNSEEN = {(chart, ("global", "platform")) for chart in ("base", "gateway")}
# What to try in place of a value whose chart takes only some.
OTHERS = {"TCP": "UDP", "openshift": "k3s", "OFF": "STRICT"}


@functools.cache
def template(name, chart, namespace, values):
    command = [HELMS["helm 4"], "template", name, Path(FOLDER, chart), "--namespace", namespace, "--values=-"]
    command += ["--kube-version=1.34.0", "--api-versions=networking.k8s.io/v1/IngressClass"]
    return subprocess.run(command, input=values, env=THRIFTY_GO, stdout=subprocess.PIPE, text=True, check=True).stdout


def text_of(release, values=None, render=template):
    values = json.dumps(values or merged_values(release["values"]))
    return render(release["name"], release["chart"], release["namespace"], values)


@functools.cache
def parsed(text, namespace):
    objects = [one for one in yaml.load_all(text, yaml.CSafeLoader) if one]
    return [one | {"metadata": {"namespace": namespace} | one["metadata"]} for one in objects]


class Platform:
    """What the filters want for INPUTS with these changes, and what Helm makes of the releases."""

    def __init__(self, **inputs):
        settings = Settings.model_validate(INPUTS | inputs)
        assert STACKS["app_platform"].problems(settings) == []
        given = dumped(settings, destroy=False), {"cluster": {"resources": list(MONITORS.values())}}
        secrets = settings.secrets.get_secret_value()
        self.releases = FILTERS["app_platform_releases"](*given, secrets)["releases"]
        self.ours = FILTERS["app_platform_basics"](*given, secrets)["objects"]
        self.ours += FILTERS["app_platform_mesh"](*given)["objects"]

    def rendered(self, *charts):
        chosen = [one for one in self.releases if one["chart"] in (charts or CHARTS)]
        return [one for release in chosen for one in parsed(text_of(release), release["namespace"])]

    def config(self, chart, name, key):
        return yaml.safe_load(named(self.rendered(chart), "ConfigMap", name)["data"][key])

    def mesh_config(self):
        return self.config("istiod", "istio", "mesh")

    def kiali_config(self):
        return self.config("kiali-server", "kiali", "config.yaml")

    def argo_config(self):
        return self.config("argo-workflows", "argo-workflows-workflow-controller-configmap", "config")

    def has_secret(self, namespace, name, key):
        return key in named(self.ours, "Secret", name, namespace)["stringData"]


def of_kind(objects, *kinds):
    found = [one for one in objects if one["kind"] in kinds]
    assert found, kinds
    return found


def named(objects, kind, name, namespace=None):
    alike = [one for one in of_kind(objects, kind) if one["metadata"]["name"] == name]
    [found] = [one for one in alike if namespace in (None, one["metadata"].get("namespace"))]
    return found


def pods(objects):
    workloads = of_kind(objects, "Deployment", "DaemonSet", "StatefulSet", "Job")
    return [(one["metadata"]["namespace"], one["spec"]["template"]) for one in workloads]


def pod_of(objects, name):
    return named(objects, "Deployment", name)["spec"]["template"]["spec"]


def selected(objects, labels):
    return [(place, pod) for place, pod in pods(objects) if labels.items() <= pod["metadata"]["labels"].items()]


@pytest.mark.parametrize("chart", CHARTS)
def test_a_chart_is_at_our_version(chart):
    release = next(one for one in Platform().releases if one["chart"] == chart)
    assert yaml.safe_load(Path(FOLDER, chart, "Chart.yaml").read_text())["version"] == release["initial_version"]


@pytest.mark.parametrize("chart", CHARTS)
def test_a_chart_renders_the_same_twice_and_shows_no_secret(chart):
    release = next(one for one in Platform().releases if one["chart"] == chart)
    assert text_of(release) == text_of(release, render=template.__wrapped__)
    assert "hunter2" not in text_of(release)


@pytest.mark.parametrize("chart", CHARTS)
def test_each_value_is_one_that_its_chart_knows(chart):
    release = next(one for one in Platform(openshift=True).releases if one["chart"] == chart)
    values = merged_values(release["values"])

    def effect(values):
        # Istiod keeps a copy of all its values, known or not, in two ConfigMaps.
        copies = r"(?m)^  (original-values|merged-values|values): \|-\n(    .*\n)+"
        return re.sub(copies, "", text_of(release, values))

    for path, _, value in changed_paths(ABSENT, values):
        if (chart, path) not in UNSEEN and value not in ([], {}):
            assert effect(with_other_leaf(values, path, OTHERS)) != effect(values) or only_injected(chart, path), path


def only_injected(chart, path):
    """Whether it is for the templates from which istiod makes sidecars."""
    injection = Path(FOLDER, "istiod/files/injection-template.yaml").read_text()
    return chart == "istiod" and path == ("cni", "enabled") and ".Values.pilot.cni.enabled" in injection


def test_every_image_comes_from_a_mirror():
    platform = Platform()
    objects = [one for one in platform.rendered() if one["kind"] != "CustomResourceDefinition"]
    specs = [pod["spec"] for _, pod in pods(objects)]
    images = {one["image"] for spec in specs for one in spec["containers"] + spec.get("initContainers", [])}
    arguments = " ".join(word for spec in specs for one in spec["containers"] for word in one.get("args", []))
    images |= set(re.findall(r"--[\w-]*image[ =](\S+)", arguments))
    assert {image.rpartition(":")[0] for image in images - {"auto"}} == {
        *(HUB + name for name in ("istio/pilot", "istio/install-cni", "statcan/ingress-istio-controller")),
        *(f"{QUAY}argoproj/{name}" for name in ("argocli", "argoexec", "workflow-controller")),
        *(f"{QUAY}jetstack/cert-manager-{name}" for name in ("acmesolver", "cainjector", "controller", "webhook")),
        f"{QUAY}jetstack/cert-manager-startupapicheck",
        f"{QUAY}kiali/kiali",
    }
    assert not re.findall(r"docker\.io|quay\.io|registry\.(?:k8s|istio)\.io|gh?cr\.io", json.dumps(objects))
    # The one Job asks only the cluster, so nothing is downloaded at an install.
    assert [one["metadata"]["name"] for one in of_kind(objects, "Job")] == ["cert-manager-startupapicheck"]
    # Sidecars, their init containers and the gateways get their image from these.
    injected = platform.config("istiod", "istio-sidecar-injector", "values")
    assert injected["global"]["hub"] == f"{HUB}istio"
    assert {injected["global"][part]["image"] for part in ("proxy", "proxy_init")} == {"proxyv2"}
    assert injected["global"]["imagePullSecrets"] == ["platform-images"]
    assert injected["pilot"]["cni"]["enabled"] is True
    assert platform.mesh_config()["defaultConfig"]["image"] == {"imageType": "distroless"}


def test_every_pod_has_a_pull_secret_that_exists():
    platform = Platform()
    objects = platform.rendered()
    workflows = [(namespace, {"spec": {"serviceAccountName": "argo-workflows"}}) for namespace in (WORKFLOWS, "team")]
    for namespace, pod in pods(objects) + workflows:
        account = named(objects, "ServiceAccount", pod["spec"]["serviceAccountName"], namespace)
        secrets = pod["spec"].get("imagePullSecrets") or account.get("imagePullSecrets")
        assert secrets == [{"name": "platform-images"}], account["metadata"]
        assert platform.has_secret(namespace, "platform-images", ".dockerconfigjson")


def test_without_mirrors_the_images_are_public_and_no_secret_is_named():
    objects = Platform(platform_image_bases={}, platform_image_repository_credentials_enable=False).rendered()
    images = {one["image"] for _, pod in pods(objects) for one in pod["spec"]["containers"]}
    assert {image.partition("/")[0] for image in images} == {"docker.io", "quay.io", "auto"}
    assert "platform-images" not in json.dumps(objects)


def test_tracing_is_switched_and_leaves_the_metrics_on():
    on, off = Platform().mesh_config(), Platform(meshconfig_enable_tracing=False).mesh_config()
    assert (on["enableTracing"], off["enableTracing"]) == (True, False)
    zipkin = {"service": "spans.tracing.svc.cluster.local", "port": 9412}
    assert on["extensionProviders"] == [{"name": "zipkin", "zipkin": zipkin}]
    assert off["defaultProviders"] == {"metrics": ["prometheus"]}
    assert on["defaultProviders"] == {"metrics": ["prometheus"], "tracing": ["zipkin"]}
    assert "zipkin" not in json.dumps(off)


def test_traces_go_by_address_to_a_collector_outside_the_mesh():
    mesh = Platform(meshconfig_zipkin_address="spans.example.test:9412").mesh_config()
    assert mesh["defaultConfig"]["tracing"] == {"zipkin": {"address": "spans.example.test:9412"}}
    assert (mesh["enableTracing"], mesh["defaultProviders"]) == (True, {"metrics": ["prometheus"]})


def test_the_control_plane_and_the_gateways_have_their_size_and_settings():
    platform = Platform()
    objects = platform.rendered("istiod", "gateway")
    scalers = [one["spec"] for one in of_kind(objects, "HorizontalPodAutoscaler")]
    sizes = {one["scaleTargetRef"]["name"]: (one["minReplicas"], one["maxReplicas"]) for one in scalers}
    assert sizes == dict.fromkeys(("istiod", "general", "istio-shop"), (3, 5))
    assert {"name": "PILOT_HTTP10", "value": "true"} in pod_of(objects, "istiod")["containers"][0]["env"]
    mesh = platform.mesh_config()
    assert (mesh["enableAutoMtls"], mesh["ingressControllerMode"]) == (True, "OFF")
    assert mesh["defaultConfig"]["holdApplicationUntilProxyStarts"] is True


BETA = "service.beta.kubernetes.io/"
NLB = "oci-network-load-balancer.oraclecloud.com/"


@pytest.mark.parametrize(
    ("cloud", "internal", "subnet"),
    [
        ("azure", {f"{BETA}azure-load-balancer-internal": "true"}, f"{BETA}azure-load-balancer-internal-subnet"),
        ("aws", {f"{BETA}aws-load-balancer-scheme": "internal"}, f"{BETA}aws-load-balancer-subnets"),
        ("aws_classic", {f"{BETA}aws-load-balancer-internal": "true"}, f"{BETA}aws-load-balancer-subnets"),
        ("oci", {f"{BETA}oci-load-balancer-internal": "true"}, f"{BETA}oci-load-balancer-subnet1"),
        ("oci_nlb", {f"{NLB}internal": "true"}, f"{NLB}subnet"),
        (
            "gcp",
            {"networking.gke.io/load-balancer-type": "Internal"},
            "networking.gke.io/internal-load-balancer-subnet",
        ),
    ],
)
def test_each_gateway_has_its_clouds_annotations(cloud, internal, subnet):
    wanted = internal | {subnet: "subnet-marker", "marker.test/note": "7"}
    for service in of_kind(Platform(load_balancer=cloud).rendered("gateway"), "Service"):
        assert wanted.items() <= service["metadata"]["annotations"].items()


def test_on_openshift_the_mesh_uses_multus_and_kiali_the_clusters_login():
    platform = Platform(openshift=True)
    objects = platform.rendered("cni", "kiali-server")
    assert of_kind(objects, "NetworkAttachmentDefinition")
    assert platform.config("istiod", "istio-sidecar-injector", "values")["pilot"]["cni"]["provider"] == "multus"
    assert platform.kiali_config()["auth"]["strategy"] == "openshift"
    assert of_kind(objects, "OAuthClient")[0]["redirectURIs"][0] == "https://kiali.apps.test/api/auth/callback"
    assert not [one for one in objects if one["kind"] in ("Route", "Ingress")]
    # The gateway speaks plain HTTP to it.
    assert named(objects, "Service", "kiali")["spec"]["ports"][0]["appProtocol"] == "http"
    # The restricted SCC chooses the user.
    assert "runAsUser" not in json.dumps(pods(platform.rendered("istiod", "gateway", "kiali-server", "argo-workflows")))


def test_kiali_gets_its_resources_addresses_and_secrets():
    platform = Platform()
    objects, config = platform.rendered("kiali-server"), platform.kiali_config()
    pod = pod_of(objects, "kiali")
    assert pod["containers"][0]["resources"] == RESOURCES
    # Its chart hands on any key, so these are spelt as in Kiali's own config.go.
    services = config["external_services"]
    assert services["prometheus"]["url"] == "http://prometheus.test:9091"
    assert services["grafana"]["internal_url"] == "http://grafana-inside.test"
    assert services["grafana"]["external_url"] == "https://grafana-outside.test"
    assert (services["grafana"]["auth"]["type"], services["tracing"]["enabled"]) == ("bearer", False)
    assert config["auth"]["strategy"] == "token"
    notes = named(objects, "Service", "kiali")["metadata"]["annotations"]
    assert notes["kiali.io/external-url"] == "https://kiali.apps.test:443/"
    assert of_kind(objects, "ClusterRoleBinding")[0]["roleRef"]["name"] == "kiali-viewer"
    needed = {
        one["name"]: one["secret"] for one in pod["volumes"] if not one.get("secret", {"optional": 1}).get("optional")
    }
    assert needed.keys() == {"grafana-token", "login-token-signing-key"}
    for secret in needed.values():
        assert platform.has_secret("kiali-system", secret["secretName"], secret["items"][0]["key"])


def test_kiali_does_not_look_for_grafana_at_its_own_default_address():
    config = Platform(kiali_grafana_configurations={"url": "https://grafana-outside.test"}).kiali_config()
    assert config["external_services"]["grafana"]["internal_url"] == ""


def test_argo_gets_its_login_store_and_defaults():
    platform = Platform()
    config = platform.argo_config()
    sso, azure = config["sso"], config["artifactRepository"]["azure"]
    assert sso["issuer"] == "https://login.microsoftonline.com/tenant-marker/v2.0"
    assert sso["redirectUrl"] == "https://argo-workflows.apps.test/oauth2/callback"
    assert (sso["scopes"], sso["rbac"]) == (["openid", "profile", "email"], {"enabled": True})
    assert all(platform.has_secret(WORKFLOWS, **sso[key]) for key in ("clientId", "clientSecret"))
    assert (azure["endpoint"], azure["container"]) == ("https://blobs.test/", "workflows")
    assert all(platform.has_secret(namespace, **azure["accountKeySecret"]) for namespace in (WORKFLOWS, "team"))
    assert config["artifactRepository"]["archiveLogs"] is True
    defaults = {"activeDeadlineSeconds": 28800, "podGC": {"strategy": "OnPodCompletion"}}
    assert config["workflowDefaults"]["spec"] == defaults
    [server] = pod_of(platform.rendered("argo-workflows"), "argo-workflows-server")["containers"]
    assert {"--auth-mode=sso", "--auth-mode=client", "--secure=false"} <= set(server["args"])
    assert {"name": "SSO_DELEGATE_RBAC_TO_NAMESPACE", "value": "true"} in server["env"]


def test_argo_takes_another_issuer_or_store_or_none():
    store = {"s3": {"bucket": "bucket-marker", "useSDKCreds": True}}
    other = Platform(
        argo_workflows_sso_issuer="https://dex.test", argo_workflows_artifact_repository=store
    ).argo_config()
    assert other["sso"]["issuer"] == "https://dex.test"
    assert other["artifactRepository"].keys() == {"s3"}
    assert other["artifactRepository"]["s3"]["bucket"] == "bucket-marker"
    bare = Platform(argo_workflows_sso_enabled=False, argo_workflows_artifact_repository={})
    assert not bare.argo_config().keys() & {"sso", "artifactRepository"}
    [server] = pod_of(bare.rendered("argo-workflows"), "argo-workflows-server")["containers"]
    assert [word for word in server["args"] if "auth-mode" in word] == ["--auth-mode=client"]


def test_the_workflow_account_has_its_rights_where_workflows_run():
    platform = Platform()
    objects = platform.rendered("argo-workflows")
    bindings = of_kind(objects, "RoleBinding")
    assert sorted(one["metadata"]["namespace"] for one in bindings) == [WORKFLOWS, "team"]
    for binding in bindings:
        namespace = binding["metadata"]["namespace"]
        assert binding["subjects"] == [{"kind": "ServiceAccount", "name": "argo-workflows", "namespace": namespace}]
        role = named(objects, "Role", binding["roleRef"]["name"], namespace)
        assert role["rules"] == named(platform.ours, "ClusterRole", "argo-workflows-workflow")["rules"]


def test_a_gateways_objects_select_its_own_pods():
    platform = Platform()
    objects = platform.rendered()
    for one in of_kind(platform.ours, "Gateway", "EnvoyFilter", "Telemetry"):
        spec = one["spec"]
        labels = spec["workloadSelector"]["labels"] if "workloadSelector" in spec else spec["selector"]
        [(namespace, pod)] = selected(objects, labels.get("matchLabels", labels))
        assert namespace == one["metadata"]["namespace"]
        name = pod["metadata"]["labels"]["app"]
        assert one["metadata"]["name"].startswith(f"{name}-")
        if one["kind"] == "Gateway":
            ports = named(objects, "Service", name, namespace)["spec"]["ports"]
            assert [port["port"] for port in ports] == [server["port"]["number"] for server in spec["servers"]]


def test_routes_lead_from_a_gateway_to_a_service():
    platform = Platform()
    objects = platform.rendered()
    arguments = pod_of(objects, "ingress-istio-controller")["containers"][0]["args"]
    gateways = {arguments[arguments.index("--default-gateway") + 1]}
    assert of_kind(objects, "IngressClass")
    for route in of_kind(platform.ours, "VirtualService"):
        gateways |= set(route["spec"]["gateways"])
        destination = route["spec"]["http"][0]["route"][0]["destination"]
        service = named(objects, "Service", *destination["host"].split(".")[:2])["spec"]
        assert destination["port"]["number"] in [one["port"] for one in service["ports"]]
        assert selected(objects, service["selector"])
    [gateway] = gateways
    assert named(platform.ours, "Gateway", *reversed(gateway.split("/")))


def test_the_monitors_find_istiod_and_the_proxies():
    platform = Platform()
    objects = platform.rendered()
    monitor = of_kind(platform.ours, "ServiceMonitor")[0]["spec"]
    wanted = monitor["selector"]["matchLabels"].items()
    [service] = [one for one in of_kind(objects, "Service") if wanted <= one["metadata"]["labels"].items()]
    assert monitor["endpoints"][0]["port"] in [one["name"] for one in service["spec"]["ports"]]
    assert {monitor["jobLabel"], *monitor["targetLabels"]} <= service["metadata"]["labels"].keys()
    [endpoint] = of_kind(platform.ours, "PodMonitor")[0]["spec"]["podMetricsEndpoints"]
    for _, pod in pods(platform.rendered("gateway")):
        notes = pod["metadata"]["annotations"]
        assert (notes["prometheus.io/scrape"], notes["prometheus.io/path"]) == ("true", endpoint["path"])
        assert pod["spec"]["containers"][0]["name"] == endpoint["relabelings"][0]["regex"]


def test_our_kinds_and_what_we_wait_for_are_in_the_charts():
    platform = Platform()
    definitions = [one["spec"] for one in of_kind(platform.rendered(), "CustomResourceDefinition")]
    served = {
        (f"{one['group']}/{version['name']}", one["names"]["kind"])
        for one in definitions
        for version in one["versions"]
        if version["served"]
    }
    custom = [one for one in platform.ours if re.search("istio|cert-manager", one["apiVersion"])]
    for release in platform.releases:
        objects = parsed(text_of(release), release["namespace"])
        for condition in release.get("ready", []):
            [(form, subject)] = condition.items()
            if form == "webhook":
                custom.append(subject)
            elif form == "crd":
                assert named(objects, "CustomResourceDefinition", subject)
            else:
                assert named(objects, "Service", subject)["spec"]["type"] == "LoadBalancer"
    assert {(one["apiVersion"], one["kind"]) for one in custom} <= served


def test_the_server_takes_our_objects_by_the_charts_definitions(tmp_path):
    platform = Platform()
    custom = [one for one in platform.ours if re.search("istio|cert-manager", one["apiVersion"])]
    assert {"Certificate", "EnvoyFilter", "Gateway", "Telemetry", "VirtualService"} <= {one["kind"] for one in custom}
    definitions = of_kind(platform.rendered("base", "cert-manager"), "CustomResourceDefinition")
    with KubeLab(tmp_path) as kube:
        make_namespace(kube, "any")
        for one in custom:
            [definition] = [each for each in definitions if each["spec"]["names"]["kind"] == one["kind"]]
            kube.client("somebody").apply(f"{CRDS}/{definition['metadata']['name']}", definition)
            place = "/namespaces/any" if definition["spec"]["scope"] == "Namespaced" else ""
            path = f"/apis/{one['apiVersion']}{place}/{definition['spec']['names']['plural']}"
            until(functools.partial(kube.get, path))
            kube.client("somebody").apply(f"{path}/any", one | {"metadata": {"name": "any"}}, dry_run=True)


def test_the_services_fit_the_quotas():
    platform = Platform()
    services = of_kind(platform.rendered(), "Service")
    exposed = [one for one in services if one["spec"].get("type") in ("LoadBalancer", "NodePort")]
    assert len(exposed) == 2
    for quota in of_kind(platform.ours, "ResourceQuota"):
        here = [one["spec"] for one in exposed if one["metadata"]["namespace"] == quota["metadata"]["namespace"]]
        assert len(here) <= int(quota["spec"]["hard"]["services.loadbalancers"])
        assert sum(len(one["ports"]) for one in here) <= int(quota["spec"]["hard"]["services.nodeports"])


def test_no_object_has_two_owners():
    platform = Platform()
    places = [
        (one["kind"], one["metadata"]["name"], "Cluster" in one["kind"] or one["metadata"].get("namespace"))
        for one in platform.ours + platform.rendered()
    ]
    assert [place for place in places if places.count(place) > 1] == []
