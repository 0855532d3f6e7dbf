"""Times groundwork, and its peers, on the lab. `make bench` runs this."""

import argparse
import sys

from tests.bench import eks, eks_build, fleet, helm, interfaces, oci, oci_build, size
from tests.parity.terraform import MODULE

DEFAULT = ["oci", "eks", "helm", "demo", "eks-build", "eks-destroy"]
benchmarks = {
    "oci": lambda: oci.nothing_to_do(options.rounds),
    "eks": lambda: eks.nothing_to_do(options.rounds),
    "helm": lambda: helm.compare(options.rounds, with_loop=not options.no_loop),
    "demo": lambda: interfaces.every(options.only, options.sizes, options.rounds),
    "oci-build": lambda: oci_build.build(options.scale, existing_image=False),
    "oci-image": lambda: oci_build.build(options.scale, existing_image=True),
    "eks-build": lambda: eks_build.build(options.scale, options.ontap, options.tunnel),
    "eks-destroy": lambda: eks_build.destroy(options.scale, options.ontap, options.tunnel),
    "fleet": lambda: fleet.compare(options.rounds),
    "foreign": lambda: size.foreign(options.rounds),
    "pools": lambda: size.pools(options.rounds),
    "gateways": lambda: size.gateways(options.rounds),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("what", nargs="*", choices=benchmarks, help=f"default: {' '.join(DEFAULT)}")
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--only", nargs="+", default=[], help="of demo, these stacks or works, such as: flux quiet")
parser.add_argument("--sizes", nargs="+", type=int, default=interfaces.SIZES, help="multiples of the demo")
parser.add_argument("--scale", type=float, default=1, help="multiplies the provisioning times of the builds")
parser.add_argument("--ontap", action="store_true", help="eks-build or eks-destroy with ONTAP")
parser.add_argument("--tunnel", action="store_true", help="the same with a private API, reached over the jump host")
parser.add_argument("--no-loop", action="store_true", help="helm without the slow loop of kubernetes.core.helm")
options = parser.parse_args()
if options.scale <= 0:
    parser.error("--scale must be above 0")
missed = False
for name in options.what or DEFAULT:
    if name.startswith(("oci", "fleet")) and not MODULE.exists():
        print(f"Skipping {name}: it runs the Terraform module, which it expects at {MODULE}.")
    else:
        missed |= benchmarks[name]() is False
sys.exit(missed)
