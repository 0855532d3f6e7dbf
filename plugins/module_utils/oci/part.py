"""What all OCI modules share: their common options, and the way from options to the reconcile core."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..errors import GroundworkError
from ..operation import Operation, Params, Result, Runtime, option
from ..ownership import tag_texts
from ..reconcile import run, target
from ..reconcile.read_ahead import Reads, read_all
from ..reconcile.run import Part, reconcile
from . import auth
from .cloud import Cloud

COMMON_OPTIONS = {
    **run.OPTIONS,
    "compartment_id": option("str", "The compartment that holds the resources.", required=True),
    "freeform_tags": option("dict", "Free-form tags for each resource. Other people's tags are kept.", default={}),
    "defined_tags": option("dict", "Defined tags for each resource, by namespace and then by key.", default={}),
    "marks": option(
        "list",
        "Words to record in each resource's C(groundwork-entries), which M(groundwork.platform.oci_nodes_info) reads.",
        elements="str",
        default=[],
    ),
    "retry_unknown_tags": option(
        "bool",
        "Say that O(defined_tags) exist, so that a service that does not know them yet is asked again.",
        default=False,
    ),
    **auth.OPTIONS,
}
# For a module that can start before all of its defined tags exist.
FIRST_TAGS = {"first_defined_tags": option("dict", "With O(wait=false), these take the place of O(defined_tags).")}


def oci_operation(
    summary: str,
    description: tuple[str, ...],
    options: dict[str, Any],
    build: Callable[[Cloud], Part],
    *,
    required: tuple[str, ...] = (),
    finish: Callable[[Cloud, Result], Result] = lambda cloud, result: result,
    ahead: Callable[[Cloud], Reads] = lambda cloud: [],
    returns: dict[str, Any] | None = None,
    **constraints: Any,
) -> Operation:
    """A module whose `build` says what is desired. Leaving out a `required` option is an error, never a deletion.

    For reading ahead, `ahead` gives a plan's other reads.
    """

    def work(params: Params, runtime: Runtime) -> Result:
        if not params["wait"] and params.get("first_defined_tags") is not None:
            params = params | {"defined_tags": params["first_defined_tags"]}
        if not all(isinstance(tags, dict) for tags in params["defined_tags"].values()):
            raise GroundworkError("defined_tags must be a mapping of namespaces, each a mapping of keys to values.")
        params = params | {
            "freeform_tags": tag_texts(params["freeform_tags"]),
            "defined_tags": {space: tag_texts(tags) for space, tags in params["defined_tags"].items()},
        }
        cloud = Cloud(params, runtime)
        return finish(cloud, reconcile(build(cloud), params, runtime)) | cloud.target.as_result()

    def read_ahead(params: Params, runtime: Runtime) -> None:
        cloud = Cloud(params, runtime)
        read_all(cloud.scope, build(cloud), ahead(cloud))

    constraints.setdefault("required_if", [("state", "present", required)])
    returns = run.RETURNS | target.RETURNS | (returns or {})
    return Operation(summary, description, COMMON_OPTIONS | options, work, returns, constraints, read_ahead=read_ahead)


def cloud_for(options: Params, runtime: Runtime) -> Cloud:
    """For a read outside any module. `options` are those of the common ones that are set."""
    checked = ArgumentSpecValidator(COMMON_OPTIONS).validate({"part": "", "phase": "plan"} | options)
    return Cloud(checked.validated_parameters, runtime)


def is_destroy(cloud: Cloud) -> bool:
    return cloud.params["state"] == "absent"
