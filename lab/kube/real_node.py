"""A real kubelet and containerd. It needs root, and the programs that `make test-pods` unpacks."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from . import images
from .api import Json, holds
from .cluster import KubeLab
from .pki import write_private

PROGRAMS = Path(__file__).resolve().parents[2] / ".tools/real/pods/bin"
# Each node has a network of its own, so all can have this one.
ADDRESS, SUBNET = "198.51.100.1", "198.51.100.0/24"
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
    "volumePluginDir": "/var/lib/kubelet/volume-plugins",
    "enableServer": False,
    "healthzPort": 0,
    "resolvConf": "",
    "clusterDNS": [ADDRESS],
    # It leaves the machine alone.
    "protectKernelDefaults": True,
    "makeIPTablesUtilChains": False,
    "oomScoreAdj": 0,
    "featureGates": {"KubeletInUserNamespace": True},
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    # And takes no notice of how full it is.
    "failSwapOn": False,
    "localStorageCapacityIsolation": False,
    "evictionHard": {"memory.available": "0%"},
    "imageGCHighThresholdPercent": 100,
}
NETWORK = {
    "cniVersion": "1.0.0",
    "name": "lab",
    "plugins": [{"type": "bridge", "bridge": "cni0", "ipam": {"type": "host-local", "subnet": SUBNET}}],
}


def _containerd(directory: Path) -> str:
    return f"""
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{images.image("deaf")}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {{ bin_dir = {json.dumps(str(PROGRAMS))}, conf_dir = {json.dumps(str(directory))} }}
"""


@contextlib.contextmanager
def real_node(cluster: KubeLab, name: str) -> Iterator[None]:
    """Ready within the block. It ends with the block, or with this process."""
    directory = cluster.directory / name
    directory.mkdir()
    files = {
        "kubeconfig": cluster.kubeconfig_of("kubelet"),
        "kubelet.json": json.dumps(KUBELET).encode(),
        "containerd.toml": _containerd(directory).encode(),
        "10-lab.conflist": json.dumps(NETWORK).encode(),
        "images.tar": images.archive(PROGRAMS / "busybox"),
    }
    for file, content in files.items():
        write_private(directory / file, content)
    command = ["sh", str(Path(__file__).with_suffix(".sh")), name, str(urlsplit(cluster.url).port)]
    env = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "NODE_ADDRESS": ADDRESS, "GOMAXPROCS": "1"}
    with (
        (directory / "node.log").open("wb") as log,
        subprocess.Popen(
            command, cwd=directory, env=env, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
        ) as node,
    ):
        deadline = time.monotonic() + 180
        while not _is_ready(cluster.get(f"/api/v1/nodes/{name}")):
            if node.poll() is not None or time.monotonic() > deadline:
                logs = (f"{log.name}:\n{log.read_text(errors='replace')[-2000:]}" for log in directory.glob("*.log"))
                raise RuntimeError("\n".join([f"The node {name} did not start.", *logs]))
            time.sleep(0.2)
        # The controller that would remove this taint is off.
        cluster.call("PATCH", f"/api/v1/nodes/{name}", {"spec": {"taints": None}})
        yield


def _is_ready(node: Json | None) -> bool:
    return bool(node and holds(node, "Ready"))
