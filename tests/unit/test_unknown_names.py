"""Which names and empty values are errors, for every stack."""

import json
import os
from types import SimpleNamespace

import pytest
import yaml
from ansible.errors import AnsibleValueOmittedError
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.gather import Gatherer
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.run_settings import RunSettings
from ansible_collections.groundwork.platform.plugins.plugin_utils.stacks import STACKS

from tests.playbooks import INPUTS, ROOT

OMIT = "{{ omit }}"
LEAST = {
    "oci_openshift": INPUTS,
    "aws_eks": {"prefix": "demo"},
    "ipa": {"aws_account": "a", "vault_address": "https://v.test", "image_registry": "r.test", "acme_email": "a@b.test"}
    | {"repo": "https://r.test", "harbor_pull_secret_b64": "eyJhdXRocyI6e319"},
    "app_platform": {"ingress_domain": "a.test", "administrative_groups": ["a"]},
    "helm_releases": {"releases": []},
    "flux": {"path": "a", "git_url": "ssh://git@a.test/a"}
    | dict.fromkeys(("controller_ssh_public_key", "controller_ssh_private_key"), "key"),
}
POOL = {"vm_type": "m6i.large"}
APPLICATION = dict.fromkeys(("name", "repo", "chart", "version", "namespace"), "a")
THEIR_VCN = {"existing_vcn_id": "ocid1.vcn.oc1..a", "existing_private_ocp_subnet_id": "ocid1.subnet.oc1..a"}
THEIR_VCN |= {"existing_public_subnet_id": "ocid1.subnet.oc1..b"}
SAMPLES = sorted((ROOT.parent / "shared/cases").glob("*/**/*.tfvars"))


@pytest.fixture(autouse=True)
def no_terraform_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("TF_VAR_")]:
        monkeypatch.delenv(name)


def template(value):
    if value == OMIT:
        raise AnsibleValueOmittedError
    return value


def read(stack, others=None, *, destroy=False, **inputs):
    variables = {f"{stack}_{name}": value for name, value in (LEAST[stack] | inputs).items()} | (others or {})
    templar = SimpleNamespace(template=template) if OMIT in variables.values() else Templar(variables=variables)
    gatherer, models = Gatherer(variables, templar), STACKS[stack]
    gatherer.settings("groundwork", RunSettings, RunSettings)
    return gatherer.settings(stack, models.settings, models.identity if destroy else models.settings), gatherer.problems


def tfvars(folder, name="my.tfvars.json", /, **values):
    (folder / name).write_text(json.dumps(values))
    return str(folder / name)


@pytest.mark.parametrize("in_a_file", [False, True])
@pytest.mark.parametrize(
    ("stack", "inputs", "words"),
    [
        *((stack, {"notes": 1}, "notes is not an input") for stack in STACKS),
        ("oci_openshift", {"Compute_Count": 1}, "compute_count?"),
        ("oci_openshift", {"api_allowed_cidrs": []}, "api_cidrs?"),
        ("aws_eks", {"private_api": True}, "cluster_api_mode?"),
        ("aws_eks", {"a: [b, #c": 1}, "is not an input"),
        ("aws_eks", {"node_pools": {"a": POOL | {"max_node": 3}, "c": POOL | {"max_node": 3}}}, "mean max_nodes?"),
        ("aws_eks", {"postgres_server_defaults": {"parameters": [{"name": "a", "unit": "MB"}]}}, "parameters[0]: unit"),
        ("aws_eks", {"postgres_servers": {"default": {"pasword": "kept-quiet"}}}, "[default]: pasword"),
        ("aws_eks", {"service_account_roles": {"a": {"namespace": "a", "team": "b"}}}, "They are"),
        ("aws_eks", {"access_entries": {"arn:aws:iam::111111111111:role/a": {"groups": []}}}, "groups is not one"),
        ("ipa", {"inclde_efs": True}, "include_efs?"),
        ("ipa", {"applications": {"a": APPLICATION | {"createnamespace": True}}}, "mean createNamespace?"),
        ("ipa", {"vault_sign_in": {"cacert": "a", "namspace": "b"}}, "mean namespace?"),
        ("ipa", {"ready": {"ipa-crds": [{"crd": "a", "timeout": 1}]}}, "timeout is not one"),
        ("app_platform", {"kiali_resources": {"limits": {"cpus": 1}}}, "kiali_resources.limits: cpus"),
        ("app_platform", {"platform_image_bases": {"docker_hub": "a.test", "mcr": "b.test"}}, "mean dockerhub?"),
        ("app_platform", {"platform_helm_repositories": {"argo": "https://a.test"}}, "argo is not one"),
        ("helm_releases", {"releases": [{"name": "a", "ready": [{"crds": "a"}]}]}, "[0].ready[0]: crds"),
        ("flux", {"patches": [{"patch": "a", "traget": {}}]}, "mean target?"),
        ("flux", {"patches": [{"patch": "a", "target": {"nmae": "a"}}]}, "nmae is not one"),
    ],
)
def test_an_unknown_name_is_an_error_that_the_offered_line_ends(tmp_path, stack, inputs, words, in_a_file):
    if in_a_file:
        inputs = {"tfvars": tfvars(tmp_path, **inputs)} | dict.fromkeys(inputs.keys() & LEAST[stack], OMIT)
    *problems, offer = read(stack, {"groundwork_ignore_inputs": "earlier"}, **inputs)[1]
    assert all(words in problem and "kept-quiet" not in problem for problem in problems), problems
    line = yaml.safe_load(offer.splitlines()[-1])
    assert line["groundwork_ignore_inputs"][:-1] == ["earlier"]
    settings, problems = read(stack, line, **inputs)
    assert (bool(settings), problems) == (True, [])


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("oci_openshfit_compute_count", "oci_openshift_compute_count"),
        ("oci_openshift_tfvar", "oci_openshift_tfvars"),
        ("survey_oci_openshift_computer_count", "compute_count"),
        ("groundwork_approved", "groundwork_approved_plan"),
    ],
)
def test_a_typo_is_found_in_a_prefix_a_survey_and_the_run_s_settings(name, meant):
    assert f"Did you mean {meant}?" in read("oci_openshift", {name: 1})[1][0]


@pytest.mark.parametrize("name", ["fulx_patches", "lfux_cluster_variables"])
def test_so_is_one_in_a_short_name_that_ansible_has_read_from_a_file(name):
    problem, offer = read("flux", DataLoader().load(f"{name}: []"))[1]
    assert f"Did you mean flux{name[4:]}?" in problem
    assert offer.endswith(f"groundwork_ignore_inputs: [{name}]")


@pytest.mark.parametrize("stack", STACKS)
def test_our_own_facts_and_other_stacks_variables_pass(stack):
    roles = [role.name for role in (ROOT / "roles").iterdir() if role.name not in (*STACKS, "groundwork")]
    ours = [f"{role}_{end}" for role in roles for end in ("wanted", "result")] + [f"{one}_outputs" for one in STACKS]
    theirs = [f"{other}_notes" for other in STACKS if other != stack]
    assert read(stack, {name: {} for name in (*ours, *theirs, "groundwork_passed_plans", "__ipa_step")})[1] == []


def test_an_unknown_name_does_not_hide_whose_cluster_a_host_is():
    assert read("aws_eks", destroy=True, notes=1)[0].owner == "aws_eks/us-east-1/demo"


@pytest.mark.parametrize(
    ("stack", "name", "asks", "harmless"),
    [
        ("aws_eks", "enable_ipv6", [True, "yes", 1], [False, "false", None, ""]),
        ("aws_eks", "infra_mode", ["private"], ["standard"]),
        ("aws_eks", "node_pools", [{"a": POOL | {"schedules": "kept-quiet"}}], [{"a": POOL | {"schedules": ""}}]),
        ("aws_eks", "postgres_server_defaults", [{"options": [{"a": 1}]}], [{"options": []}]),
        ("oci_openshift", "use_autoscaling_operator", ["kept-quiet"], [None]),
        ("ipa", "is_aws", [False, "False"], [True, "true"]),
        ("ipa", "restore_snapshot_enabled", [True], [False]),
    ],
)
def test_only_a_value_that_asks_for_what_we_do_not_build_is_refused(stack, name, asks, harmless):
    others = {"oci_openshift_enable_private_dns": False}
    for value in asks:
        (problem,) = read(stack, others, **{name: value})[1]
        assert ("does not build" in problem, "kept-quiet" in problem) == (True, False)
        assert read(stack, destroy=True, **{name: value})[1] == []
    assert [read(stack, others, **{name: value})[1] for value in harmless] == [[]] * len(harmless)


def test_a_variable_can_withdraw_what_a_file_asks_for(tmp_path):
    assert read("aws_eks", tfvars=tfvars(tmp_path, enable_ipv6=True), enable_ipv6=False)[1] == []


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"enable_private_dns": False, **THEIR_VCN}, "needs use_existing_network = true"),
        ({"use_existing_network": "maybe"}, "must be true or false"),
    ],
)
def test_oracles_later_names_must_agree_with_what_is_built(inputs, words):
    (problem,) = read("oci_openshift", **inputs)[1]
    assert words in problem


def test_oracles_later_names_are_read_as_ours():
    inputs = {"use_existing_network": True, "distribute_cp_instances_across_ads": True, "enable_public_api_lb": True}
    settings, problems = read("oci_openshift", **inputs, **THEIR_VCN, service_network_cidr_block="172.31.0.0/16")
    assert problems == []
    assert [settings.vcn_id, settings.private_subnet_id, settings.public_subnet_id] == list(THEIR_VCN.values())
    assert (settings.distribute_cp_instances_across_ads, settings.service_network_cidr) == (True, "172.31.0.0/16")


@pytest.mark.skipif(not SAMPLES, reason="../shared is absent")
def test_the_terraform_modules_samples_have_no_name_that_is_refused():
    for path in SAMPLES:
        problems = read(path.relative_to(ROOT.parent / "shared/cases").parts[0], tfvars=str(path))[1]
        assert [one for one in problems if "is not" in one or "asks for" in one] == []


@pytest.mark.parametrize("empty", [None, ""])
@pytest.mark.parametrize("stack", STACKS)
def test_an_emptied_variable_never_stands_for_a_value(stack, empty):
    for name, field in STACKS[stack].settings.model_fields.items():
        if name.endswith("_cidrs") or not (field.is_required() or field.default in (None, "", [], {})):
            assert f"{stack}_{name} is empty" in read(stack, **{name: empty})[1][0]


def test_null_in_a_file_an_omitted_variable_and_an_emptied_option_mean_not_set(tmp_path):
    path = tfvars(tmp_path, node_pools=None, vm_public_access_cidrs=None, location="")
    assert read("aws_eks", tfvars=path, storage_type=OMIT, vpc_id=None, access_entries=None) == read("aws_eks")


def test_an_emptied_variable_does_not_uncover_a_files_value(tmp_path):
    (problem,) = read("aws_eks", tfvars=tfvars(tmp_path, vpc_id="vpc-0123abcd"), vpc_id=None)[1]
    assert "so the value at" in problem


@pytest.mark.parametrize("name", ["vm_public_access_cidrs", "node_pools"])
def test_empty_text_in_a_file_is_no_list(tmp_path, name):
    assert read("aws_eks", tfvars=tfvars(tmp_path, **{name: ""}))[0] is None


@pytest.mark.parametrize("names", [None, "", []])
def test_an_emptied_list_of_files_is_an_error(names):
    assert read("flux", tfvars=names)[1] == [
        "flux_tfvars is empty, so the defaults would apply. Name a file, or take it out"
    ]


def test_a_file_beside_the_named_one_counts_only_for_what_would_be_lost(tmp_path):
    named = tfvars(tmp_path, location="eu-west-1", nat_id=None)
    tfvars(tmp_path, "a.auto.tfvars.json", location="us-east-2", nat_id="nat-1", theirs=1, enable_ipv6=False)
    tfvars(tmp_path, "empty.auto.tfvars.json")
    tfvars(tmp_path, "another_host.tfvars.json", storage_type="ha")
    assert read("aws_eks", tfvars=named)[1] == []
    beside = tfvars(tmp_path, "terraform.tfvars.json", storage_type="ha", enable_ipv6=True)
    assert f"{beside} sets storage_type, enable_ipv6." in read("aws_eks", tfvars=named)[1][0]
    assert read("aws_eks", {"ipa_tfvars": beside}, tfvars=named)[1] == []
    assert read("aws_eks", destroy=True, tfvars=named)[1] == []
    (tmp_path / "b.auto.tfvars").write_text("location = [")
    assert "b.auto.tfvars:1" in read("aws_eks", destroy=True, tfvars=named)[1][0]


def test_a_file_that_terraform_would_let_win_over_the_named_one_is_refused(tmp_path):
    named = tfvars(tmp_path, "terraform.tfvars.json", cluster_api_mode="public", storage_type="ha")
    later = tfvars(tmp_path, "a.auto.tfvars.json", cluster_api_mode="private", storage_type="ha")
    assert f"{later} sets cluster_api_mode." in read("aws_eks", tfvars=named)[1][0]
    assert read("aws_eks", tfvars=later)[1] == []


@pytest.mark.parametrize(
    ("stack", "name"), [("aws_eks", "account_id"), ("ipa", "account_id"), ("aws_eks", "external_dns_zone_ids")]
)
def test_an_emptied_variable_lifts_no_limit(stack, name):
    assert "would remove the limit" in read(stack, **{name: None})[1][0]


def test_the_environment_counts_in_a_destroy_only_for_what_identifies_the_stack(monkeypatch):
    monkeypatch.setenv("TF_VAR_storage_type", "ha")
    assert read("aws_eks", destroy=True)[1] == []
    monkeypatch.setenv("TF_VAR_location", "eu-west-1")
    assert "Set aws_eks_location" in read("aws_eks", destroy=True)[1][0]
    assert read("aws_eks", {"groundwork_ignore_inputs": ["TF_VAR_location"]}, storage_type="none")[1] == []
