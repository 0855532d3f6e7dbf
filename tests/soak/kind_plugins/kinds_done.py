"""Notes the kind of each change that a run carries out."""

from pathlib import Path

from ansible.plugins.callback import CallbackBase
from ansible_collections.groundwork.platform.plugins.module_utils.reconcile.apply import Applier

carry_out = Applier._carry_out


def noting(applier, step, change, **more):
    carry_out(applier, step, change, **more)
    with Path("kinds.log").open("a") as log:
        cloud = change.kind.__module__.partition("module_utils.")[2].partition(".")[0]
        print(f"{cloud}.{type(change.kind).__name__}", file=log)


Applier._carry_out = noting


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
