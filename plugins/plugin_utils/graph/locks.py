"""The leases of a run that writes: one for each stack, in the cloud or the cluster that the stack works in."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from ...module_utils.kube.terms import UNREACHED
from ...module_utils.lease import Lease, Store
from ...module_utils.operation import Params, Runtime
from ..declarations import action_of
from ..stacks import EXTRA_TASKS, builds_a_cluster
from .stack_run import StackRun

# For each family, a module that takes its common options.
_SIGNS_IN = {"aws": "aws_network", "oci": "oci_network", "kube": "kube_objects"}


class Locks:
    def __init__(self, stacks: Sequence[StackRun], who: str, runtime: Runtime) -> None:
        self._who, self._runtime = who, runtime
        self._cloud = next((one for one in reversed(stacks) if builds_a_cluster(one.name)), None)
        self._held: dict[str, list[Lease]] = {}

    def take(self, stack: StackRun) -> bool:
        """Returns whether it had to wait. In a cluster that is yet to be built, it takes nothing: call it again."""
        holder, waited = self._holder(stack), False
        for lease in [] if self._held.get(holder.name) else self._leases(holder):
            waited |= lease.take(stack.inputs.run.lock_timeout)
            self._held.setdefault(holder.name, []).append(lease)
        return waited

    def await_free(self, stack: StackRun) -> bool:
        """For a run that will not write. Returns whether it had to wait."""
        waits = [lease.await_free(stack.inputs.run.lock_timeout) for lease in self._leases(self._holder(stack))]
        return any(waits)

    def is_held(self, stack: StackRun) -> bool:
        return bool(self._held.get(self._holder(stack).name))

    def require(self, stack: StackRun) -> None:
        for lease in self._held.get(self._holder(stack).name, []):
            lease.require()

    def release(self, name: str) -> None:
        for lease in self._held.pop(name, []):
            lease.release()

    def release_all(self) -> None:
        for name in reversed(list(self._held)):
            self.release(name)

    def _holder(self, stack: StackRun) -> StackRun:
        return self._cloud if stack.name == EXTRA_TASKS and self._cloud else stack

    def _leases(self, stack: StackRun) -> list[Lease]:
        stores = self._stores(stack) if stack.inputs.run.lock else []
        return [Lease(store, self._who, self._runtime) for store in stores]

    def _stores(self, stack: StackRun) -> list[Store]:
        def checked(family: str, options: Params) -> Params:
            step = {"part": "lease", "state": "absent", "phase": "apply", "wait_timeout": stack.inputs.run.wait_timeout}
            return action_of(_SIGNS_IN[family]).operation.checked(options | step)[0]

        if cloud := stack.hooks.cloud():
            return [
                import_module(f"...module_utils.{cloud[0]}.lease", __package__).store(checked(*cloud), self._runtime)
            ]
        if stack.cluster["kubeconfig"] in UNREACHED or not getattr(stack.settings, "uses_the_cluster", True):
            return []
        from ...module_utils.kube.lease import stores

        owner = {"owner": stack.settings.owner}
        return stores(lambda: checked("kube", stack.cluster | owner), self._runtime, stack.hooks.namespaces())
