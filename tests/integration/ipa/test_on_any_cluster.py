import shutil
import signal

import pytest

from lab.faults import Fault
from lab.kube import KubeLab
from tests.integration.ipa.platform import APPLICATIONS, CHILD, FOLDER, NAME, PARENT, REPORTS, b64
from tests.integration.kube.holdings import secret
from tests.killing import killer
from tests.waiting import until

CLASSES = "/apis/storage.k8s.io/v1/storageclasses"
LEAN = {"secrets_operator_enabled": False, "smoketest_enabled": False}


@pytest.mark.exhaustive
def test_edits_in_git_and_vault_reach_the_releases_and_the_plan_tells_what_git_keeps(project, lab):
    project.set(applications={"first": REPORTS}, pre_reqs_values_yaml_b64=b64("# Ours\r\nextra: first\r\n"), **LEAN)
    project.site()
    values = project.values_of("ipa-pre-reqs")
    assert (values["extra"], values["storage"]["onprem"]["storageClass"]) == ("first", "nfs-client")
    assert list(values["crunchy-postgres"]["postgres-data"]["pgBackRestConfig"]["repos"][0]) == [
        "name",
        "schedules",
        "volume",
    ]
    assert (
        lab.kube.get(f"{CLASSES}/gp2")["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"]
        == "false"
    )
    assert lab.git.files()[f"{FOLDER}/helm/pre-reqs-values.values"] == "# Ours\nextra: first\n"

    lab.git.commit({f"{FOLDER}/helm/pre-reqs-values.values": "\ufeffextra: edited\r\n"})
    lab.vault.put("terraform", "zerossl", {"EAB_KID": "kid", "EAB_HMAC_KEY": "rotated-key"})
    project.set(version="6.10", applications={})
    assert project.leave_needed() == ["git/reports_application.yaml"]
    run = project.site(allow_delete="git/reports_application.yaml")
    assert "helm/pre-reqs-values.values in Git differs from what the inputs would give, and is kept: extra" in run.text
    assert (
        "ipa_application.yaml in Git differs from what the inputs would give, and is kept: spec.source.targetRevision"
        in run.text
    )
    assert "rotated-key" not in run.output
    assert (project.values_of("ipa-pre-reqs")["extra"], secret(lab.kube, "zerossl-eab", "secret", "default")) == (
        "edited",
        "rotated-key",
    )
    assert lab.file("ipa_application.yaml")["spec"]["source"]["targetRevision"] == "0.12.1"
    until(lambda: sorted(lab.applications()) == sorted([PARENT, CHILD]))

    again = project.site()
    assert (again.changed, lab.writes()) == (0, [])
    assert "is kept: spec.source.targetRevision" in again.text

    lab.git.commit({f"{FOLDER}/helm/crds-values.values": "fine: 1\nbroken: [\n  : :\n"})
    project.set(git_overwrite="ipa_application.yaml")
    assert "helm/crds-values.values" in (text := project.refused())
    assert "this is not valid YAML" in text


@pytest.mark.day_two(17)
@pytest.mark.exhaustive
def test_a_refused_push_and_an_unhealthy_application_are_named_and_the_next_run_finishes(project, lab):
    project.set(**LEAN)
    lab.git.refuse_pushes("main takes only pull requests")
    assert "main takes only pull requests" in project.site(fails=True).text
    assert (len(lab.git.commits()), lab.applications()) == (1, {})

    lab.git.refuse_pushes(None)
    lab.argo.hold_health("Degraded")
    assert "sync is Synced and health is Degraded" in project.site(fails=True, wait_timeout=4).text
    lab.argo.hold_health(None)
    until(lambda: lab.kube.get(f"{APPLICATIONS}/{PARENT}")["status"]["health"]["status"] == "Healthy")
    built = lab.releases()
    assert set(built.values()) == {("deployed", 1)}

    project.set(argo_enabled=False)
    assert f"argocd/Application.argoproj.io/argo/{PARENT}" in project.leave_needed()

    # With nobody to clear the finalizer, the controllers and the files stay.
    lab.argo.pause()
    text = project.destroy(fails=True, wait_timeout=2).text
    assert f"Application/{PARENT} (held by the finalizer resources-finalizer.argocd.argoproj.io)" in text
    assert (lab.releases(), len(lab.git.commits())) == (built, 2)


@pytest.mark.exhaustive
def test_argo_cd_is_told_of_a_commit_that_a_killed_run_has_pushed(project, lab):
    project.set(**LEAN)
    project.site()
    project.set(applications={"first": REPORTS})
    with killer(project) as kill:
        lab.git.faults.add(Fault("push", after=kill))
        assert project.attempt("site.yml").code == -signal.SIGKILL
    until(lambda: f"{FOLDER}/reports_application.yaml" in lab.git.files())
    assert f"{NAME}-reports" not in lab.applications()

    assert f"~ argocd/Application.argoproj.io/argo/{PARENT}" in project.site().plan
    assert f"{NAME}-reports" in lab.applications()
    lab.git.commit({f"{FOLDER}/notes.txt": "A person's commit is not drift.\n"})
    project.assert_settled()


def test_what_can_be_known_beforehand_is_refused_before_the_first_write(project, lab):
    lab.vault.put("terraform", "zerossl", {"EAB_KID": "kid", "hmac": "misnamed-secret"})
    lab.kube.call("DELETE", f"{CLASSES}/nfs-client")
    project.set(
        terraform_smoketests_enabled=True, git_sha="0123abcd", git_branch="main", vault_harbor_api_path="nowhere"
    )
    lab.charts.publish("terraform-smoketests", "0.1.1-main-0123abcd")
    project.set(git_ssh_key_file=str(lab.git.read_only_key_file), argo_namespace="argocd", crds_version="9.9.9")
    text = project.refused()
    said = [
        "EAB_HMAC_KEY",
        "the mount tools/argo has no secret nowhere",
        "StorageClass/nfs-client does not exist",
        "namespace argocd does not exist",
    ]
    assert [words for words in (*said, "No push would succeed", "ipa-crds 9.9.9") if words not in text] == [], text
    assert "misnamed-secret" not in text

    lab.vault.seal()
    assert "is sealed" in project.refused()

    project.set(values="replicas: 3", crds_values_yaml_b64=b64("a: [\n"), harbor_pull_secret_b64="marker*secret")
    text = project.refused()
    said = [
        'ipa_values = "replicas: 3": is not base64',
        "ipa_crds_values_yaml_b64 = (secret)",
        "not valid YAML",
        "ipa_harbor_pull_secret_b64 = (secret): is not base64",
    ]
    assert [words for words in said if words not in text] == [], text


@pytest.mark.exhaustive
def test_nothing_is_taken_from_under_a_running_application(project, lab):
    project.set(applications={"first": REPORTS}, **LEAN)
    project.site()
    upgraded = lab.git.files()[f"{FOLDER}/ipa_application.yaml"].replace("0.12.1", "7.3.0")
    lab.git.commit({f"{FOLDER}/ipa_application.yaml": upgraded})

    project.set(argo_project="renamed", kubernetes_host="https://elsewhere.example.test")
    text = project.refused()
    assert "ipa_application.yaml: it is in the project acme.us-east-1.shop, which would be deleted" in text
    assert f"it deploys to {lab.kube.url}, and the cluster would be registered as https://elsewhere" in text
    assert "spec.project: acme.us-east-1.shop -> renamed" in text

    project.set(argo_project=None, kubernetes_host=None, git_overwrite="ipa_application.yaml")
    project.set(applications={"first": REPORTS | {"namespace": "moved"}})
    text = project.refused()
    assert "spec.source.targetRevision: 7.3.0 -> 0.12.1. To allow that, list git/ipa_application.yaml" in text
    assert "spec.destination.namespace: reports -> moved. To allow that, list git/reports_application.yaml" in text

    project.set(argo_path="clusters/sohp")
    assert project.leave_needed() == [f"argocd/Application.argoproj.io/argo/{PARENT}"]

    project.set(argo_path=FOLDER, label="slip")
    assert "was built as ipa/us-east-1/acme-shop" in project.destroy(fails=True).text
    shutil.rmtree(project.directory / "artifacts")
    assert project.destroy().plan == []

    project.hosts["twin"] = project.variables | {"ipa_label": "twin"}
    assert f"both use the folder {FOLDER} of" in project.refused()


@pytest.mark.exhaustive
def test_with_the_cluster_gone_a_destroy_still_cleans_argo_cd_vault_and_git(project, lab, tmp_path):
    with KubeLab(tmp_path / "target") as target:
        target.call("POST", CLASSES, {"metadata": {"name": "nfs-client"}, "provisioner": "nfs.csi.k8s.io"})
        project.variables["groundwork_kubeconfig"] = str(target.kubeconfig)
        project.set(argo_kubeconfig=str(lab.kube.kubeconfig))
        project.site()
        until(lambda: target.get(f"/api/v1/namespaces/default/configmaps/{CHILD}"))
    assert f"auth/{NAME}" in lab.vault.holdings()
    assert "Can't reach the cluster" in project.destroy(fails=True).text

    project.destroy(cluster_is_gone=True)
    assert (lab.vault.holdings(), list(lab.git.files()), lab.applications()) == ({}, ["README.md"], {})
