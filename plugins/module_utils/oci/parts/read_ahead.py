"""The oci_read_ahead module."""

from __future__ import annotations

from functools import partial

from ...reconcile.read_ahead import Reads, read_ahead_operation
from ...reconcile.run import Part
from ..cloud import Cloud
from ..kinds.resolver import Resolver
from ..kinds.vcn import Vcn
from ..part import COMMON_OPTIONS
from . import dns, iam, image, instance_pools, load_balancers, network, tags

MODULES = {
    f"oci_{module.__name__.rpartition('.')[2]}": module
    for module in (dns, iam, image, instance_pools, load_balancers, network, tags)
}


def _adapt(cloud: Cloud, module: str, part: Part) -> Reads:
    return [partial(_resolvers, cloud)] if module == "oci_dns" and cloud.params["private"] else []


def _resolvers(cloud: Cloud) -> None:
    """A private zone is told from its namesakes by the view of our VCN."""
    for vcn in Vcn(cloud).find(None):
        if vcn.owner == cloud.scope.owner:
            Resolver(cloud, vcn.id).look()


OPERATION = read_ahead_operation("OCI", Cloud, COMMON_OPTIONS, MODULES, _adapt)
