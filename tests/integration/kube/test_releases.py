"""Installing, changing and removing releases, with each Helm."""

import shutil

import pytest

from lab.kube import CHARTS
from tests.integration.kube.holdings import (
    CRDS,
    WIDGETS,
    first_write,
    make_namespace,
    path,
    release,
    releases,
    uid,
    values_of,
    widget,
)
from tests.playbooks import HELMS
from tests.variants import exhaustive

pytestmark = pytest.mark.usefixtures("either_helm")


def test_charts_of_every_source_are_planned_installed_kept_and_destroyed(project, cluster, charts):
    login = {"username": charts.username, "password": charts.password}
    project.declare(
        release("widget", "widget", needs=["operator"]),
        release("operator", "operator", namespace="operators", ready=[{"crd": "widgets.lab.example.org"}]),
        release("web", "app", **login) | {"chart": "app", "repository": charts.url, "version": "1.0.0"},
        release("db", "store", wait_for_jobs=True, ca_file=str(charts.ca_file), **login)
        | {"chart": f"{charts.oci_url}/store"},
        release("off", "tiny", enabled="false"),
    )
    plan = project.check()
    names = ["apps", "apps/db", "apps/web", "apps/widget", "operators", "operators/operator"]
    assert plan.plan == [f"+ releases/{name}" for name in names]
    assert "not validated: Widget is not served yet" in plan.output
    assert "PersistentVolumeClaim/db-data" in plan.output

    run = project.site()
    assert "WARNING" not in run.output
    assert releases(cluster) == dict.fromkeys(["widget", "operator", "web", "db"], ("deployed", 1))
    assert cluster.get(path("jobs", "db-job"))["status"]["succeeded"] == 1
    assert project.outputs()["releases"]["apps/web"] == {"chart": "app", "version": "1.0.0", "revision": 1}

    charts.requests.clear()
    project.assert_settled()
    assert charts.requests == []

    del project.variables["helm_releases"]
    project.destroy()
    assert first_write(cluster, "widgets/widget", "delete") < first_write(cluster, "deployments/operator", "delete")
    assert releases(cluster) == {}
    assert [cluster.get(f"/api/v1/namespaces/{name}") for name in ("apps", "operators")] == [None, None]


@pytest.mark.exhaustive
def test_only_what_differs_is_upgraded_and_the_plan_says_how(project, cluster, charts):
    local = shutil.copytree(CHARTS / "tiny", project.directory / "inventory/host_vars/mine")
    remote = {"chart": "app", "repository": charts.open_url}
    pinned, loose = (release(name, "app") | remote | {"version": "1.0.0"} for name in ("pinned", "loose"))
    mine = release("mine", "tiny") | {"chart": "host_vars/mine"}
    project.declare(pinned, loose, mine, release("same", "tiny"))
    project.site()

    del loose["version"]
    loose["values"] = {"replicas": 2, "image": "example/app:2", "message": "some text"}
    pinned["version"] = "^1.1"
    (local / "values.yaml").write_text("greeting: edited\n")
    run = project.site()
    assert run.plan == ["~ releases/apps/loose", "~ releases/apps/mine", "~ releases/apps/pinned"]
    for line in ("version: 1.0.0 -> 1.1.0", "values.replicas: (none) -> 2", "values.image: (none) -> example/app:2"):
        assert line in run.output
    assert "values.message: (none) -> (hidden)" in run.output
    assert releases(cluster) == dict.fromkeys(["pinned", "loose", "mine"], ("deployed", 2)) | {"same": ("deployed", 1)}
    assert project.outputs()["releases"]["apps/loose"]["version"] == "1.0.0"
    assert values_of(cluster, "mine") == {"greeting": "edited"}

    del loose["values"]
    project.site()
    assert cluster.get(path("deployments", "loose"))["spec"]["replicas"] == 1
    project.assert_settled()


def test_values_merge_as_helms_own_and_text_stays_text(project, cluster):
    plain = "[no, y, 6.10, 1e3, 0755, 0x1F, 1:30, 2026-01-01, ~, 1_000]"
    first = f"\ufeffnested:\r\n  a: null\r\n  c: [1, 2]\r\nplain: {plain}\r\n1: one\r\n"
    second = (
        "base: &base {x: 1}\nmerged: {<<: *base, z: 2}\nnested: {c: [3]}\njinja: '{{ x }}'\nbig: 12345678901234567890\n"
    )
    files = [project.write(f"inventory/host_vars/{n}.values", text) for n, text in enumerate((first, second))]
    texts = [
        "6.10",
        "no",
        "*a",
        "two\n  lines\n",
        "null",
        "",
        "é ✓ 😀",
        "a: b",
        "1e3",
        "0755",
        "y",
        " x ",
        "\u2028\x7f\t",
    ]
    project.declare(release("ours", "tiny", values=["host_vars/0.values", str(files[1]), {"texts": texts}]))
    project.write(
        "inventory/host_vars/cluster.yml",
        "marked: !unsafe '{{ x }}'\n",
    )
    project.variables["helm_releases"][0]["values"].append({"unsafe": "{{ marked }}"})
    project.site()
    project.helm("install", "theirs", CHARTS / "tiny", "-n", "apps", "-f", files[0], "-f", files[1])
    assert values_of(cluster, "ours") == values_of(cluster, "theirs") | {"texts": texts, "unsafe": "{{ x }}"}
    assert values_of(cluster, "ours")["jinja"] == "{{ x }}"
    project.assert_settled()


@pytest.mark.day_two(23)
def test_switched_off_and_dropped_releases_go_and_a_foreign_one_stays(project, cluster):
    project.declare(release("one", "tiny"), release("two", "tiny", needs=["one"]))
    project.site()
    project.helm("install", "foreign", CHARTS / "tiny", "-n", "apps")

    del project.variables["helm_releases"]
    assert "helm_releases is not set" in project.refused()
    project.declare(release("one", "tiny", enabled=False))
    run = project.site(allow_delete="releases/apps/one,releases/apps/two")
    assert run.plan == ["- releases/apps/one", "- releases/apps/two"]
    assert first_write(cluster, "configmaps/two", "delete") < first_write(cluster, "configmaps/one", "delete")
    assert releases(cluster) == {"foreign": ("deployed", 1)}
    project.declare()
    project.assert_settled()


def test_a_volume_claim_or_a_crd_in_use_goes_only_with_allow_delete(project, cluster):
    db, operator = release("db", "store"), release("operator", "operator")
    project.declare(db, operator, release("kept", "store", values={"keep": True}))
    project.site()
    cluster.call("POST", WIDGETS, widget("theirs"))

    project.declare(db | {"values": {"persistence": False}})
    message = project.refused()
    assert "releases/apps/db: the upgrade would delete PersistentVolumeClaim/db-data. To allow that, list" in message
    assert "widgets.lab.example.org, which is in use by Widget/theirs" in message
    assert "releases/apps/kept:" not in message.split("is refused, and nothing was changed")[1]
    project.declare(operator)
    assert "releases/apps/db: the uninstall would delete PersistentVolumeClaim/db-data" in project.refused()

    project.declare()
    project.site(allow_delete="releases/apps/db,releases/apps/operator")
    assert releases(cluster) == {}
    assert cluster.get(f"{CRDS}/widgets.lab.example.org") is None
    assert [one["metadata"]["name"] for one in cluster.get(path("persistentvolumeclaims"))["items"]] == ["kept-data"]


def test_somebody_elses_release_or_object_is_taken_over_only_on_request(project, cluster):
    make_namespace(cluster)
    project.helm("install", "web", CHARTS / "app", "-n", "apps", "--set", "replicas=2")
    cluster.call("POST", path("configmaps"), {"metadata": {"name": "loose"}, "data": {"theirs": "x"}})
    before = uid(cluster, path("configmaps", "loose"))
    project.declare(release("web", "app", values={"replicas": 2}), release("loose", "tiny"))
    message = project.refused()
    assert 'release "apps/web" (apps/web) is not managed by groundwork' in message
    assert "ConfigMap/loose exists and is not managed by groundwork" in message

    project.site(adopt="true")
    assert releases(cluster) == {"web": ("deployed", 1), "loose": ("deployed", 1)}
    assert uid(cluster, path("configmaps", "loose")) == before
    project.assert_settled()
    project.destroy()
    assert releases(cluster) == {}
    assert cluster.get("/api/v1/namespaces/apps")["status"]["phase"] == "Active"


@pytest.mark.parametrize("either_helm", [exhaustive("helm 4"), "helm 3"], indirect=True)
@pytest.mark.day_two(24)
@pytest.mark.exhaustive
def test_a_release_made_by_one_helm_is_unchanged_under_the_other_and_upgrades(project, cluster):
    project.declare(release("web", "app"))
    project.site()
    (other,) = set(map(str, HELMS.values())) - {project.variables["groundwork_helm_binary"]}
    project.variables["groundwork_helm_binary"] = other
    project.assert_settled()
    project.declare(release("web", "app", values={"replicas": 3}))
    project.site()
    assert cluster.get(path("deployments", "web"))["status"]["readyReplicas"] == 3
