"""The built tarball, judged by the program that Ansible Galaxy runs on an upload."""

import json
import re
import subprocess
import tarfile

import pytest

from tests.docs.pages import names
from tests.docs.test_pages import links
from tests.install.test_tarball import build_tarball
from tests.playbooks import ROOT

IMPORTER = ROOT / ".tools/real/galaxy/bin"
# A network with nothing in it, so that the importer can contact nothing. It needs no root.
OFFLINE = ["unshare", "--map-root-user", "--net"]


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    return build_tarball(ROOT, tmp_path_factory.mktemp("galaxy"))


@pytest.fixture(scope="module")
def unpacked(tarball):
    with tarfile.open(tarball) as archive:
        archive.extractall(tarball.parent / "unpacked", filter="data")
    return tarball.parent / "unpacked"


@pytest.fixture(scope="module")
def log(tarball):
    if not IMPORTER.exists():
        pytest.skip("`make test-galaxy` installs galaxy-importer")
    if subprocess.run(" ".join([*OFFLINE, "true"]), shell=True, capture_output=True).returncode:
        pytest.skip("galaxy-importer runs only where it has no network, and `unshare` can make no such namespace here")
    env = {"PATH": f"{IMPORTER}:/usr/bin:/bin", "HOME": str(tarball.parent), "LC_ALL": "C.UTF-8"}
    command = [*OFFLINE, IMPORTER / "python", "-m", "galaxy_importer.main", tarball]
    run = subprocess.run(command, env=env, cwd=tarball.parent, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout + run.stderr


@pytest.fixture(scope="module")
def pages(tarball, log):
    return json.loads((tarball.parent / "importer_result.json").read_text())["docs_blob"]


def test_it_is_accepted_with_no_warning(log):
    assert "ansible-lint run complete" in log
    assert re.findall(r"^(?:WARNING|ERROR).*", log, re.MULTILINE) == []


def test_each_module_filter_and_role_has_a_page(pages):
    documented = {
        (one["content_type"], one["content_name"])
        for one in pages["contents"]
        if one["doc_strings"] or one["readme_html"]
    }
    wanted = {(kind, name) for kind in ("module", "filter", "role") for name in names(kind)}
    assert wanted - documented == set()


def test_galaxys_markdown_leaves_no_markup_as_text(pages):
    """It is stricter than GitHub's about the blank lines and indents around a list, a table or a fence."""
    rendered = {one["content_name"]: one["readme_html"] for one in pages["contents"] if one["readme_html"]}
    rendered |= {f"docs/{one['name']}": one["html"] for one in pages["documentation_files"]}
    rendered["README.md"] = pages["collection_readme"]["html"]
    texts = {name: re.sub(r"(?s)<code>.*?</code>", "", html) for name, html in rendered.items()}
    markup = re.compile(r"^ *(?:[-|]|\d+\.) .*|.*(?:`|\*\*|\]\(|\b[A-Z]\().*", re.MULTILINE)
    assert {name: found for name, text in texts.items() if (found := markup.findall(text))} == {}


def test_the_manuals_links_stay_within_the_tarball(unpacked):
    targets = {(page, target) for page in unpacked.rglob("*.md") for target, _ in links(page)}
    assert targets
    assert [f"{page.name}: {target}" for page, target in targets if not target.exists()] == []


def test_it_holds_nothing_but_the_product_and_its_manual(unpacked):
    """`ansible-galaxy` packs whatever lies in the clone and is not in `build_ignore`."""
    assert {path.name for path in unpacked.iterdir()} == {
        *("FILES.json", "MANIFEST.json", "LICENSE", "README.md", "CHANGELOG.md", "CONTRIBUTING.md"),
        *("changelogs", "docs", "inventories", "meta", "playbooks", "plugins", "roles", "schemas"),
        *("bindep.txt", "requirements.txt", "requirements.yml", "site.yml", "destroy.yml", "doctor.yml", "lock.yml"),
    }
