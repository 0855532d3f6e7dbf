"""What the role's references don't say."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...module_utils.errors import GroundworkError, bulleted
from ...module_utils.operation import Params, Result, Runtime
from ...module_utils.reconcile.parallel import side_by_side
from ..artifacts import HostFolder
from ..graph.hooks import StackHooks
from ..graph.order import Order
from . import installer_files
from .as_built import as_built

_UNDER_THE_NODES = ("tags", "network", "iam", "load_balancers", "dns", "image")


class Hooks(StackHooks):
    @staticmethod
    def libraries(settings: Any) -> list[str]:
        return ["oci", "kubernetes"] if getattr(settings, "removed_workers", None) else ["oci"]

    def order(self) -> Order:
        given = partial(getattr, self.settings)
        awaits_tags = given("image_id", None) and not (given("use_existing_tags") or given("vcn_id"))
        return Order(
            # The import takes longest, and can begin without the cluster's tags.
            start_early=["oci_image"],
            # With no import, the network would hold up the nodes while OCI learns of the tags.
            start_early_if_new=["oci_network"] if awaits_tags else [],
            # Resources name the tags that they carry. Nodes need their rights from their first boot.
            write_after={
                "oci_network": ["oci_tags"],
                "oci_image": ["oci_tags"],
                "oci_instance_pools": ["oci_tags", "oci_iam"],
            },
            # A drain reaches the API by its name.
            delete_after={"oci_dns": ["oci_instance_pools"]},
            read_ahead={
                "oci_tags": {},
                "oci_network": {},
                "oci_image": {},
                "oci_iam": {"tenancy_policies": []},
                "oci_load_balancers": {},
                "oci_dns": {"private": getattr(self.settings, "enable_private_dns", False)},
                "oci_instance_pools": {},
            },
            stands_on={"oci_openshift/nodes": [f"oci_openshift/{part}" for part in _UNDER_THE_NODES]},
        )

    def remarks(self, plans: list[Result], runtime: Runtime) -> Result:
        if self.inputs.destroy:
            return {}
        changes = [change for plan in plans for change in plan.get("changes", [])]
        if self.settings.has_image and not changes:
            return {}
        from . import new_cluster, tenancy

        found, network = self.value("oci_openshift_look")["facts"], self.value("oci_network")["resources"]
        settings = as_built(self.settings, found)
        checks = [partial(tenancy.remarks, settings, found, network, plans, runtime)]
        if not settings.has_image or new_cluster.starts_the_control_plane(changes):
            checks.insert(0, partial(new_cluster.remarks, settings, network, changes, self._folder, runtime))
        told = side_by_side(checks)
        return {name: [line for one in told for line in one.get(name, [])] for name in ("refusals", "notices")}

    def cloud(self) -> tuple[str, Params]:
        # Only the user's tags: the cluster's own are not there before a build, or after a destroy.
        defined: Params = {}
        for name, value in getattr(self.settings, "defined_tags", {}).items():
            namespace, _, key = name.partition(".")
            defined.setdefault(namespace, {})[key] = value
        tags = {"defined_tags": defined, "freeform_tags": getattr(self.settings, "freeform_tags", {})}
        return "oci", self.settings.cloud_options | tags

    def save_files(self, runtime: Runtime, say: Callable[[str], None]) -> Params:
        if self.inputs.destroy:
            installer_files.clear(self._folder)
        if self.inputs.destroy or not self.settings.writes_installer_files:
            return {}
        from .new_cluster import address_problems

        if problems := address_problems(self.settings, self.value("oci_network")["resources"], runtime):
            raise GroundworkError(bulleted("The installer's files were not written:", problems))
        self._host.make()
        desired = self.value("oci_openshift_installer")
        return installer_files.save(self._folder, self.inputs.host, desired, self.settings, say)

    @property
    def _host(self) -> HostFolder:
        return HostFolder(self.inputs.run.artifacts_dir, self.inputs.host)

    @property
    def _folder(self) -> Path:
        return self._host.path / "installer"
