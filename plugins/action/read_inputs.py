from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..module_utils.operation import Params, Result
from ..plugin_utils import libraries
from ..plugin_utils.actions import ControllerAction
from ..plugin_utils.preload import before_forking

if not libraries.MISSING:
    with before_forking():
        from ..plugin_utils.inputs.gather import Gatherer
        from ..plugin_utils.inputs.host import is_confirmed, read_host
        from ..plugin_utils.inputs.warm_up import warm_up

        warm_up()


class ActionModule(ControllerAction):
    def work(self, args: Params, task_vars: dict[str, Any]) -> Result:
        libraries.require_libraries()
        destroy, inventory = args.get("destroy", False), [*task_vars["groups"]["all"], self.host]
        gatherer = Gatherer(task_vars, self._templar)

        def members(group: str) -> Iterator[tuple[str, Gatherer]]:
            hosts = task_vars["groups"].get(group, [])
            return ((host, Gatherer(task_vars["hostvars"][host], self._templar)) for host in hosts)

        try:
            if destroy and not is_confirmed(gatherer, self.host, inventory, check_mode=self._task.check_mode):
                self._display.display(f"{self.host} is not in groundwork_confirm_destroy, and is left alone.")
                return {"stacks": [], "settings": {}}
            has_module = self._shared_loader_obj.module_loader.has_plugin
            return read_host(
                gatherer, self.host, args["groups"], destroy=destroy, has_module=has_module, members=members
            )
        finally:
            for warning in gatherer.warnings:
                self._display.warning(warning)
