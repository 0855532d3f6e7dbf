"""Installed in a new virtual environment, with only the README's packages and no ansible.cfg."""

import re

import pytest

from lab import demo
from tests.install.user import DEPENDENCIES, NewUser, readme_packages
from tests.playbooks import ROOT

ADD_ONS = {"database", "operator", "web", "widget"}


def assert_whole_and_no_more(installed):
    held = {path.relative_to(installed) for path in installed.rglob("*")}
    assert [path for path in held if (installed / path).is_symlink()] == []
    left_out = {".git", ".tools", "ansible.cfg", "artifacts", "collections", "extensions", "tests", "tools"}
    assert left_out & {path.parts[0] for path in held} == set()
    shipped = ("docs", "inventories", "meta", "playbooks", "plugins", "roles", "schemas")
    sources = [path for folder in shipped for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT) for path in [*sources, ROOT / "requirements.txt"] if path.is_file()} - held == set()


def pools_on_oci(lab):
    return {pool["displayName"]: pool["size"] for pool in lab.ask(demo.ask_lab, "snapshot")["instance_pool"]}


def test_from_the_tarball_on_the_oldest_ansible_openshift_is_built_without_the_sdk_of_aws(shared_lab, tmp_path):
    user = NewUser(tmp_path, shared_lab, "oldest")
    user.install(*readme_packages("oci_openshift"))
    assert_whole_and_no_more(user.install_collection("tarball"))
    assert user.core.startswith("2.19.")
    assert not user.has("botocore")

    refusal = " ".join(user.refused("--limit=eks").split())
    for package in ("boto3", "hvac"):
        assert f"{package} is missing. Install it with: {user.bin_dir}/python -m pip install {package}" in refusal

    user.play("site", "--limit=openshift")
    assert pools_on_oci(shared_lab) == {"tour-control-plane": 3, "tour-compute": 2}


def test_from_git_on_the_newest_ansible_add_ons_are_installed_with_neither_cloud(shared_lab, tmp_path):
    user = NewUser(tmp_path, shared_lab, "newest")
    user.install(*readme_packages("helm_releases"))
    assert_whole_and_no_more(user.install_collection("git"))
    # As after --no-deps.
    for name in DEPENDENCIES:
        user.collections.joinpath(*name.split(".")).unlink()
    assert not (user.has("oci") or user.has("botocore"))
    user.play("site", "--limit=addons")
    assert shared_lab.releases() == ADD_ONS


@pytest.mark.exhaustive
def test_eks_is_built_examined_and_destroyed_without_the_sdk_of_oci(empty_lab, tmp_path):
    user = NewUser(tmp_path / "home", empty_lab, "newest")
    user.install(*readme_packages("aws_eks"))
    user.install_collection("git")
    assert not user.has("oci")
    assert f"{user.bin_dir}/python -m pip install oci" in " ".join(user.refused("--limit=openshift").split())

    def has_cluster():
        return "cluster tour-eks" in empty_lab.ask(demo.ask_lab, "holdings", "AWS")

    user.write(
        "inventory/hosts.yml", {"aws_eks": {"hosts": {"production": {"aws_eks_tfvars": "host_vars/eks.tfvars"}}}}
    )
    user.play("site")
    assert has_cluster()
    assert re.search(r"ok +cluster +Kubernetes v1\.", user.only_reads("doctor").output)
    user.play("destroy", "-e", "groundwork_confirm_destroy=production")
    assert not has_cluster()


def assert_builds_the_demo(user):
    user.only_reads("doctor")
    user.play("site")
    lab = user.lab
    assert pools_on_oci(lab) == {"tour-control-plane": 3, "tour-compute": 2}
    assert lab.releases() == ADD_ONS
    assert {"cluster-autoscaler", "ipa-crds", "istiod"} <= lab.releases(user.home / "artifacts/eks/kubeconfig")
    assert "flux/tour/flux-system/gotk-sync.yaml" in lab.ask(demo.repository).files()
    assert user.only_reads("site").changed == 0


@pytest.mark.exhaustive
def test_from_the_tarball_on_the_newest_ansible_every_stack_is_built(empty_lab, tmp_path):
    user = NewUser(tmp_path / "home", empty_lab, "newest")
    user.install(*readme_packages("oci_openshift", "aws_eks", "ipa", "app_platform", "helm_releases", "flux"))
    user.install_collection("tarball")
    assert_builds_the_demo(user)


@pytest.mark.exhaustive
def test_from_git_on_the_oldest_versions_that_we_allow_every_stack_is_built(empty_lab, tmp_path):
    user = NewUser(tmp_path / "home", empty_lab, "oldest")
    core = re.search(r'requires_ansible: "(.+)"', (ROOT / "meta/runtime.yml").read_text())[1]
    user.pip("install", "--resolution=lowest-direct", f"ansible-core{core}", "--requirement", ROOT / "requirements.txt")
    user.install_collection("git")
    assert_builds_the_demo(user)
