from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ansible import constants

from ..module_utils.errors import GroundworkError, on_a_disk_that_may_fill
from ..module_utils.operation import Params, Result
from ..module_utils.signals import passing_signals
from ..plugin_utils import libraries
from ..plugin_utils.actions import ControllerAction, native, prints_json
from ..plugin_utils.artifacts import HostFolder
from ..plugin_utils.earlier_calls import planned_changes
from ..plugin_utils.preload import before_forking

if TYPE_CHECKING or not libraries.MISSING:
    with before_forking():
        from ..plugin_utils.graph.run import Run
        from ..plugin_utils.inputs.choosing import chosen_inputs
        from ..plugin_utils.inputs.host import Host
        from ..plugin_utils.inputs.host_inputs import HostInputs
        from ..plugin_utils.plans.markdown import markdown
        from ..plugin_utils.plans.printing import lines_of
        from ..plugin_utils.plans.record import Journal, Record, summary
        from ..plugin_utils.saved_plans.approval import ARTIFACT, pack
        from ..plugin_utils.saved_plans.plan import HostPlan, entries_of


class ActionModule(ControllerAction):
    _has_changed = False

    def work(self, args: Params, task_vars: dict[str, Any]) -> Result:
        try:
            libraries.require_libraries()
            with self.task_environment(), passing_signals(), on_a_disk_that_may_fill():
                inputs = self._inputs(args, task_vars)
                return self._converge(inputs) if inputs and inputs.running else {"changed": False}
        except GroundworkError as error:
            return {"changed": self._has_changed, "failed": True, "msg": self._told(str(error))}

    def _inputs(self, args: Params, task_vars: dict[str, Any]) -> HostInputs | None:
        alone, is_check = args.get("stack"), bool(self._task.check_mode)
        host = Host(task_vars, self._templar, destroy=args.get("destroy", False), check_mode=is_check, alone=alone)
        groups = [alone] if alone else host.stacks
        return chosen_inputs(host, groups, self._task, task_vars, self.say, by_tags=args.get("by_tags", False))

    def _converge(self, inputs: HostInputs) -> Result:
        journal = Journal({name: native(inputs.variables.get(name)) for name in ("awx_user_name", "awx_job_id")})
        # In a check, what the playbook's earlier roles and tasks would make is not there.
        runtime = replace(self.runtime(), follows_changes=inputs.check_mode and planned_changes(self.host).exists())
        runtime = replace(runtime, needs_seals=inputs.check_mode or bool(inputs.approval.plan))
        run, has_succeeded = Run(inputs, runtime, journal, self.say), False
        try:
            run.converge(lambda plan: self._show_plan(plan, inputs, run))
            facts, has_succeeded = run.facts(), True
        finally:
            self._has_changed = journal.has_changed
            if not inputs.check_mode:
                self._keep(journal.record(inputs, has_succeeded=has_succeeded), inputs)
        if inputs.check_mode and inputs.run.pass_plan:
            # No outputs: as extra variables of the job that applies the plan, they would hide that job's own facts.
            artifacts: Params = {ARTIFACT: pack(journal.plan)}
        else:
            artifacts = {f"{name}_outputs": facts[f"{name}_outputs"] for name in inputs.running if not inputs.limit}
        # As set_stats gives them. Aggregating merges the hosts' entries.
        stats = {
            "per_host": False,
            "aggregate": True,
            "data": {name: {self.host: one} for name, one in artifacts.items()},
        }
        due = entries_of(journal.plan) if inputs.check_mode else []
        if any(change["phase"] == "apply" for change in due):
            planned_changes(self.host).touch()
        result = {"changed": bool(due) or journal.has_changed, "facts": facts}
        return result | ({"ansible_stats": stats} if artifacts else {})

    def _show_plan(self, plan: HostPlan, inputs: HostInputs, run: Run) -> None:
        is_verbose = bool(self._display.verbosity)
        lines = lines_of(plan, is_verbose=is_verbose, with_values=self._task.diff)
        lines[:0] = [f"{self.host}: {line}" for stack in run.stacks for line in stack.contents()] if is_verbose else []
        # A check against an approved plan leaves that as it is.
        if inputs.check_mode and not inputs.approval.plan:
            folder = HostFolder(inputs.run.artifacts_dir, self.host)
            try:
                folder.save_plan(plan, markdown(plan))
            except OSError as error:
                raise GroundworkError(f"Can't write {folder.plan_file}: {error.strerror}.") from None
            lines.append(f"It is saved in {folder.plan_file} and {folder.plan_page.name}.")
        # In one piece, or the plans of several hosts would be mixed.
        self.say("\n".join(lines))

    def _keep(self, record: Record, inputs: HostInputs) -> None:
        self.say("\n".join(["", *summary(record)]))
        folder = HostFolder(inputs.run.artifacts_dir, self.host)
        try:
            folder.add_record(record)
        except OSError as error:
            raise GroundworkError(f"Can't write {folder.records_file}: {error.strerror}.") from None

    def _told(self, failure: str) -> str:
        """Ansible prints a task's message twice, and once of them on a single line."""
        if prints_json():
            return failure
        self.say(f"\n[{self.host}] {failure}\n", constants.COLOR_ERROR)
        return f"The run of {self.host} stopped. The reason is above."
