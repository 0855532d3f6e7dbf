"""Each stack with its servers, its inputs, and a way to tell what the servers hold."""

from .aws_eks import AwsEks
from .in_cluster import AppPlatform, Flux, HelmReleases
from .ipa import Ipa
from .oci_openshift import OciOpenShift
from .variants import MoreOfEks, MoreOfIpa, MoreOfOci
from .world import JOURNEYS

STACKS = {
    "oci_openshift": OciOpenShift,
    "aws_eks": AwsEks,
    "ipa": Ipa,
    "app_platform": AppPlatform,
    "helm_releases": HelmReleases,
    "flux": Flux,
}
WORLDS = STACKS | {"more_of_oci": MoreOfOci, "more_of_eks": MoreOfEks, "more_of_ipa": MoreOfIpa}

__all__ = ["JOURNEYS", "STACKS", "WORLDS"]
