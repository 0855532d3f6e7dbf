import re
from typing import ClassVar

from lab.oci import OciLab
from lab.oci.settings import Settings
from lab.oci.store import Store
from tests.integration import tenancy
from tests.integration.tenancy import SECOND_IMAGE
from tests.playbooks import INPUTS, Project

from .world import World


class OciOpenShift(World):
    has_lag = True
    upgrade: ClassVar = {
        "image_source_uri": SECOND_IMAGE,
        "compute_count": 4,
        "api_cidrs": ["198.51.100.0/24"],
        "load_balancer_shape_details_maximum_bandwidth_in_mbps": 600,
        "extra_policy_statements": ["Allow group readers to read instances in compartment clusters"],
    }
    choices: ClassVar = {name: [None, value] for name, value in upgrade.items()} | {
        "api_cidrs": [["0.0.0.0/0"], upgrade["api_cidrs"]],
        "compute_count": [0, 2, 5],
        "compute_shape": ["VM.Standard.E5.Flex", "VM.Standard.E4.Flex"],
        "control_plane_memory": [24, 32],
        "ssh_cidrs": [None, [], ["203.0.113.0/24", "192.0.2.0/24"]],
        "vcn_cidr": [None, "10.0.0.0/17"],
        "private_cidr": [None, "10.0.16.0/21"],
        "zone_dns": ["example.com", "example.org"],
        "enable_private_dns": [False, False, True],
        "cost_tracking": [True, False],
        "freeform_tags": [None, {"team": "a"}, {"team": "b", "cost": "1"}],
        "image_source_uri": [INPUTS["image_source_uri"], SECOND_IMAGE],
    }
    # Running nodes keep what they were launched with, and the tag that clusters share stays as the first made it.
    of_the_past = r"^\S+ (instance|vnic_attachment)\.|^(?!tags/)\S+ tag\.isCostTracking"
    side_effects = rf"{of_the_past}|\.(backendSets|records|loadBalancers):|^(?!\w+/)"

    def start(self):
        self.lab = self.stack.enter_context(OciLab(self.directory / "lab"))
        project = Project(self.lab, self.directory / "project")
        project.set(freeform_tags={"team": "data"})
        return project

    def faults(self):
        return [self.lab.cloud.faults]

    def skip(self, seconds):
        self.lab.skip(seconds)

    def save(self):
        saved = Store(Settings())
        saved.copy_from(self.lab.cloud.store)
        return saved

    def restore(self, state):
        self.lab.cloud.reset()
        self.lab.cloud.store.copy_from(state)

    def essence(self):
        return [re.sub(r"^(\S+) ([^:]+) (\w+):", r"\2 \1.\3:", line) for line in tenancy.essence(self.lab)]

    def keys_by_id(self):
        return {one["id"]: tenancy.key_of(one) for one in tenancy.tagged(self.lab)}

    def lag(self, seconds):
        self.lab.configure(read_lag=seconds)

    def edit_everything(self):
        for one in self.lab.cloud.store.everything():
            if tenancy.key_of(one):
                one.change({"freeformTags": one["freeformTags"] | {"team": "edited"}})

    def plant_look_alikes(self):
        self.project.set("second", **INPUTS | {"cluster_name": "demo-2", "zone_dns": "example.com.au"})
        self.project.site("--limit", "second")
        del self.project.hosts["second"]
        marks = {"groundwork-owner": tenancy.OWNER, "groundwork-key": "network/vcn"}
        for name, more in (
            ("demo-old", {}),
            ("demo2", marks | {"groundwork-owner": tenancy.OWNER.upper()}),
            ("demo3", {"groundwork-key": "network/vcn"}),
            ("demo4", marks | {"groundwork-key": "network2/vcn"}),
        ):
            tenancy.plant_vcn(self.lab, name, **more)
