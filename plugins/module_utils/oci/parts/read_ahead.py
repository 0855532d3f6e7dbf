"""The oci_read_ahead module."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...errors import GroundworkError
from ...operation import Operation, Params, Result, Runtime, option
from ...reconcile.discover import discover
from ...reconcile.parallel import side_by_side
from ..cloud import Cloud
from ..kinds.resolver import Resolver
from ..kinds.vcn import Vcn
from ..part import COMMON_OPTIONS
from ..replies import Replies
from . import dns, iam, image, instance_pools, load_balancers, network, tags

MODULES = {
    f"oci_{module.__name__.rpartition('.')[2]}": module
    for module in (dns, iam, image, instance_pools, load_balancers, network, tags)
}
OPTIONS = COMMON_OPTIONS | {
    "part": option("str", "Ignored, so that C(module_defaults) can give it to the whole group."),
    "parts": option("dict", "The O(part) that each module will be given, by the module's name.", required=True),
    "options": option("dict", "Options that widen what a module reads, by the module's name.", default={}),
}


def read_ahead(params: Params, runtime: Runtime) -> Result:
    if unknown := params["parts"].keys() - MODULES.keys():
        raise GroundworkError(f"parts names {', '.join(sorted(unknown))}. The modules are {', '.join(MODULES)}.")
    replies = Replies()

    def read(name: str, key: str) -> str:
        # What a destroy would find is all that is ours.
        unset = dict.fromkeys(MODULES[name].OPTIONS)
        own = unset | params["options"].get(name, {})
        cloud = Cloud(own | params | {"part": key, "state": "absent", "phase": "plan"}, runtime, record=replies)
        part = MODULES[name].build(cloud)
        reads: list[Callable[[], object]] = [partial(discover, cloud.scope, part.kinds, [], []), part.find_hosts]
        side_by_side([*reads, partial(_resolvers, cloud)] if own.get("private") else reads)
        return cloud.signed_in

    if not runtime.scratch or not params["parts"]:
        return {"changed": False, "replies": "", "signed_in": Cloud(params, runtime).signed_in}
    signed_in, *_ = side_by_side(partial(read, name, key) for name, key in params["parts"].items())
    return {"changed": False, "replies": replies.save(runtime.scratch), "signed_in": signed_in}


def _resolvers(cloud: Cloud) -> None:
    """A private zone is told from its namesakes by the view of our VCN."""
    for vcn in Vcn(cloud).find(None):
        if vcn.owner == cloud.scope.owner:
            Resolver(cloud, vcn.id).look()


OPERATION = Operation(
    "Read, all at once, what several OCI modules are about to plan from",
    (
        "Only a speed-up. Give the C(replies) that it returns to the modules' option O(replies).",
        "It does nothing unless it runs in Ansible's own process, and changes nothing in any case.",
    ),
    OPTIONS,
    read_ahead,
    {
        "replies": option("str", "Names a private file that goes when the playbook ends.", returned="success"),
        "signed_in": option("str", "The tenancy, region and caller, as one line.", returned="success"),
    },
)
