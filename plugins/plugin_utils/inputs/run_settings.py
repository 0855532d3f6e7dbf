"""The inputs that steer a whole run. Each is a variable named groundwork_NAME."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .declare import Inputs, Names, Switch, Whole, between


class RunSettings(Inputs):
    adopt: Switch = Field(False, description="Take over, in place, resources that have our names and no owner.")
    allow_delete: Names = Field(
        [], description="Keys, as the plan shows them, of resources that may lose data or nodes in this run."
    )
    confirm_destroy: Names = Field([], description="The hosts that destroy.yml removes. It leaves all others alone.")
    artifacts_dir: str = Field("artifacts", description="Where outputs are written, in a folder for each host.")
    wait_timeout: Annotated[Whole, between(1, 259200)] = Field(3600, description="Seconds that each wait may take.")
