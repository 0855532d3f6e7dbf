"""Each host of the shipped inventories as data, pointed at the lab, and a twin of it under other names."""

import json
from dataclasses import dataclass, field
from functools import cached_property

import yaml
from ansible_collections.groundwork.platform.plugins.plugin_utils.inputs.tfvars import read_tfvars

from lab.oci import COMPARTMENT, REGION, TENANCY
from tests.eks import OFFICE
from tests.playbooks import ROOT

TWIN = "staging"
OF_THE_TWIN = {
    "production": TWIN,
    "tour": TWIN,
    "openshift.example.com": f"{TWIN}.example.com",
    '"lab.example.org': f'"{TWIN}.example.org',
    "123.45.67.": "98.76.54.",
    'groundwork_kubeconfig": "{{ lab_kubeconfig }}': f'groundwork_kubeconfig": "~/.kube/{TWIN}',
}
SHARED = "group_vars/all.yml"


def from_lab(name):
    return f"{{{{ lookup('ansible.builtin.env', 'LAB_{name}') }}}}"


def git(stack):
    names = {"url": "URL", "ssh_key_file": "KEY_FILE", "known_hosts_file": "KNOWN_HOSTS_FILE"}
    return {f"{stack}_git_{name}": from_lab(f"GIT_{variable}") for name, variable in names.items()}


CHARTS = from_lab("OPEN_CHARTS_URL")


@dataclass
class Host:
    folder: str
    name: str = "production"
    # What a user must put in, and what the file's comments offer. A number stands for an item of a list.
    own: dict = field(default_factory=dict)

    def _read(self, name):
        path = ROOT / "inventories" / self.folder / name
        if name.endswith(".tfvars"):
            return {one.name: one.value for one in read_tfvars(path)}
        # Without anchors, so that a slip is in one place.
        return json.loads(json.dumps(yaml.safe_load(path.read_text())))

    @property
    def file(self):
        return f"host_vars/{self.name}.yml"

    @cached_property
    def stacks(self):
        return [group for group, members in self._read("hosts.yml").items() if self.name in members["hosts"]]

    @cached_property
    def shipped(self):
        return self._read(self.file)

    @cached_property
    def tfvars(self):
        """The stack of each such file."""
        return {self.shipped[f"{stack}_tfvars"]: stack for stack in self.stacks if f"{stack}_tfvars" in self.shipped}

    @cached_property
    def files(self):
        files = {self.file: _overlaid(self.shipped, self.own)} | {name: self._read(name) for name in self.tfvars}
        groups = {stack: {"hosts": {self.name: None, TWIN: None}} for stack in self.stacks}
        return files | {"hosts.yml": groups} | ({SHARED: self._read(SHARED)} if self.folder == "demo" else {})

    @cached_property
    def twins_files(self):
        """By the name of the host's own file."""
        text = json.dumps([self.files[name] for name in (self.file, *self.tfvars)])
        for old, new in (OF_THE_TWIN | {name: self.twins_name(name) for name in self.tfvars}).items():
            text = text.replace(old, new)
        return dict(zip((self.file, *self.tfvars), json.loads(text), strict=True))

    def twins_name(self, name):
        return f"host_vars/{TWIN}.yml" if name == self.file else name.replace("/", f"/{TWIN}-")

    def texts(self, files):
        """The inventory's folder, with these in place of the host's own files."""
        every = files | {self.twins_name(name): content for name, content in self.twins_files.items()}
        return {name: _text(name, content) for name, content in every.items()}


def _text(name, content):
    if name.endswith(".tfvars"):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in content.items())
    return yaml.safe_dump(content, sort_keys=False)


def _overlaid(value, own):
    if isinstance(value, list) and isinstance(own, dict):
        return [_overlaid(item, own.get(index, {})) for index, item in enumerate(value)]
    if isinstance(value, dict) and isinstance(own, dict):
        return value | {name: _overlaid(value.get(name), item) for name, item in own.items()}
    return own


HOSTS = {
    "demo_openshift": Host("demo", "openshift"),
    "demo_addons": Host("demo", "addons"),
    "demo_eks": Host("demo", "eks"),
    "oci_openshift": Host(
        "oci_openshift",
        own={
            "oci_openshift_region": REGION,
            "oci_openshift_tenancy_ocid": TENANCY,
            "oci_openshift_compartment_ocid": COMPARTMENT,
            "oci_openshift_api_cidrs": [OFFICE],
            "oci_openshift_ingress_cidrs": [OFFICE],
        },
    ),
    "aws_eks": Host(
        "aws_eks", own={"aws_eks_default_public_access_cidrs": [OFFICE], "aws_eks_addon_chart_repository": CHARTS}
    ),
    "aws_eks_hardened": Host(
        "aws_eks_hardened",
        own={
            "aws_eks_account_id": from_lab("ACCOUNT"),
            "aws_eks_vm_public_access_cidrs": [OFFICE],
            "aws_eks_addon_chart_repository": CHARTS,
        },
    ),
    "ipa": Host(
        "ipa",
        own=git("ipa")
        | {
            "aws_eks_default_public_access_cidrs": [OFFICE],
            "ipa_repo": CHARTS,
            "ipa_vault_secrets_operator_repo": CHARTS,
            "ipa_vault_address": from_lab("VAULT"),
        },
    ),
    "app_platform": Host(
        "app_platform",
        own={
            "app_platform_cert_manager_enabled": True,
            "app_platform_cluster_issuer_spec": {"selfSigned": {}},
            "app_platform_helm_repository": CHARTS,
        },
    ),
    "helm_releases": Host(
        "helm_releases",
        own={
            "helm_releases": {
                0: {"chart": "cert-manager", "repository": CHARTS},
                1: {"chart": "app", "repository": from_lab("CHARTS_URL"), "username": "reader"},
            }
        },
    ),
    "flux": Host("flux", own=git("flux") | {"flux_controller_ssh_known_hosts": from_lab("GIT_KNOWN_HOSTS")}),
}
