"""A build of the EKS stack beside its critical path."""

import time
from contextlib import ExitStack
from typing import NamedTuple

from tests.bench.eks import our_project, site
from tests.lab.aws import REAL_TIMES

LATENCY = 0.1
MAX_RATIO = 1.15
CONTROL_PLANE = "control plane"
BESIDE_CONTROL_PLANE = ("NAT", "endpoints", "storage", "database", "VM")

# What must be ready before each step can start, by the keys of REAL_TIMES. The rest of the stack takes no time.
NEEDS = {"cluster": [], "nat_gateway": [], "endpoint": [], "database": []}
NEEDS["node_group"] = ["cluster", "nat_gateway", "endpoint"]
WITH_EFS = {"efs": [], "mount_target": ["efs"], "instance": ["mount_target", "nat_gateway", "endpoint"]}
WITH_ONTAP = {"fsx": [], "svm": ["fsx"], "fsx_volume": ["svm"], "instance": ["fsx_volume", "nat_gateway", "endpoint"]}

ONTAP_INPUTS = {
    "storage_type_backend": "ontap",
    "aws_fsx_ontap_deployment_type": "MULTI_AZ_1",
    "subnets": {
        "private": ["192.168.0.0/18", "192.168.64.0/18"],
        "public": ["192.168.129.0/25", "192.168.129.128/25"],
        "database": ["192.168.128.0/25", "192.168.128.128/25"],
        "control_plane": ["192.168.130.0/28", "192.168.130.16/28"],
    },
}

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


def build(scale, ontap):
    """Prints the timeline, and returns whether the goals hold."""
    storage = "ONTAP in two zones" if ontap else "EFS"
    print(f"An EKS build with {storage}, {scale:g} x real provisioning times and {LATENCY * 1000:.0f} ms a request")
    with ExitStack() as stack:
        project = our_project(stack)
        project.set(**ONTAP_INPUTS if ontap else {})
        project.lab.configure(time_scale=scale, latency=LATENCY)
        side, began = site(project), time.time()
        wall, cpu, requests = side.time()
        rows = spans(project.lab.requests, began, scale)
    print(f"{'':16} {'started s':>9} {'ended s':>8}")
    for row, span in rows.items():
        print(f"{row:16} {span.start:9.1f} {span.end:8.1f}")
    path = critical_path(NEEDS | (WITH_ONTAP if ontap else WITH_EFS))
    least = seconds(path) * scale
    print(f"{side.name} {wall:.0f} s wall, {cpu:.0f} s CPU, {requests} requests")
    print(f"Critical path {least:.0f} s ({', '.join(path)}), ratio {wall / least:.2f}")

    # The VM mounts the share, and ONTAP is ready only long after the control plane.
    beside = [row for row in BESIDE_CONTROL_PLANE if not (ontap and row == "VM")]
    pools = [span for row, span in rows.items() if row.startswith("pool ")]
    goals = {f"{row} beside the control plane": rows[row].overlaps(rows[CONTROL_PLANE]) for row in beside}
    goals["The pools beside each other"] = len(pools) > 1 and all(a.overlaps(b) for a in pools for b in pools)
    goals[f"At most {MAX_RATIO} times the critical path"] = wall <= MAX_RATIO * least
    for goal, met in goals.items():
        print(f"{goal[0].upper()}{goal[1:]}: {'yes' if met else 'NO'}")
    if scale < 1:
        print("The scale does not shorten requests or our own work, so only a run at 1 says whether the goals hold.")
    return all(goals.values())
