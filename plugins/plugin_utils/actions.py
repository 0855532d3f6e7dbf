"""The base of the action plugins."""

from __future__ import annotations

import logging
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.utils import vars as ansible_vars

from ..module_utils.errors import GroundworkError, on_a_disk_that_may_fill
from ..module_utils.operation import Operation, Params, Result, Runtime, require_hooks
from ..module_utils.prerequisites import lack_of
from .earlier_calls import EarlierCalls
from .run_folder import exit_if_abandoned, guard, mark_worker

_COLLECTION_TASKS = [(Path(__file__).parents[2] / name).resolve() for name in ("roles", "playbooks")]
# Ansible itself only warns of requires_ansible.
_TOO_OLD = "" if hasattr(ansible_vars, "transform_to_native_types") else lack_of("ansible-core")

# Importing an action plugin is all that the playbook's own process does with it, and it does so before the first task.
guard()


def native(value: Any) -> Any:
    """Ansible's lazy, tagged and vaulted values as plain ones."""
    return ansible_vars.transform_to_native_types(value, redact=False)


def spread(args: Params) -> Params:
    """Ansible warns of a template in place of a task's arguments, so a role gives its mapping as `wanted`."""
    return args | desired | {"wanted": None} if isinstance(desired := args.get("wanted"), dict) else args


def prints_json() -> bool:
    return "json" in constants.DEFAULT_STDOUT_CALLBACK


class ControllerAction(ActionBase):
    """Work that is done in Ansible's own process."""

    _supports_check_mode = True
    _requires_connection = False
    _given: Params | None = None

    def work(self, args: Params, task_vars: dict[str, Any]) -> Result:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> Result:
        variables = task_vars or {}
        self.host: str = variables.get("inventory_hostname", "localhost")
        mark_worker()
        # `until` runs the same action again.
        self._task.args = self._given = self._given or self._task.args
        try:
            if _TOO_OLD:
                raise GroundworkError(_TOO_OLD)
            with on_a_disk_that_may_fill():
                return self.work(native(self._task.args), variables)
        except GroundworkError as error:
            return {"failed": True, "msg": str(error)}
        finally:
            # Callbacks get the task with its result, and AWX's may copy the templated arguments into its events.
            self._task.args = {}
            # A failure would come with an excerpt of the task's source, which helps nobody if that is the collection's.
            if any(map(Path(self._task.get_path()).resolve().is_relative_to, _COLLECTION_TASKS)):
                self._task._ds = None

    def say(self, text: str, colour: str | None = None) -> None:
        # A callback that prints JSON has standard output to itself.
        self._display.display(text, color=colour, stderr=prints_json())

    def runtime(self) -> Runtime:
        """For modules that run in this process, which ends with the task."""
        # Ansible's log file would take the SDKs' own records, which are not redacted.
        logging.disable()
        is_check = bool(self._task.check_mode)
        return Runtime(is_check, self._show, exit_if_abandoned, constants.DEFAULT_LOCAL_TMP, self.host)

    def _show(self, line: str) -> None:
        # Standard output would be held back until the task ends when it is a pipe.
        if not self._task.no_log:
            self._display.display(f"[{self.host}] {line}", stderr=True)

    @contextmanager
    def task_environment(self) -> Iterator[None]:
        given: dict[str, Any] = {}
        self._compute_environment_string(given)
        before = os.environ.copy()
        os.environ.update({str(name): str(value) for name, value in native(given).items()})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


class ModuleAction(ControllerAction):
    """Runs a module's work in process, which saves starting Python and importing an SDK for each task."""

    _supports_async = True
    _requires_connection = True
    operation: ClassVar[Operation]

    def work(self, args: Params, task_vars: dict[str, Any]) -> Result:
        args = spread(args) if "wanted" in self.operation.options else args
        earlier = EarlierCalls(self.host, self.operation, args)
        self._task.args = args = self.prepared(args, self._templar, ()) | earlier.options()
        task, connection = self._task, self._connection
        if connection.transport != "local" or task.delegate_to or connection.become or task.async_val:
            result = self._as_module(task_vars)
        else:
            with self.task_environment():
                runtime = replace(self.runtime(), follows_changes=earlier.have_planned_changes)
                result = self.operation.execute(*self.operation.checked(args), runtime)
        earlier.note(result)
        return result

    @staticmethod
    def prepared(args: Params, templar: Any, secrets: Collection[str]) -> Params:
        """The options, after whatever only the controller can do with them. `secrets` may be among them."""
        return args

    def _as_module(self, task_vars: dict[str, Any]) -> Result:
        if self._connection.transport == "local" and not self._connection.become:
            # Otherwise the options go into a file, which a signal would leave behind.
            require_hooks(self._connection, "always_pipeline_modules")
            self._connection.always_pipeline_modules = True
        result = self._execute_module(task_vars=task_vars, wrap_async=bool(self._task.async_val))
        if not self._task.async_val:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        return result
