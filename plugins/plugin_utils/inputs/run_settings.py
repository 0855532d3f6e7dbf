"""The inputs that steer a whole run. Each is a variable named groundwork_NAME."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from .declare import Inputs, Names, Switch, Whole, between, folders_of, locate


class RunSettings(Inputs):
    adopt: Switch = Field(False, description="Take over, in place, resources that have our names and no owner.")
    allow_delete: Names = Field(
        [], description="Keys, as the plan shows them, of resources that may lose data or nodes in this run."
    )
    confirm_destroy: Names = Field([], description="The hosts that destroy.yml removes. It leaves all others alone.")
    cluster_is_gone: Switch = Field(
        False, description="For destroy.yml: a cluster that we did not build is no more. What is outside it is removed."
    )
    kubeconfig: str | None = Field(
        None, description="The cluster's kubeconfig, relative to the inventory. Without it, K8S_AUTH_* are used."
    )
    kube_context: str | None = Field(None, description="Its context. It is needed if the kubeconfig has several.")
    helm_binary: str = Field("helm", description="Helm 3.17 or later, or Helm 4.")
    strip_finalizers: Switch = Field(
        False, description="Remove the finalizers of Kubernetes objects that outlast the wait for their deletion."
    )
    artifacts_dir: str = Field("artifacts", description="Where outputs are written, in a folder for each host.")
    wait_timeout: Annotated[Whole, between(1, 259200)] = Field(3600, description="Seconds that each wait may take.")

    @field_validator("kubeconfig")
    @classmethod
    def _find_kubeconfig(cls, name: str | None, info: ValidationInfo) -> str | None:
        # Whether it may be missing depends on the run.
        with suppress(ValueError):
            return name and str(locate(name, folders_of(info)))
        return name
