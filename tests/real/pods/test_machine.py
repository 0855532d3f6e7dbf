"""A real node leaves the machine as it found it, and its pods reach nothing outside."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from tests.playbooks import ROOT
from tests.waiting import until

NODE = """
import sys
from pathlib import Path
from lab.kube import KubeLab
from lab.kube.images import image
from lab.kube.real_node import real_node
from tests.waiting import until

with KubeLab(Path(sys.argv[1])) as cluster, real_node(cluster, "node"), cluster.scheduling():
    pods, spec = "/api/v1/namespaces/default/pods", {"containers": [{"name": "main", "image": image("app")}]}
    cluster.call("POST", pods, {"metadata": {"name": "one"}, "spec": spec})
    until(lambda: cluster.get(f"{pods}/one")["status"]["phase"] == "Running", 120)
    print("running", flush=True)
    input()
"""
# Those that count or draw something.
MOVING = {"/proc/sys/kernel/ns_last_pid"}


def settings():
    found = {}
    for file in Path("/proc/sys").rglob("*"):
        if file.is_file() and file.stat().st_mode & 0o600 == 0o600 and str(file) not in MOVING:
            try:
                found[str(file)] = file.read_text()
            except OSError:
                continue
    return found


def machine():
    folders = ("/run", "/var/lib", "/var/log", "/etc", "/opt", "/usr/libexec")
    words = ("kube", "containerd", "cni", "pods", "containers", "netns")
    return {
        "settings": settings(),
        "mounts": Path("/proc/self/mountinfo").read_text(),
        "interfaces": socket.if_nameindex(),
        "folders": [str(one) for folder in folders for word in words for one in Path(folder).glob(f"{word}*")],
    }


def groups():
    names = ("groundwork-lab-", "k8s.io", "kube")
    return {folder for folder, _, _ in os.walk("/sys/fs/cgroup") if Path(folder).name.startswith(names)}


def test_a_node_changes_nothing_of_the_machine_and_ends_when_its_test_is_killed(tmp_path):
    before, groups_before = machine(), groups()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", NODE, tmp_path], cwd=ROOT, **pipes) as test:
        assert test.stdout.readline() == "running\n"
        started = psutil.Process(test.pid).children(recursive=True)
        [kubelet] = [one for one in started if one.is_running() and one.name() == "kubelet"]
        routes = Path(f"/proc/{kubelet.pid}/net/route").read_text().splitlines()[1:]
        assert [route.split()[:2] for route in routes] == [["cni0", "006433C6"]], "only 198.51.100.0"
        assert machine() == before
        own = (tmp_path / "node/groups").read_text().splitlines()
        added = groups() - groups_before
        assert added > set(own)
        assert [group for group in added if not group.startswith(tuple(own))] == []
        test.kill()
    until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in started))
    until(lambda: groups() == groups_before)
    assert machine() == before
