"""What `ansible-galaxy collection build` packs. `make test-galaxy` has Galaxy's own importer judge the rest."""

import shutil
import subprocess
import tarfile

from tests.playbooks import NEWEST, ROOT

LEFT_BEHIND = [
    "artifacts/production/kubeconfig",
    "inventories/mine/artifacts/production/aws_eks.outputs.json",
    "inventories/mine/production-kubeconfig.conf",
    "inventories/mine/.terraform/terraform.tfstate",
    "inventories/mine/terraform.tfstate",
    "inventories/mine/terraform.tfstate.backup",
    "inventory/hosts.yml",
]


def build_tarball(source, folder):
    command = [NEWEST / "ansible-galaxy", "collection", "build", "--output-path", folder, source]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
    [built] = folder.glob("*.tar.gz")
    return built


def test_the_secrets_that_runs_leave_in_a_clone_are_not_packed(tmp_path):
    clone = tmp_path / "clone"
    for name in [*LEFT_BEHIND, "inventories/mine/hosts.yml"]:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).touch()
    shutil.copy(ROOT / "galaxy.yml", clone)
    with tarfile.open(build_tarball(clone, tmp_path)) as archive:
        held = {member.name for member in archive if member.isfile()}
    assert held == {"FILES.json", "MANIFEST.json", "inventories/mine/hosts.yml"}


def test_each_role_has_the_readme_without_which_galaxy_refuses_all():
    assert [role.name for role in (ROOT / "roles").iterdir() if not (role / "README.md").exists()] == []
