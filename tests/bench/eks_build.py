"""A build and a destroy of the EKS stack, beside their critical paths and OpenTofu."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from lab.aws import REAL_TIMES, AwsLab
from lab.kube.private import PrivateNetwork
from tests.bench.eks import census, our_project, prepare, site, tofu_plan
from tests.bench.measure import LATENCY, Side
from tests.bench.slow import Figures, against, race, scaled_verdict, timeline
from tests.eks import EksProject

# Times the critical path. With ONTAP or the tunnel, it is the most that any other build or destroy may take.
MAX_RATIOS, MAX_RATIO_OF_VARIANTS = {"build": 1.024, "destroy": 1.027}, 1.05
CONTROL_PLANE = "control plane"
BESIDE_CONTROL_PLANE = ("NAT", "endpoints", "storage", "database", "VM")

# What must be ready before each step can start, by the keys of REAL_TIMES. The rest of the stack takes no time.
NEEDS = {"cluster": [], "nat_gateway": [], "endpoint": [], "database": []}
NEEDS["node_group"] = ["cluster", "nat_gateway", "endpoint"]
WITH_EFS = {"efs": [], "mount_target": ["efs"], "instance": ["mount_target", "nat_gateway", "endpoint"]}
WITH_ONTAP = {"fsx": [], "svm": ["fsx"], "fsx_volume": ["svm"], "instance": ["fsx_volume", "nat_gateway", "endpoint"]}

# What must be gone before each deletion can start. The nodes keep their way out until they are gone.
GOING = {"node_group_delete": [], "database_delete": [], "instance_delete": []}
GOING |= {step: ["node_group_delete"] for step in ("cluster_delete", "endpoint_delete", "nat_gateway_delete")}
EFS_GOING = {"mount_target_delete": ["instance_delete"]}
# Pods may write to the volume until their nodes are gone. A storage VM takes as long to delete as to create.
ONTAP_GOING = {"fsx_volume_delete": ["node_group_delete", "instance_delete"], "svm": ["fsx_volume_delete"]}
ONTAP_GOING["fsx_delete"] = ["svm"]

# The requests that start something slow: its row, and its key in REAL_TIMES.
CREATES = {
    ("ec2", "CreateNatGateway"): ("NAT", "nat_gateway"),
    ("ec2", "CreateVpcEndpoint"): ("endpoints", "endpoint"),
    ("efs", "CreateFileSystem"): ("storage", "efs"),
    ("efs", "CreateMountTarget"): ("storage", "mount_target"),
    ("fsx", "CreateFileSystem"): ("storage", "fsx"),
    ("fsx", "CreateStorageVirtualMachine"): ("storage", "svm"),
    ("fsx", "CreateVolume"): ("storage", "fsx_volume"),
    ("rds", "CreateDBInstance"): ("database", "database"),
    ("ec2", "RunInstances"): ("VM", "instance"),
    ("eks", "CreateCluster"): (CONTROL_PLANE, "cluster"),
    ("eks", "CreateNodegroup"): ("pool", "node_group"),
}


class Span(NamedTuple):
    start: float
    end: float

    def overlaps(self, other):
        return self.start < other.end and other.start < self.end


def seconds(steps):
    return sum(REAL_TIMES[step] for step in steps)


def critical_path(needs):
    def up_to(step):
        return [*max(map(up_to, needs[step]), key=seconds, default=[]), step]

    return max(map(up_to, needs), key=seconds)


def spans(requests, began, scale):
    """For each row, from its first accepted create to when the lab had its last one ready."""
    rows = {}
    for request in requests:
        if request.status < 300 and (create := CREATES.get((request.service, request.operation))):
            row, step = create
            if row == "pool":
                row = f"pool {request.params['tags']['Name']}"
            start = request.time + LATENCY - began
            span = Span(start, start + REAL_TIMES[step] * scale)
            earlier = rows.get(row, span)
            rows[row] = Span(min(earlier.start, span.start), max(earlier.end, span.end))
    return rows


def judged(
    work: str, needs: dict[str, list[str]], both: tuple[Figures, Figures], scale: float, is_variant: bool
) -> dict[str, bool]:
    path = critical_path(needs)
    least = seconds(path) * scale
    print(f"Critical path {least:.0f} s ({', '.join(path)}), ratio {both[0].wall / least:.3f}")
    return against(work, least, MAX_RATIO_OF_VARIANTS if is_variant else MAX_RATIOS[work], *both)


def tofu(plan: Side, command: str) -> Side:
    return replace(plan, name=f"tofu {command}", argv=[plan.argv[0], command, "-auto-approve"])


def overlaps(project: EksProject, began: float, scale: float, ontap: bool) -> dict[str, bool]:
    rows = spans(project.lab.requests, began, scale)
    print(f"{'':16} {'started s':>9} {'ended s':>8}")
    for row, span in rows.items():
        print(f"{row:16} {span.start:9.1f} {span.end:8.1f}")
    # The VM mounts the share, and ONTAP is ready only long after the control plane.
    beside = [row for row in BESIDE_CONTROL_PLANE if not (ontap and row == "VM")]
    pools = [span for row, span in rows.items() if row.startswith("pool ")]
    goals = {f"{row} beside the control plane": rows[row].overlaps(rows[CONTROL_PLANE]) for row in beside}
    return goals | {"The pools beside each other": len(pools) > 1 and all(a.overlaps(b) for a in pools for b in pools)}


def make_private(project: EksProject, stack: ExitStack) -> None:
    """Only ours has anything to do in the cluster, so the peer stays as it is."""
    network = stack.enter_context(PrivateNetwork(project.directory.parent / "private"))
    project.lab.configure(private_network=network)
    project.env |= network.env
    project.set(cluster_api_mode="private")
    project.hosts["cluster"]["groundwork_kube_proxy"] = "jump"


def pair(stack: ExitStack, ontap: bool, tunnel: bool) -> tuple[EksProject, AwsLab, Side]:
    """Ours, and the peer's lab and plan."""
    project = our_project(stack)
    project.set(storage_type_backend="ontap" if ontap else None)
    if tunnel:
        make_private(project, stack)
    lab = stack.enter_context(AwsLab(project.directory.parent / "their-lab", api_servers=False))
    plan = tofu_plan(lab, project, {})
    return project, lab, replace(plan, env=plan.env | {"TF_VAR_storage_type_backend": "ontap" if ontap else "efs"})


def announce(work: str, scale: float, ontap: bool, tunnel: bool, *labs: AwsLab) -> None:
    storage = ("ONTAP" if ontap else "EFS") + (" and a private API behind the jump host" if tunnel else "")
    print(f"An EKS {work} with {storage}, {scale:g} x real provisioning times and {LATENCY * 1000:.0f} ms a request")
    for lab in labs:
        lab.configure(time_scale=scale, latency=LATENCY)


def build(scale: float, ontap: bool, tunnel: bool) -> bool:
    """Prints the tables, and returns whether the goals hold."""
    with ExitStack() as stack:
        project, their_lab, plan = pair(stack, ontap, tunnel)
        announce("build", scale, ontap, tunnel, project.lab, their_lab)
        began = time.time()
        both = race(site(project), tofu(plan, "apply"), scale)
        assert ontap or tunnel or census(project.lab) == census(their_lab), "the two made different things"
        timeline(project)
        goals = overlaps(project, began, scale, ontap)
    goals |= judged("build", NEEDS | (WITH_ONTAP if ontap else WITH_EFS), both, scale, ontap or tunnel)
    return scaled_verdict(goals, scale)


def destroy(scale: float, ontap: bool, tunnel: bool) -> bool:
    """The same. What it destroys is built with no provisioning times."""
    with ExitStack() as stack:
        project, their_lab, plan = pair(stack, ontap, tunnel)
        if ontap:
            # As ours, it lets the nodes go before the volume that they write to. In a timed build that would slow it.
            module, nodes_need = plan.cwd / "cluster.tf", "aws_vpc_endpoint.all]"
            module.write_text(module.read_text().replace(nodes_need, f"aws_fsx_ontap_volume.shared, {nodes_need}"))
        with ThreadPoolExecutor() as pool:
            list(pool.map(prepare, (site(project), tofu(plan, "apply"))))
        announce("destroy", scale, ontap, tunnel, project.lab, their_lab)
        argv = project.command("destroy.yml", confirm_destroy="cluster", allow_delete="storage/ontap/shared/volume")
        both = race(replace(site(project), name="destroy.yml", argv=argv), tofu(plan, "destroy"), scale)
        left = [one for lab in (project.lab, their_lab) for one in lab.holdings() if "final-" not in one]
        assert ontap or not left, left
        timeline(project)
    goals = judged("destroy", GOING | (ONTAP_GOING if ontap else EFS_GOING), both, scale, ontap or tunnel)
    return scaled_verdict(goals, scale)
