"""addon_karpenter, with the lab's stand-ins for its chart and its controller."""

import copy
import json

import pytest

from lab.aws import AwsLab
from lab.aws.karpenter import CLAIMS, CLASSES, NODES, POOL, POOLS
from lab.kube.nodes import PODS, add_budget, add_pod
from lab.kube.process import free_ports
from tests.eks import CLUSTER
from tests.integration.aws import account
from tests.integration.aws.conftest import WatchedProject
from tests.waiting import until

CONTROLLER = "/apis/apps/v1/namespaces/kube-system/deployments/karpenter"
WEB, BATCH = "karpenter/NodePool.karpenter.sh/web", "karpenter/NodePool.karpenter.sh/batch"
NODE_POOLS = {"web": {"limits": {"cpu": 100}}, "batch": {"template": {"spec": {"nodeClassRef": {"name": "own"}}}}}
OFF = dict.fromkeys(("addon_karpenter", "karpenter_node_pools", "karpenter_node_classes"))
SMALL = {"storage_type": "none", "create_jump_vm": False, "addon_karpenter": True}


def ask_for_node(kube, pool, name):
    spec = {"nodeSelector": {POOL: pool}, "containers": [{"name": "main", "image": "app"}]}
    kube.call("POST", PODS, {"metadata": {"name": name}, "spec": spec})
    until(lambda: (kube.get(f"{CLAIMS}/{pool}-{name}") or {}).get("status"))


def karpenters(lab):
    """Its instances' ids by NodePool."""
    found = {}
    for one in account.every(lab, "instance"):
        if pool := account.tags(one).get(POOL):
            found.setdefault(pool, []).append(one["InstanceId"])
    return found


def traces(lab):
    kinds = ("instance", "queue", "event-rule")
    return [one for one in lab.holdings() if one.startswith(kinds) or "karpenter" in one]


def stop_controller(kube):
    kube.call("PATCH", CONTROLLER, {"spec": {"replicas": 0}})
    until(lambda: not kube.get(CONTROLLER)["status"].get("availableReplicas"))


@pytest.fixture(scope="module")
def first(tmp_path_factory, charts):
    directory = tmp_path_factory.mktemp("karpenter")
    with AwsLab(directory / "lab") as lab:
        project = WatchedProject(lab, directory / "project")
        login = {"username": charts.username, "password": charts.password, "ca_file": str(charts.ca_file)}
        project.set(
            **SMALL, kubernetes_version="1.35", addon_charts={"karpenter": login | {"repository": charts.oci_url}}
        )
        project.set(karpenter_node_pools=NODE_POOLS, karpenter_node_classes={"own": {"role": "demo-karpenter-node"}})
        project.site()
        for pool, name in (("web", "a"), ("web", "b"), ("batch", "c")):
            ask_for_node(lab.kube(CLUSTER), pool, name)
        yield project, lab.snapshot()


@pytest.fixture
def project(first, tmp_path):
    built, snapshot = first
    built.lab.restore(snapshot)
    project = WatchedProject(built.lab, tmp_path / "project")
    project.hosts = copy.deepcopy(built.hosts)
    return project


def test_it_is_built_settles_and_removes_a_pools_nodes_and_at_last_itself(project):
    lab, kube = project.lab, project.lab.kube(CLUSTER)
    lab.configure(newest_release="1-20261224")
    project.assert_settled()
    assert kube.get(f"{CLASSES}/default")["spec"]["amiSelectorTerms"] == [{"alias": "al2023@v20260115"}]
    outputs, iam = project.outputs(), lab.client("iam")
    values = json.loads(kube.get("/api/v1/namespaces/kube-system/configmaps/karpenter")["data"]["values.json"])
    assert values["serviceAccount"]["annotations"] == {"eks.amazonaws.com/role-arn": outputs["karpenter_role_arn"]}
    assert (values["settings"]["interruptionQueue"], values["replicas"]) == (outputs["karpenter_queue_name"], 1)
    profile = iam.get_instance_profile(InstanceProfileName=outputs["karpenter_instance_profile"])["InstanceProfile"]
    assert [one["Arn"] for one in profile["Roles"]] == [outputs["karpenter_node_role_arn"]]
    places = account.every(lab, "subnet") + account.every(lab, "group")
    found = [account.tags(one)["Name"] for one in places if account.tags(one).get("karpenter.sh/discovery") == CLUSTER]
    assert found == ["demo-private-us-east-1a", "demo-eks_worker_sg"]
    node = next(one for one in account.every(lab, "instance") if account.tags(one).get(POOL) == "web")
    assert node["SubnetId"] == account.named(lab, "subnet", found[0])["SubnetId"]
    assert [one["GroupName"] for one in node["SecurityGroups"]] == [found[1]]
    assert (node["IamInstanceProfile"]["Arn"], account.tags(node)["project_name"]) == (profile["Arn"], "viya")

    web = karpenters(lab)["web"]
    tainted = {"template": {"spec": {"taints": [{"key": "web", "effect": "NoSchedule"}]}}}
    project.set(karpenter_node_pools={"web": tainted}, karpenter_node_classes=None)
    text = project.site().text
    assert f"{BATCH}: removes its 1 node" in text
    assert f"{WEB}: may make Karpenter replace its 2 nodes" in text
    assert karpenters(lab) == {"web": web}
    assert [one for one in lab.holdings() if one.startswith("instance-profile")] == [
        "instance-profile demo-eks-karpenter"
    ]

    project.set(**OFF)
    text = project.site().text
    assert f"{WEB}: removes its 2 nodes" in text
    assert "TerminateInstances" not in project.written(), "Karpenter had no time to drain them"
    assert traces(lab) == []
    assert [kube.get(path)["items"] for path in (POOLS, CLAIMS, CLASSES)] == [[], [], []]
    assert kube.get(CONTROLLER) is None
    assert "karpenter" not in json.dumps(account.every(lab, "subnet") + account.every(lab, "group"))


def test_a_destroy_has_karpenter_remove_its_nodes_first_and_waits_for_no_profile_of_others(project):
    iam, profile = project.lab.client("iam"), {"InstanceProfileName": "theirs"}
    iam.create_instance_profile(**profile)
    iam.add_role_to_instance_profile(**profile, RoleName="demo-default-eks-node-group")
    run = project.destroy()
    assert "taken out of the instance profile theirs" in run.text
    assert "in the way" not in run.text
    assert f"{WEB}: removes its 2 nodes" in run.text
    assert "TerminateInstances" not in project.written()
    assert project.lab.holdings() == ["instance-profile theirs"]


@pytest.mark.parametrize(
    "trouble", ["dead", *(pytest.param(one, marks=pytest.mark.exhaustive) for one in ("unreachable", "no access"))]
)
def test_a_destroy_ends_the_nodes_itself_where_karpenter_cannot_be_asked(project, trouble):
    lab, kube = project.lab, project.lab.kube(CLUSTER)
    instances = [one for some in karpenters(lab).values() for one in some]
    # In the last two, the controller still runs, and would replace each of them.
    if trouble == "dead":
        stop_controller(kube)
    elif trouble == "unreachable":
        project.hosts["cluster"]["groundwork_kube_proxy"] = f"http://127.0.0.1:{free_ports(1)[0]}"
    else:
        project.env |= lab.env_as("stranger")
    text = project.destroy().text
    assert [one for one in instances if one not in text] == []
    assert "cluster/karpenter/nodes: ends what is left of Karpenter's 3 nodes" in text
    assert "can't be asked to remove its nodes" in text or trouble != "no access"
    assert lab.holdings() == []


@pytest.mark.exhaustive
def test_switched_off_with_a_dead_controller_its_nodes_are_drained_and_a_budget_stops_that(project):
    lab, kube = project.lab, project.lab.kube(CLUSTER)
    add_pod(kube, "shop", "web-a")
    add_budget(kube, "keep", "shop")
    stop_controller(kube)
    project.set(**OFF, node_drain_timeout=3)
    text = project.site(fails=True).text
    assert "default/shop" in text
    assert f"list {WEB} in groundwork_allow_delete" in text
    assert len(karpenters(lab)["web"]) == 2

    kube.call("DELETE", "/apis/policy/v1/namespaces/default/poddisruptionbudgets/keep")
    project.site()
    assert (traces(lab), kube.get(f"{PODS}/shop")) == ([], None)
    assert [kube.get(path)["items"] for path in (POOLS, CLAIMS, CLASSES)] == [[], [], []]
    assert [one for one in kube.get(NODES)["items"] if one["metadata"].get("finalizers")] == []
    project.assert_settled()
    assert [one.operation for one in lab.requests if one.service in ("sqs", "events")] == []


@pytest.mark.exhaustive
def test_a_pod_that_will_not_leave_keeps_its_node_until_that_is_allowed(project):
    lab, kube = project.lab, project.lab.kube(CLUSTER)
    kube.call("PATCH", f"{PODS}/a", {"metadata": {"annotations": {"karpenter.sh/do-not-disrupt": "true"}}})
    project.set(**OFF, node_drain_timeout=5)
    assert "Karpenter has yet to remove web-a" in project.site(fails=True).text
    assert len(karpenters(lab)["web"]) == 1
    assert kube.get(CONTROLLER)
    project.site(allow_delete=WEB)
    assert traces(lab) == []


@pytest.mark.exhaustive
def test_somebody_elses_pool_keeps_karpenter_and_its_class_but_stops_no_destroy(project):
    kube = project.lab.kube(CLUSTER)
    spec = kube.get(f"{POOLS}/batch")["spec"]
    kube.call(
        "POST",
        POOLS,
        {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "theirs"}, "spec": spec},
    )
    ask_for_node(kube, "theirs", "d")
    project.set(karpenter_node_pools={"web": NODE_POOLS["web"]}, karpenter_node_classes=None)
    assert "/own: NodePool/theirs, which groundwork does not manage, uses it" in project.refused()
    project.set(**OFF)
    text = project.refused(hold=WEB)
    assert "NodePool/theirs would lose its nodes with Karpenter, though groundwork does not manage it" in text
    assert "NodePool/web would lose its nodes with Karpenter, though it is held" in text
    project.destroy()
    assert project.lab.holdings() == []


@pytest.mark.exhaustive
def test_an_upgrade_is_refused_while_the_installed_karpenter_does_not_support_it(project, charts):
    charts.publish("karpenter", "1.12.2")
    chart = project.hosts["cluster"]["aws_eks_addon_charts"]["karpenter"]
    project.set(addon_charts={"karpenter": chart | {"version": "1.12.2"}})
    project.site()
    project.set(addon_charts={"karpenter": chart | {"version": "1.14.1"}}, kubernetes_version="1.36")
    plan = project.check()
    assert "after the upgrade, Karpenter replaces each node" in plan.text
    assert "~ karpenter/EC2NodeClass.karpenter.k8s.aws/default" in plan.plan
    project.set(addon_charts={"karpenter": chart})
    assert (
        "Karpenter 1.12.2 does not support Kubernetes 1.36. Set addon_charts.karpenter.version to 1.13"
        in project.refused()
    )


@pytest.mark.exhaustive
def test_in_your_own_network_nodes_start_and_nothing_of_yours_is_tagged(lab, tmp_path, charts):
    own, project = account.own_network(lab), WatchedProject(lab, tmp_path / "own")
    before = lab.holdings()
    project.set(**SMALL, addon_chart_repository=charts.open_url, karpenter_node_pools={"web": None})
    project.set(vpc_id=own["vpc"], subnet_ids=own["subnets"], workers_security_group_id=own["groups"][0])
    project.site()
    ask_for_node(lab.kube(CLUSTER), "web", "a")
    [node] = [one for one in account.every(lab, "instance") if POOL in account.tags(one)]
    assert (node["SubnetId"], node["SecurityGroups"][0]["GroupId"]) == (own["subnets"]["private"][0], own["groups"][0])
    assert "karpenter" not in json.dumps(account.every(lab, "subnet") + account.every(lab, "group"))
    project.destroy()
    assert lab.holdings() == before
