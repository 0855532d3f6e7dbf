"""A project whose host is in the group app_platform."""

from tests.playbooks import ClusterProject, OneHost

SHOP = {"hosts": ["shop.example.test"], "dns_names": ["shop.example.test"], "certificate_secret_name": "shop-tls"}
MARKERS = {
    "argo_workflows_client_secret": "marker-client-secret",
    "platform_workflows_primary_access_key": "marker-storage-key",
    "platform_image_repository_password": 'marker-"registry"-password',
}


class PlatformProject(OneHost, ClusterProject):
    group = "app_platform"


def set_required_inputs(project, charts):
    project.set(
        ingress_domain="apps.example.test",
        administrative_groups=["Platform Admins"],
        cert_manager_enabled=True,
        cluster_issuer_spec={"selfSigned": {}},
        kiali_prometheus_url="http://prometheus.example.test",
        tenant_id="tenant",
        argo_workflows_client_id="client",
        platform_workflows_storage_account_name="account",
        platform_workflows_primary_blob_endpoint="https://account.example.test",
        platform_helm_repository=charts.url,
        platform_helm_repository_username=charts.username,
        platform_helm_repository_password=charts.password,
        **MARKERS,
    )
