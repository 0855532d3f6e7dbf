"""What the role's references don't say."""

from __future__ import annotations

from ...module_utils.operation import Result, Runtime
from ..graph.hooks import StackHooks
from ..graph.order import Order
from ..plans.shared_folder import sharing


class Hooks(StackHooks):
    def order(self) -> Order:
        return Order(
            # Until the uninstall, the cluster still tells a later run which path it had.
            write_after={"flux_former": ["flux_stop"], "flux_controllers": ["flux_objects", "flux_former"]},
            # No running Flux is to see its files go.
            delete_after={"flux_git": ["flux_objects"]},
            always=["flux_stop"],
            in_one_go=["flux_former"],
            # Most likely the cluster has what Git has, and then the plan finds the folder built.
            read_early={
                "flux_git": {"flux_objects_result": {"facts": {"installed_path": None}, "target": {"id": None}}}
            },
            stands_on={"flux/git": []},
        )

    def remarks(self, plans: list[Result], runtime: Runtime) -> Result:
        left = self.value("flux_controllers").get("former_path") if self.settings.delete_git_manifests else None
        return {"refusals": sharing("flux", self.inputs, self.value("flux_git"), left)}
