"""A build of the OCI stack beside its critical path and OpenTofu, with an import or from an existing image."""

import re
import tempfile
from contextlib import ExitStack
from pathlib import Path

from lab.oci import COMPARTMENT, REAL_TIMES, OciLab
from tests.bench.measure import LATENCY
from tests.bench.oci import TFVARS, sides
from tests.bench.slow import against, race, scaled_verdict, timeline
from tests.parity.terraform import Terraform
from tests.playbooks import IMAGE_URI, Project

# Times the critical path.
MAX_RATIO, MAX_RATIO_WITH_IMAGE = 1.012, 1.05
MAX_SHARE_WITH_IMAGE = 0.75
MODULE_SLEEP_SECONDS = 180
# The module's default, and ours.
SHAPES = ("VM.Standard.E4.Flex", "VM.Standard.E5.Flex")

# By the keys of REAL_TIMES. The two of `iam` are the tag namespace and its tag, which the network carries.
# The goal counts the network's 10 s, though groundwork spends them while the tags spread.
IMPORT_PATH = ["image", "instance_pool"]
NETWORK_PATH = ["iam", "iam", "tag_propagation", "vcn", "nat_gateway", "route_table", "subnet"]
NETWORK_PATH += ["load_balancer", "instance_pool"]


def plant_image(lab: OciLab) -> str:
    source = {"sourceType": "objectStorageUri", "sourceUri": IMAGE_URI}
    body = {"compartmentId": COMPARTMENT, "displayName": "existing", "imageSourceDetails": source}
    image = lab.call("POST", "/20160918/images", body)["id"]
    for shape in SHAPES:
        lab.call("PUT", f"/20160918/images/{image}/shapes/{shape}", {})
    return image


def give_images(project: Project, terraform: Terraform) -> None:
    """The module has no input for an image, so its import, shapes and schema are cut out."""
    without_source = re.sub(r"openshift_image_source_uri.*\n", "", TFVARS.read_text())
    project.use_tfvars(project.write("existing.tfvars", without_source))
    project.set(image_id=plant_image(project.lab))
    module = terraform.directory / "main.tf"
    of_the_image = r'^resource "oci_core_(image|shape_management|compute_image_capability_schema)" .*?^}'
    source = re.sub(of_the_image, "", module.read_text(), flags=re.DOTALL | re.MULTILINE)
    module.write_text(source.replace("oci_core_image.openshift_image[0].id", f'"{plant_image(terraform.lab)}"'))


def build(scale: float, *, existing_image: bool) -> bool:
    """Prints the table, and returns whether the goals hold."""
    image = "from an existing image" if existing_image else "with an import"
    print(f"An OCI build {image}, {scale:g} x real provisioning times and {LATENCY * 1000:.0f} ms a request")
    times = {step: seconds * scale for step, seconds in REAL_TIMES.items()}
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        labs = [stack.enter_context(OciLab(directory / name)) for name in ("ours", "theirs")]
        project = Project(labs[0], directory / "project")
        project.use_tfvars(TFVARS)
        project.wait_timeout = 3600
        terraform = Terraform(labs[1], directory / "terraform", TFVARS, sleep=MODULE_SLEEP_SECONDS * scale)
        terraform.lab.configure(strict_tags=False)
        if existing_image:
            give_images(project, terraform)
        for lab in labs:
            lab.configure(times=times, latency=LATENCY)
        ours, theirs = race(*sides(project, terraform, "apply", "-auto-approve"), scale)
        assert len({len(lab.snapshot()["instance"]) for lab in labs}) == 1, "the two made different nodes"
        timeline(project)
    path = NETWORK_PATH if existing_image else IMPORT_PATH
    least = sum(times[step] for step in path)
    print(f"Critical path {least:.0f} s ({', '.join(path)}), ratio {ours.wall / least:.3f}")
    goals = against("build", least, MAX_RATIO_WITH_IMAGE if existing_image else MAX_RATIO, ours, theirs)
    if existing_image:
        goals[f"At most {MAX_SHARE_WITH_IMAGE} of OpenTofu"] = ours.wall <= MAX_SHARE_WITH_IMAGE * theirs.wall
    return scaled_verdict(goals, scale)
