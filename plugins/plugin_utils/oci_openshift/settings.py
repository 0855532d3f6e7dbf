"""The inputs of the oci_openshift stack. Each is a variable named oci_openshift_NAME, or NAME in a tfvars file."""

from __future__ import annotations

import hashlib
import re
from functools import cached_property
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationInfo, computed_field, field_validator

from ...module_utils.oci.terms import AUTH_TYPES
from ..inputs.declare import (
    Cidr,
    Lowered,
    Names,
    StackInputs,
    Switch,
    Whole,
    at_most,
    between,
    folders_of,
    locate,
    matching,
    must_be,
)
from . import manifests
from .values import (
    ANYWHERE,
    Address,
    Block,
    BootSize,
    DefinedKey,
    FreeformKey,
    Mbps,
    Memory,
    Ocpus,
    PublicKeys,
    PullSecret,
    Shape,
    Sources,
    Statement,
    TagValue,
    Url,
    Vpus,
    flattened,
    ocid,
    readable_file,
)

LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
MAX_HOST_LABEL = 63
SHARED_NAMESPACE = "openshift-tags"


class Identity(StackInputs):
    """What finds a cluster's resources, and so all that a destroy needs."""

    aliases: ClassVar[dict[str, str]] = {
        "openshift_image_source_uri": "image_source_uri",
        "redhat_pull_secret": "pull_secret",
        "public_ssh_key": "ssh_public_key",
    }

    region: Annotated[Lowered, matching(r"[a-z]+(-[a-z]+)+-\d+", "a region's name, such as us-phoenix-1")] = Field(
        description="The cluster's region."
    )
    tenancy_ocid: Annotated[str, ocid("tenancy")] = Field(description="The tenancy.")
    compartment_ocid: Annotated[str, ocid("compartment", "tenancy")] = Field(
        description="The compartment that holds the cluster."
    )
    cluster_name: Annotated[
        str, matching(LABEL, "lowercase letters, digits and hyphens, with no hyphen first or last")
    ] = Field(description="The cluster's name, as it was given when the installer's image was made.")
    dns_zone_id: Annotated[str | None, ocid("dns-zone")] = Field(
        None, description="An existing zone, of zone_dns or a domain above it, for the records. Clusters can share it."
    )
    config_file_location: str | None = Field(None, description="The OCI config file, in place of OCI_CONFIG_FILE.")
    config_profile_name: str | None = Field(None, description="Its profile, in place of OCI_CONFIG_PROFILE.")
    auth_type: Annotated[Lowered | None, must_be(f"one of {', '.join(AUTH_TYPES)}", AUTH_TYPES.__contains__)] = Field(
        None, description="How requests are signed, in place of OCI_ANSIBLE_AUTH_TYPE."
    )

    @property
    def owner(self) -> str:
        return f"oci_openshift/{self.region}/{self.cluster_name}"

    @property
    def claim(self) -> str:
        return f"{self.owner} in {self.tenancy_ocid}"

    @property
    def more_claims(self) -> list[str]:
        # Tag namespaces, dynamic groups and policies belong to no region.
        return [f"the cluster name {self.cluster_name} in {self.tenancy_ocid}"]

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def cloud_options(self) -> dict[str, str]:
        """For every OCI module. What is not set is left to the environment."""
        options = {"owner": self.owner, "tenancy": self.tenancy_ocid, "compartment_id": self.compartment_ocid}
        named = ("region", "config_file_location", "config_profile_name", "auth_type")
        return options | {name: value for name in named if (value := getattr(self, name))}

    @field_validator("config_file_location")
    @classmethod
    def _find_config(cls, name: str | None, info: ValidationInfo) -> str | None:
        return name and readable_file(name, info)


class Settings(Identity):
    zone_dns: Annotated[
        Lowered,
        AfterValidator(lambda name: name.removesuffix(".")),
        matching(rf"(?=.{{1,180}}$){LABEL}(\.{LABEL})*", "a domain name in ASCII, of up to 180 characters"),
    ] = Field(description="The cluster's base domain, as it was given when the installer's image was made.")
    enable_private_dns: Switch = Field(
        False, description="Make the zone private to the VCN, and the API and ingress load balancer private too."
    )

    manifests_dir: str | None = Field(
        None,
        description="A folder with Oracle's manifests. With it and no image, a run is the first pass: it makes no"
        " nodes, and writes the installer's files.",
    )
    image_id: Annotated[str | None, ocid("image")] = Field(
        None, description="An existing image, in place of an import. It must support both shapes, and is never changed."
    )
    image_file: str | None = Field(
        None, description="A local image file to upload and import. It needs the oracle.oci collection."
    )
    image_source_uri: Url = Field(
        None,
        description="The pre-authenticated URL of the installer's image, which is kept secret. It is needed after the"
        " first pass, unless image_id or image_file is set. Either of those overrides it.",
    )
    compute_image_id: Annotated[str | None, ocid("image")] = Field(
        None, description="An existing image for new workers, in place of the cluster's."
    )
    compute_image_source_uri: Url = Field(
        None, description="The pre-authenticated URL of a newer image for new workers, which is kept secret."
    )
    pull_secret: PullSecret = Field(
        None, description="Red Hat's pull secret, as JSON. The first pass needs it, and keeps it secret."
    )
    ssh_public_key: PublicKeys = Field(
        None, description="Who may log in to the nodes as core. It goes into the installer's files."
    )
    cluster_network_cidr: Annotated[
        Cidr, must_be("a block of /23 or larger", lambda cidr: IPv4Network(cidr).prefixlen <= 23)
    ] = Field("10.128.0.0/14", description="The pods' addresses, for the installer's files.")
    service_network_cidr: Cidr = Field("172.30.0.0/16", description="The Services' addresses, for the same files.")

    control_plane_count: Annotated[Whole, between(1, 500)] = Field(3, description="How many control plane nodes.")
    control_plane_shape: Shape = Field("VM.Standard.E4.Flex", description="Their shape.")
    control_plane_ocpu: Ocpus = Field(4, description="OCPUs of each, for a flexible shape.")
    control_plane_memory: Memory = Field(16, description="GB of memory of each, at least one for each OCPU.")
    control_plane_boot_size: BootSize = Field(1024, description="GB of each one's boot volume.")
    control_plane_boot_volume_vpus_per_gb: Vpus = Field(90, description="The performance of that volume.")
    compute_count: Annotated[Whole, between(0, 500)] = Field(3, description="How many compute nodes.")
    compute_shape: Shape = Field("VM.Standard.E4.Flex", description="Their shape.")
    compute_ocpu: Ocpus = Field(4, description="OCPUs of each, for a flexible shape.")
    compute_memory: Memory = Field(16, description="GB of memory of each, at least one for each OCPU.")
    compute_boot_size: BootSize = Field(100, description="GB of each one's boot volume.")
    compute_boot_volume_vpus_per_gb: Vpus = Field(30, description="The performance of that volume.")
    removed_workers: Annotated[Names, at_most(500)] = Field(
        [],
        description="Workers to drain and terminate, as OCI or the cluster names them. Lower compute_count by as many,"
        " or each gets a successor.",
    )
    spread_availability_domains: Switch = Field(
        False, description="Spread new nodes over all of the region's availability domains, not only the first."
    )

    vcn_id: Annotated[str | None, ocid("vcn")] = Field(
        None,
        description="An existing VCN, in any compartment. Then vcn_cidr, vcn_dns_label, private_cidr, public_cidr and"
        " ssh_cidrs are not used.",
    )
    private_subnet_id: Annotated[str | None, ocid("subnet")] = Field(
        None, description="With vcn_id, its subnet for the nodes and the private load balancers."
    )
    public_subnet_id: Annotated[str | None, ocid("subnet")] = Field(
        None, description="With vcn_id, its subnet for the public load balancer. enable_private_dns needs none."
    )
    rendezvous_ip: Address = Field(
        None,
        description="A free address of the private subnet, for the first control plane node. The agent-based"
        " installer's image looks for that node there. It is needed with manifests_dir.",
    )
    vcn_cidr: Block = Field("10.0.0.0/16", description="The VCN's addresses.")
    vcn_dns_label: Annotated[
        str, matching(r"[a-z][a-z0-9]{0,14}", "up to 15 lowercase letters and digits, with a letter first")
    ] = Field("openshiftvcn", description="The VCN's part of its hosts' names.")
    private_cidr: Block = Field("10.0.16.0/20", description="The private subnet, inside the VCN. It holds the nodes.")
    public_cidr: Block = Field("10.0.0.0/20", description="The public subnet, inside the VCN.")
    api_cidrs: Sources = Field([ANYWHERE], description="Who may reach the API on port 6443, beside the VCN.")
    ingress_cidrs: Sources = Field([ANYWHERE], description="Who may reach ports 80 and 443, beside the VCN.")
    ssh_cidrs: Sources = Field([ANYWHERE], description="Who may reach port 22 in the public subnet, beside the VCN.")
    load_balancer_shape_details_minimum_bandwidth_in_mbps: Mbps = Field(
        10, description="The bandwidth that each load balancer always has."
    )
    load_balancer_shape_details_maximum_bandwidth_in_mbps: Mbps = Field(
        500, description="The most that each may use, no less than the minimum."
    )

    # A policy holds 50 statements, five of them ours.
    extra_policy_statements: Annotated[
        list[Statement], BeforeValidator(lambda value: [value] if isinstance(value, str) else value), at_most(45)
    ] = Field([], description="More statements for the control plane's policy in the compartment.")
    cost_tracking: Switch = Field(
        True,
        description="Make the cluster's openshift-resource tag a cost-tracking tag, and the shared one too if this"
        " cluster makes it. A tenancy may have only ten.",
    )
    # A resource holds ten, up to four of them ours.
    freeform_tags: Annotated[dict[FreeformKey, TagValue], at_most(6)] = Field(
        {}, description="Free-form tags for every resource and for new nodes."
    )
    defined_tags: Annotated[dict[DefinedKey, TagValue], BeforeValidator(flattened), at_most(16)] = Field(
        {}, description="Existing defined tags, as NAMESPACE.KEY, for every resource and for new nodes."
    )

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def image_object(self) -> str | None:
        """The uploaded file's name, which changes when its content does."""
        if not self.image_file:
            return None
        with Path(self.image_file).open("rb") as file:
            return f"{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}.img"

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def has_image(self) -> bool:
        return bool(self.image_id or self.image_file or self.image_source_uri)

    def problems(self) -> list[str]:
        found = [] if self.vcn_id else self.address_problems([self.vcn_cidr], self.private_cidr)
        if self.manifests_dir and not self.has_image:
            found += [f"manifests_dir = {self.manifests_dir}: {one}" for one in manifests.problems(self.manifests_dir)]
        return found

    def address_problems(self, vcn_blocks: list[str], private_block: str) -> list[str]:
        found, private = [], IPv4Network(private_block)
        # OCI keeps a subnet's first two addresses and its last.
        if self.rendezvous_ip and not private[1] < IPv4Address(self.rendezvous_ip) < private[-1]:
            found.append(f"rendezvous_ip = {self.rendezvous_ip}: must be from {private[2]} to {private[-2]}")
        taken = dict.fromkeys(vcn_blocks, "the VCN")
        for name in () if self.has_image else ("cluster_network_cidr", "service_network_cidr"):
            block = getattr(self, name)
            overlapped = [other for other in taken if IPv4Network(block).overlaps(IPv4Network(other))]
            found += [f"{name} = {block}: must not overlap {taken[other]}, {other}" for other in overlapped]
            taken[block] = name
        return found

    def collections_needed(self) -> dict[str, str]:
        return {"oracle.oci.oci_object_storage_object": "image_file"} if self.image_file else {}

    # Checks between inputs are made on the later one, so that they are reported together with all others.

    @field_validator("cluster_name")
    @classmethod
    def _leaves_room_for_node_names(cls, name: str) -> str:
        longest = MAX_HOST_LABEL - len("-control-plane-N")
        if len(name) > longest:
            raise ValueError(f"must be at most {longest} characters, since NAME-control-plane-N is a host's name")
        if f"openshift-{name}" == SHARED_NAMESPACE:
            raise ValueError(f"would make the cluster's own tag namespace {SHARED_NAMESPACE}, which all clusters share")
        return name

    @field_validator("manifests_dir")
    @classmethod
    def _find_manifests(cls, name: str | None, info: ValidationInfo) -> str | None:
        if name is None:
            return None
        path = locate(name, folders_of(info))
        if not path.is_dir():
            raise ValueError("must be a folder")
        return str(path)

    @field_validator("image_file")
    @classmethod
    def _find_image(cls, name: str | None, info: ValidationInfo) -> str | None:
        if name and info.data.get("image_id"):
            raise ValueError("can't be set together with oci_openshift_image_id")
        return name and readable_file(name, info)

    @field_validator("image_source_uri")
    @classmethod
    def _one_image_source(cls, uri: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        # An input that failed its own check is absent from info.data, and was set.
        if any(info.data.get(name, True) for name in ("image_id", "image_file")):
            return None
        if uri is None and not info.data.get("manifests_dir", True):
            raise ValueError(
                "is not set (openshift_image_source_uri in a tfvars file). Set it, image_id or image_file. For a first"
                " pass with no image, set manifests_dir"
            )
        return uri and SecretStr(uri.get_secret_value().strip())

    @field_validator("compute_image_source_uri")
    @classmethod
    def _one_source_for_workers(cls, uri: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if uri and info.data.get("compute_image_id"):
            raise ValueError("can't be set together with oci_openshift_compute_image_id")
        return uri and SecretStr(uri.get_secret_value().strip())

    @field_validator("pull_secret")
    @classmethod
    def _needed_by_the_first_pass(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        has_image = any(info.data.get(name, True) for name in ("image_id", "image_file", "image_source_uri"))
        if secret is None and not has_image:
            raise ValueError("is not set. With no image this is the first pass, whose files need it")
        return secret

    @field_validator("removed_workers")
    @classmethod
    def _name_workers(cls, names: list[str], info: ValidationInfo) -> list[str]:
        hosts = list(dict.fromkeys(name.lower().partition(".")[0] for name in names))
        cluster = info.data.get("cluster_name")
        if cluster and not all(re.fullmatch(rf"{cluster}-compute-\d+", host) for host in hosts):
            raise ValueError(f"must name workers of this cluster, such as {cluster}-compute-2")
        return hosts

    @field_validator("private_subnet_id", "public_subnet_id")
    @classmethod
    def _goes_with_the_vcn(cls, subnet: str | None, info: ValidationInfo) -> str | None:
        if subnet and not info.data.get("vcn_id", True):
            raise ValueError("needs oci_openshift_vcn_id")
        is_used = info.field_name == "private_subnet_id" or not info.data.get("enable_private_dns", True)
        if not subnet and is_used and info.data.get("vcn_id"):
            raise ValueError("is not set, and is needed with oci_openshift_vcn_id")
        return subnet

    @field_validator("rendezvous_ip")
    @classmethod
    def _needed_by_the_installer(cls, address: str | None, info: ValidationInfo) -> str | None:
        if not address and info.data.get("manifests_dir"):
            raise ValueError("is not set. Choose a free address of the private subnet, such as 10.0.16.20")
        return address

    @field_validator("control_plane_memory", "compute_memory")
    @classmethod
    def _memory_for_each_ocpu(cls, memory: float, info: ValidationInfo) -> float:
        other = str(info.field_name).replace("memory", "ocpu")
        if memory < info.data.get(other, 0):
            raise ValueError(f"must be at least {other}, which is {info.data[other]:g}")
        return memory

    @field_validator("load_balancer_shape_details_maximum_bandwidth_in_mbps")
    @classmethod
    def _not_below_the_minimum(cls, maximum: int, info: ValidationInfo) -> int:
        minimum = info.data.get("load_balancer_shape_details_minimum_bandwidth_in_mbps", 0)
        if maximum < minimum:
            raise ValueError(f"must be at least the minimum bandwidth, which is {minimum}")
        return maximum

    @field_validator("private_cidr", "public_cidr")
    @classmethod
    def _own_place_in_the_vcn(cls, cidr: str, info: ValidationInfo) -> str:
        vcn, private = info.data.get("vcn_cidr"), info.data.get("private_cidr")
        if vcn and not IPv4Network(cidr).subnet_of(IPv4Network(vcn)):
            raise ValueError(f"must be inside vcn_cidr, which is {vcn}")
        if private and IPv4Network(cidr).overlaps(IPv4Network(private)):
            raise ValueError(f"must not overlap private_cidr, which is {private}")
        return cidr
