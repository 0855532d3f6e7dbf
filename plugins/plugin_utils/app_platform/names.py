"""The platform's fixed names. Tenants refer to several of them."""

from __future__ import annotations

ISTIO = "istio-system"
INGRESS = "ingress-general-system"
KIALI = "kiali-system"
WORKFLOWS = "argo-workflows-system"
CERT_MANAGER = "cert-manager"
PULL_SECRET = "platform-images"
QUOTA = "service-quota"
# What the ipa stack's charts make, and the label that chooses its DNS-01 solver.
IPA_ISSUER = "zerossl"
IPA_SOLVER = {"acme.cert-manager.io/dns01-solver": "true"}
GENERAL = "general"

# Where each chart is by default, under its key in platform_helm_repositories.
REPOSITORIES = {
    "istio": "https://blob.istio.io/istio-release/charts",
    "kiali": "https://kiali.org/helm-charts",
    "argo-workflows": "https://argoproj.github.io/argo-helm",
    "cert-manager": "https://charts.jetstack.io",
    "ingress-istio-controller": "https://statcan.github.io/charts",
}


def full_name(gateway: str) -> str:
    return f"{gateway}-istio-ingress-gateway"


GENERAL_GATEWAY = f"{INGRESS}/{full_name(GENERAL)}-https"
