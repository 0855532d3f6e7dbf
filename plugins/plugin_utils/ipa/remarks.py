"""What the plan says of how the inputs fit the cluster."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .aws import is_in_its_zone
from .facts import Facts
from .settings import Settings

Json = dict[str, Any]


def remarks(settings: Settings, facts: Facts) -> Json:
    """Refusals and notes for the plan."""
    return {"refusals": list(_refusals(settings, facts)), "notes": list(_notes(settings, facts))}


def _refusals(settings: Settings, facts: Facts) -> Iterator[str]:
    if settings.enable_waf and not settings.acm_arn and not is_in_its_zone(settings):
        yield f"edge/certificate: {settings.dns_name} is not in the hosted zone, so it can't be validated there"
    if settings.enable_waf and not facts.cluster["public_subnets"]:
        yield "edge/web_acl: its load balancer needs public subnets, and the cluster's network has none"
    if settings.argo_enabled and not settings.argo_kubeconfig and facts.cluster.get("is_new"):
        yield "argocd: a new cluster has no Argo CD. Name its cluster in ipa_argo_kubeconfig"


def _notes(settings: Settings, facts: Facts) -> Iterator[str]:
    if not settings.use_static_ssl_certificates and not is_in_its_zone(settings):
        yield f"{settings.dns_name} is not in the hosted zone, so it gets no CAA record and no address"
    if settings.argo_enabled and settings.use_static_ssl_certificates and not settings.enable_waf:
        yield "a new ipa_application.yaml sets app-edge.ingress.useStaticCertificate, which Terraform's never did"
    if not settings.on_aws_eks:
        return
    if (room := sum(pool["max_nodes"] for pool in facts.postgres_pools)) < settings.az_count:
        yield f"PostgreSQL needs {settings.az_count} nodes labelled node_group=pgo-workers, and the pools allow {room}"
    if closed := [pool["name"] for pool in facts.cluster["pools"] if not pool["pods_get_its_role"]]:
        yield f"the charts' pods use their node's role. Raise the metadata hop limit to 2 in {', '.join(closed)}"
    if twice := [name for name in facts.cluster["addons"] if name in _in_the_charts(settings)]:
        yield f"the ipa charts bring their own {', '.join(twice)}. Switch each off in aws_eks, or in the values"


def _in_the_charts(settings: Settings) -> list[str]:
    switched = {
        "efs_csi": settings.storage == "efs" or settings.local_registry_enabled,
        "load_balancer_controller": settings.use_acm or settings.enable_waf,
        "external_dns": not settings.use_static_ssl_certificates,
    }
    return ["ebs_csi", "cluster_autoscaler", "metrics_server", *(name for name, on in switched.items() if on)]
