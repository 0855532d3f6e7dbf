"""Jobs whose only way into each server is a credential of a type that playbooks/awx.yml made."""

import json
import re
import shutil
from pathlib import Path
from urllib.request import urlopen

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.vault import options

from lab.git import GitLab
from lab.git.repository import Repository
from lab.kube import ChartServer, KubeLab
from lab.vault import VaultLab
from tests.awx.job import inject
from tests.integration.flux.fleet import key_pair
from tests.playbooks import ROOT

pytestmark = pytest.mark.exhaustive


def as_pasted(path):
    return Path(path).read_text().strip().replace("\n", "\r\n")


def test_a_kubeconfig_a_registry_a_vault_lookup_and_git_over_https(awx, tmp_path):
    with (
        KubeLab(tmp_path / "kube") as kube,
        ChartServer(tmp_path / "charts") as charts,
        GitLab(tmp_path / "git") as git,
        VaultLab(tmp_path / "vault") as vault,
    ):
        vault.put("shop", "web", {"replicas": "3"})
        awx.attach("Groundwork kubeconfig", kubeconfig=as_pasted(kube.kubeconfig))
        awx.attach("Groundwork Vault", url=vault.url, token=vault.token)
        login = {"username": charts.username, "password": charts.password, "ca": as_pasted(charts.ca_file)}
        awx.attach("Groundwork chart repository", url=f"{charts.oci_url}/", **login)
        login = {"username": git.username, "token": git.password, "ca": as_pasted(git.ca_file)}
        awx.attach("Groundwork Git", server=git.https_url.rpartition("/")[0], **login)

        secret = "lookup('community.hashi_vault.vault_kv2_get', 'web', engine_mount_point='shop').secret"
        web = {"name": "web", "namespace": "shop", "chart": f"{charts.oci_url}/app", "version": "1.0.0"}
        flux = {"path": "shop", "git_url": git.ssh_url, "git_push_url": git.https_url}
        flux |= {"controller_ssh_known_hosts": git.known_hosts_file.read_text(), **key_pair(git.read_only_key_file)}
        awx.commit(
            helm_releases={
                "shop": {"helm_releases": [web | {"values": [{"replicas": f"{{{{ {secret}.replicas | int }}}}"}]}]}
            },
            flux={"shop": {f"flux_{name}": value for name, value in flux.items()}},
        )
        awx.start("change").approve()

        assert kube.get("/apis/apps/v1/namespaces/shop/deployments/web")["spec"]["replicas"] == 3
        assert "shop/flux-system/gotk-sync.yaml" in git.files()


def test_a_vaults_namespace_and_ca_are_read_only_if_given(api, tmp_path, monkeypatch):
    """The lab's Vault has neither."""

    def read(**more):
        inputs = {"url": "https://vault.example.com", "token": "t"} | more
        for name, value in inject(
            api.one("credential_types", name="Groundwork Vault"), inputs, *[tmp_path] * 2
        ).items():
            monkeypatch.setenv(name, value)
        return options.given_in(dict.fromkeys(options.OPTIONS))

    assert read().keys() == {"url", "token"}
    given = read(namespace_name="team", ca="certificate")
    assert (given["namespace"], Path(given["ca_cert"]).read_text()) == ("team", "certificate")


def on_the_lab(lab):
    def in_project(name):
        return f"{{{{ inventory_dir }}}}/../{Path(lab[name]).name}"

    git = {name: in_project(f"LAB_GIT_{name.upper()}") for name in ("deploy_key_file", "known_hosts_file")}
    return {
        "lab_kubeconfig": in_project("LAB_KUBECONFIG"),
        "lab_charts": {"url": lab["LAB_CHARTS_URL"]},
        "lab_vault": lab["VAULT_ADDR"],
        "lab_git": git | {"url": lab["LAB_GIT_URL"]},
    }


def held_on_aws(lab):
    with urlopen(f"{lab['AWS_ENDPOINT_URL']}/_lab/holdings") as reply:
        return json.load(reply)


def test_the_demos_eks_platform_goes_through_the_workflow(awx, running_lab, tmp_path):
    lab, inventory = running_lab, awx.checkout / "inventory"
    shutil.copytree(ROOT / "inventories/demo", inventory, dirs_exist_ok=True)
    host = inventory / "host_vars/eks.yml"
    logins = r"(?m)^.*(_git_ssh_key_file|_git_known_hosts_file|username|password): .*\n"
    host.write_text(re.sub(logins, "", host.read_text()))
    # A job sees no file of this machine but the project.
    for name in ("LAB_KUBECONFIG", "LAB_GIT_DEPLOY_KEY_FILE", "LAB_GIT_KNOWN_HOSTS_FILE"):
        for path in Path(lab[name]).parent.glob(f"{Path(lab[name]).name}*"):
            shutil.copy(path, awx.checkout)
    (inventory / "group_vars/all.yml").write_text(json.dumps(on_the_lab(lab)))
    awx.image.env["AWS_ENDPOINT_URL"] = lab["AWS_ENDPOINT_URL"]
    awx.attach("Amazon Web Services", username=lab["AWS_ACCESS_KEY_ID"], password=lab["AWS_SECRET_ACCESS_KEY"])
    awx.attach("Groundwork Vault", url=lab["VAULT_ADDR"], token=lab["VAULT_TOKEN"])
    login = {name: lab[f"LAB_CHARTS_{name.upper()}"] for name in ("url", "username", "password")}
    awx.attach("Groundwork chart repository", **login)
    keys = {"ssh_key": lab["LAB_GIT_KEY_FILE"], "known_hosts": lab["LAB_GIT_KNOWN_HOSTS_FILE"]}
    awx.attach("Groundwork Git", **{name: as_pasted(path) for name, path in keys.items()})

    git = Repository(tmp_path / "lab/ipa/git/repositories/platform.git")

    (awx.checkout / "doctor.yml").write_text("- ansible.builtin.import_playbook: groundwork.platform.doctor\n")
    doctor = awx.run(awx.template("plan") | {"playbook": "doctor.yml", "limit": "eks"}, {})
    assert not doctor.code, doctor.output

    workflow = awx.start("change", {"EKS: Kubernetes version": "1.33"}, limit="eks")
    assert held_on_aws(lab) == []
    applied = workflow.approve()
    assert applied.artifacts["aws_eks_outputs"]["eks"]["k8s_version"] == "1.33"
    assert any(one.startswith("access-entry tour-eks ") for one in held_on_aws(lab))
    assert {"clusters/tour/ipa_application.yaml", "flux/tour/flux-system/gotk-sync.yaml"} <= git.files().keys()
    assert "nothing to do" in awx.launch("drift", limit="eks", job_slice_count=1).text

    awx.launch("destroy", {"Hosts to destroy": "eks"})
    assert [one for one in held_on_aws(lab) if not one.startswith("snapshot final-")] == []
    assert "clusters/tour/ipa_application.yaml" not in git.files()
