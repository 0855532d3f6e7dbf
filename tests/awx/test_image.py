"""execution-environment.yml, as far as it can be followed without a container engine."""

import subprocess

import yaml

from tests.awx.job import Image
from tests.playbooks import NEWEST, ROOT


def test_ansible_builder_makes_a_context_from_which_the_collection_installs_with_its_needs(tmp_path):
    def run(program, *arguments, cwd=ROOT):
        env = Image({}, collections=[tmp_path / "installed"]).environment(tmp_path)
        return subprocess.check_output([NEWEST / program, *arguments], cwd=cwd, env=env, input="", text=True)

    run("ansible-builder", "create", "--context", tmp_path, "--output-filename", "Containerfile")
    final_stage = (tmp_path / "Containerfile").read_text().rpartition("\nFROM ")[2]
    assert "/tools/conda/bin/helm /tools/conda/bin/flux /usr/local/bin/" in final_stage

    run("ansible-galaxy", "collection", "install", "--no-deps", "-r", "requirements.yml", cwd=tmp_path / "_build")
    assert (tmp_path / "installed/ansible_collections/groundwork/platform/playbooks/site.yml").is_file()
    needs = yaml.safe_load(run("ansible-builder", "introspect", tmp_path / "installed"))
    assert {"git-core", "openssh-clients"} <= {line.split()[0] for line in needs["system"]}
    assert {"boto3", "oci", "pydantic"} <= {line.partition(">")[0] for line in needs["python"]}


def test_the_image_has_an_ansible_and_a_runner_that_the_tests_run_with():
    wanted = yaml.safe_load((ROOT / "execution-environment.yml").read_text())["dependencies"]
    assert wanted["ansible_core"]["package_pip"] in (ROOT / "tools/oldest.txt").read_text().split()
    assert wanted["ansible_runner"]["package_pip"] in (ROOT / "tools/requirements.txt").read_text().split()
