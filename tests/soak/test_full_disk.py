"""A run whose disk fills up says so, spoils nothing, and is finished by the next."""

import copy
import json
import re
import shutil

import pytest

from tests.soak.machines import Disk
from tests.soak.sample import Vacuous, each_stack

# Each site is tried with one world: that of its code, or else the cheapest. The journeys begin where data can be lost.
SITES = {
    "helm_releases": ("upgrade", ""),
    "flux": ("upgrade", r"(git|flux)/"),
    "ipa": ("build", r"handover|vault/|argocd/|ipa/|helm/(repositories|charts|crd_files|plain)"),
    "aws_eks": ("build", r"aws|artifacts Artifacts"),
    "more_of_oci": ("first pass", r"oci"),
}
CACHE = "cache _Loader.set_data: file"


@pytest.fixture
def disk(world):
    if not hasattr(world, "disk"):
        world.disk = Disk(world.directory, world.stack)
    if not world.disk.is_mounted:
        pytest.skip("this machine allows no user namespaces")
    return world.disk


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def assert_whole(files):
    for name, text in files.items():
        assert text or name.endswith(".jsonl"), f"{name} is empty"
        for record in text.splitlines() if name.endswith(".jsonl") else [text] if name.endswith(".json") else []:
            json.loads(record)


@each_stack(among=SITES)
def test_a_full_disk_is_told_and_the_next_run_finishes(world, stack, disk, sweep):
    (journey, own), artifacts = SITES[stack], disk.seen / "artifacts"

    def begin():
        world.begin("build" if journey == "first pass" else journey)
        world.set({"image_file": None}) if journey == "first pass" else None
        for folder in (artifacts, disk.seen / ".ansible"):
            shutil.rmtree(folder, ignore_errors=True)

    def go(full_at="", is_cold=False):
        project = disk.give_to(copy.copy(world.project), full_at)
        # With this, it starts in a new Python, which alone fills the cache.
        project.env |= {"PYTHONHASHSEED": "random"} if is_cold else {}
        return world.go(journey, project=project, artifacts_dir=disk.path / "artifacts")

    begin()
    run = go()
    assert run.code == 0, run.output
    world.save()
    sites, expected, names = disk.sites(), world.essence(), files_in(artifacts).keys()

    def check(site):
        begin()
        run = go(site, is_cold=site == CACHE)
        if not (disk.seen / "ballast").exists():
            raise Vacuous("this run did not write there")
        assert_whole(files_in(artifacts))
        if run.code:
            assert re.search("(?i)no space left on device", run.text), run.output
            assert "The run of cluster stopped" in run.text, run.output
            run = go(is_cold=site == CACHE)
            assert run.code == 0, run.output
        world.assert_holds(expected)
        assert_whole(saved := files_in(artifacts))
        assert saved.keys() == names
        # A password that was generated before the disk filled up is still known.
        for name, text in saved.items() if stack == "aws_eks" else ():
            if name.endswith(".outputs.json"):
                password = json.loads(text)["postgres_servers"]["default"]["password"]
                assert password == world.lab.password_of("demo-default-pgsql")

    sweep(sorted(site for site in {*sites, CACHE} if re.match(own, site)), check)
