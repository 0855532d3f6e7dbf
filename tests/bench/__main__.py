"""Times ours beside its peers, in turn, on the lab. `make bench` runs this."""

import argparse
import sys

from tests.bench import helm, oci
from tests.parity.terraform import MODULE

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("what", nargs="*", help="oci and helm (the default), or oci-build, which takes 25 minutes")
parser.add_argument("--rounds", type=int, default=3)
options = parser.parse_args()
benchmarks = {"oci": oci.nothing_to_do, "oci-build": lambda _: oci.build(), "helm": helm.compare}
missed = False
for name in options.what or ["oci", "helm"]:
    if name not in benchmarks:
        parser.error(f"there is no benchmark {name}")
    if name.startswith("oci") and not MODULE.exists():
        print(f"Skipping {name}: it runs the Terraform module, which it expects at {MODULE}.")
    else:
        missed |= benchmarks[name](options.rounds) is False
sys.exit(missed)
