"""The jobs of tests/awx, with the real image in place of the project's tools."""

import re

import pytest

from lab.kube import ChartServer, KubeLab, PrivateNetwork
from tests.awx.test_credentials import (  # noqa: F401
    test_a_kubeconfig_a_registry_a_vault_lookup_and_git_over_https,
    test_the_demos_eks_platform_goes_through_the_workflow,
)
from tests.awx.test_jobs import (  # noqa: F401
    test_a_cluster_is_approved_built_and_destroyed,
    test_an_answer_changes_one_host_for_one_job_and_is_then_drift,
    test_this_repository_is_a_project_too_on_the_images_ansible,
)
from tests.real.image.container import STRANGER


@pytest.mark.parametrize("user", [STRANGER, "root"])
def test_a_job_with_a_new_home_reaches_a_private_api_with_a_machine_credential(awx, user, tmp_path):
    """An execution node runs it as root. Only here, since outside a container ssh reads the machine's own files."""
    awx.image.user = user
    with (
        KubeLab(tmp_path / "kube") as kube,
        ChartServer(tmp_path / "charts") as charts,
        PrivateNetwork(tmp_path / "network") as network,
    ):
        kubeconfig = kube.kubeconfig.read_text().replace(kube.url, network.hide(kube.url))
        awx.attach("Groundwork kubeconfig", kubeconfig=kubeconfig)
        awx.attach("Machine", ssh_key_data=(tmp_path / "network/key").read_text())
        release = {"name": "web", "namespace": "shop", "chart": "app", "repository": charts.open_url}
        port = re.search(r"\]:(\d+) ", network.known_hosts.read_text())[1]
        proxy = f"ssh://jumpuser@127.0.0.1:{port}"
        host = {"groundwork_kube_proxy": proxy, "helm_releases": [release | {"version": "1.0.0"}]}
        awx.commit(helm_releases={"shop": host})
        web = "/apis/apps/v1/namespaces/shop/deployments/web"

        assert "Host key verification failed" in awx.launch("plan", fails=True).text
        network.known_hosts.chmod(0o644)
        awx.image.exposed = [f"{network.known_hosts}:/etc/ssh/ssh_known_hosts:ro"]
        awx.launch("apply")
        kube.call("PATCH", web, {"spec": {"replicas": 0}})
        assert "shop has drifted" in awx.launch("drift", fails=True).text
        assert kube.get(web)["spec"]["replicas"] == 0
        awx.launch("destroy", {"Hosts to destroy": "shop"})
        assert kube.get(web) is None
