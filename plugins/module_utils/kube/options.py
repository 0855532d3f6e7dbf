"""The options that the Kubernetes modules share."""

from __future__ import annotations

from ..operation import option
from ..reconcile import run
from . import target

COMMON_OPTIONS = {
    **run.ALWAYS_WAITING,
    "strip_finalizers": option(
        "bool", "Remove the finalizers of objects that are still there when the wait for them runs out.", default=False
    ),
    **target.OPTIONS,
}
