"""execution-environment.yml, as far as it can be followed without a container engine. tests/real/image builds it."""

import re
import subprocess

import yaml

from tests.awx.job import Image
from tests.playbooks import NEWEST, ROOT

WANTED = yaml.safe_load((ROOT / "execution-environment.yml").read_text())["dependencies"]
COLLECTIONS = ROOT / ".tools/collections"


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
    assert WANTED["ansible_core"]["package_pip"] in (ROOT / "tools/oldest.txt").read_text().split()
    assert WANTED["ansible_runner"]["package_pip"] in (ROOT / "tools/requirements.txt").read_text().split()


def test_the_image_leaves_out_what_pins_botocore_and_nothing_that_a_plugin_imports():
    excluded = WANTED["exclude"]["python"]
    assert "aiobotocore" in excluded

    modules = "|".join(name.replace("-", "[._]") for name in excluded)
    imports = re.compile(rf"^\s*(import|from) ({modules})\b", re.MULTILINE)
    needed = yaml.safe_load((ROOT / "galaxy.yml").read_text())["dependencies"]
    for collection in (ROOT, *(COLLECTIONS.joinpath("ansible_collections", *name.split(".")) for name in needed)):
        sources = list((collection / "plugins").rglob("*.py"))
        assert sources and [path for path in sources if imports.search(path.read_text())] == []
