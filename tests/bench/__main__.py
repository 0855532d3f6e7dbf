"""Times ours beside its peers, in turn, on the lab. `make bench` runs this."""

import argparse
import sys

from tests.bench import eks, eks_build, helm, oci
from tests.parity.terraform import MODULE

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "what",
    nargs="*",
    help="oci, helm, eks and eks-build, which takes 12 minutes (the default), or oci-build, which takes 25",
)
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--scale", type=float, default=1, help="multiplies the provisioning times of eks-build")
parser.add_argument("--ontap", action="store_true", help="eks-build with ONTAP in two zones, which takes 32 minutes")
options = parser.parse_args()
if options.scale <= 0:
    parser.error("--scale must be above 0")
benchmarks = {
    "oci": oci.nothing_to_do,
    "oci-build": lambda _: oci.build(),
    "helm": helm.compare,
    "eks": eks.nothing_to_do,
    "eks-build": lambda _: eks_build.build(options.scale, options.ontap),
}
missed = False
for name in options.what or ["oci", "helm", "eks", "eks-build"]:
    if name not in benchmarks:
        parser.error(f"there is no benchmark {name}")
    if name.startswith("oci") and not MODULE.exists():
        print(f"Skipping {name}: it runs the Terraform module, which it expects at {MODULE}.")
    else:
        missed |= benchmarks[name](options.rounds) is False
sys.exit(missed)
