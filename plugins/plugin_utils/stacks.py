"""The stacks, in the order in which a host runs them."""

from __future__ import annotations

from dataclasses import dataclass

from .inputs.declare import StackInputs
from .oci_openshift import settings as oci_openshift


@dataclass(frozen=True)
class Stack:
    summary: str
    settings: type[StackInputs]
    # The part of the settings that a destroy needs.
    identity: type[StackInputs]


STACKS = {
    "oci_openshift": Stack("OpenShift's infrastructure on OCI", oci_openshift.Settings, oci_openshift.Identity),
}
