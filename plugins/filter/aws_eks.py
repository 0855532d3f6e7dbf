"""Names the functions that work out what each part of the aws_eks stack wants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils.actions import native
from ..plugin_utils.aws_eks import cluster, contents, network, outputs, platform, postgres, storage
from ..plugin_utils.aws_eks.settings import Identity, Settings
from ..plugin_utils.filters import stated

Wanted = Callable[..., dict[str, Any]]

FILTERS: dict[str, Wanted] = {
    "aws_eks_problems": network.problems,
    "aws_eks_network": network.network,
    "aws_eks_cluster": cluster.cluster,
    "aws_eks_storage": storage.storage,
    "aws_eks_vms": storage.vms,
    "aws_eks_postgres": postgres.postgres,
    "aws_eks_objects": contents.objects,
    "aws_eks_releases": contents.releases,
    "aws_eks_platform": platform.platform,
    "aws_eks_secrets": outputs.secrets,
    "aws_eks_outputs": outputs.outputs,
}
# A destroy wants nothing, but must know what to clear away.
ON_DESTROY: dict[str, Wanted] = {"aws_eks_network": network.leftovers, "aws_eks_secrets": outputs.files}


def _filter(name: str) -> Wanted:
    def apply(given: Any, *built: Any) -> dict[str, Any]:
        values = native(given)
        if not values.keys() >= Settings.model_fields.keys():
            return stated(ON_DESTROY[name](Identity.restored(values))) if name in ON_DESTROY else {}
        wanted = FILTERS[name](Settings.restored(values), *map(native, built))
        return wanted if name in ("aws_eks_outputs", "aws_eks_releases") else stated(wanted)

    return apply


class FilterModule:
    def filters(self) -> dict[str, Wanted]:
        return {name: _filter(name) for name in FILTERS}
