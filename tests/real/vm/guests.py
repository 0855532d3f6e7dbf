"""The instances that real runs left in the AWS lab, as guests of QEMU."""

import json
import os
import socket
from contextlib import closing

from lab.qemu import Guest, make_root_disk
from tests.eks import CLUSTER
from tests.integration.aws import account

SERVER, JUMP = "demo-nfs-server-vm", "demo-jump-vm"
CONTENT = "seq 500000"


class Site:
    def __init__(self, project, folder, stack):
        self.project, self.lab, self.folder, self.stack = project, project.lab, folder, stack
        ends = map(stack.enter_context, socket.socketpair(type=socket.SOCK_DGRAM))
        self.cable = dict(zip((SERVER, JUMP), ends, strict=True))
        self.guests = {}

    def volumes(self, name):
        """Its volumes' ids: the root disk's, and then the others by their devices' names."""
        mappings = account.named(self.lab, "instance", name)["BlockDeviceMappings"]
        return [one["Ebs"]["VolumeId"] for one in sorted(mappings, key=lambda one: one["DeviceName"])]

    def start(self, name, order=(0,)):
        """Start the instance as the lab has it now, with its volumes in this order."""
        instance = account.named(self.lab, "instance", name)
        sizes = {one["VolumeId"]: one["Size"] for one in account.every(self.lab, "volume")}
        disks = [self.folder / volume for volume in self.volumes(name)]
        if not disks[0].exists():
            make_root_disk(disks[0], instance["PrivateDnsName"].partition(".")[0], account.user_data(self.lab, name))
        for disk in disks:
            if not disk.exists():
                disk.touch()
            self.stack.callback(disk.unlink, missing_ok=True)
            os.truncate(disk, sizes[disk.name] * 2**30)
        console = self.folder / f"{instance['InstanceId']}.log"
        guest = Guest([disks[index] for index in order], self.cable[name], instance["PrivateIpAddress"], console)
        self.guests[name] = self.stack.enter_context(closing(guest))
        guest.connect()
        serials = guest.run("cat /sys/block/nvme*/device/serial").split()
        assert serials == [disks[index].name.replace("-", "") for index in order]

    def await_setup(self, name):
        guest = self.guests[name]
        errors = json.loads(guest.wait_for_cloud_init())["v1"]["errors"]
        assert errors == [], guest.run("tail -40 /var/log/cloud-init-output.log")

    def mount(self, folder, source, options):
        """On the jump VM, which stands for a node. A line of its hosts file stands for the VPC's DNS."""
        server = account.named(self.lab, "instance", SERVER)
        self.guests[JUMP].run(f"""
            echo {server["PrivateIpAddress"]} {server["PrivateDnsName"]} >>/etc/hosts
            mkdir -p {folder}
            mount -t nfs -o {options} {source} {folder}""")

    def mount_as_the_class_says(self, folder):
        shared = self.lab.kube(CLUSTER).get(f"{account.CLASSES}/shared")
        self.mount(folder, "{server}:{share}".format(**shared["parameters"]), ",".join(shared["mountOptions"]))

    def assert_file_is_in(self, folder):
        # Direct reads go to the server, past the client's cache.
        self.guests[JUMP].run(f"dd if={folder}/pvs/file iflag=direct bs=1M status=none | cmp - <({CONTENT})")
