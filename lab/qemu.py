"""A real VM that boots from user data. Its only network is a cable to one other guest."""

import os
import re
import select
import shlex
import socket
import subprocess
import time
from pathlib import Path

IMAGE = Path(__file__).resolve().parents[1] / ".tools/real/vm/root.img"
# These two say where tools/real/vm_image.sh puts the file system.
OFFSET = 2**20
ROOT = "PARTUUID=1ab00000-01"
PATIENCE = 1200


class Guest:
    """`disks` are raw files, named by their volumes' ids, in the order of their slots."""

    def __init__(self, disks: list[Path], cable: socket.socket, address: str, console: Path) -> None:
        self.address, self.console = address, console
        mac = "02:00:" + socket.inet_aton(address).hex(":")
        # KVM is seldom there, and may open without working.
        command = "setpriv --pdeathsig KILL qemu-system-x86_64 -accel tcg -m 768 -nodefaults -display none -no-reboot"
        arguments = ["-kernel", str(IMAGE.with_name("vmlinuz")), "-serial", f"file:{console}", "-serial", "stdio"]
        arguments += ["-append", f"root={ROOT} rootwait rw console=ttyS0 net.ifnames=0 panic=-1 mitigations=off"]
        arguments += ["-netdev", f"socket,id=cable,fd={cable.fileno()}"]
        arguments += ["-device", f"virtio-net-pci,netdev=cable,mac={mac},romfile="]
        for slot, disk in enumerate(disks):
            arguments += ["-drive", f"file={disk},format=raw,if=none,id=disk{slot},cache=unsafe,discard=unmap"]
            # EC2 gives a volume's id, without its dash, as the serial.
            arguments += ["-device", f"nvme,drive=disk{slot},serial={disk.name.replace('-', '')}"]
        self.process = subprocess.Popen(
            command.split() + arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[cable.fileno()]
        )

    def connect(self) -> None:
        """Wait for its shell, and give it its address."""
        self._reply()
        self.run(f"modprobe virtio_net; ip address add {self.address}/16 dev eth0; ip link set eth0 up")

    def wait_for_cloud_init(self) -> str:
        """Returns its account of this boot, as JSON."""
        return self.run("until [ -e /run/cloud-init/result.json ]; do sleep 3; done; cat /run/cloud-init/result.json")

    def run(self, script: str) -> str:
        """As root. Any command that fails is an error."""
        self._send(f"bash -ec {shlex.quote(script)} </dev/null 2>&1; echo @@$?")
        status, output = self._reply()
        if status:
            raise RuntimeError(f"{script}\nended with {status}:\n{output}")
        return output.strip()

    def shut_down(self) -> None:
        self._send("systemctl poweroff")
        self.process.wait(PATIENCE)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def _send(self, line: str) -> None:
        assert self.process.stdin
        os.write(self.process.stdin.fileno(), f"{line}\n".encode())

    def _reply(self) -> tuple[int, str]:
        assert self.process.stdout
        port, heard, deadline = self.process.stdout.fileno(), b"", time.monotonic() + PATIENCE
        while not (end := re.search(rb"@@(\d+)\n", heard)):
            is_ready = select.select([port], [], [], max(0, deadline - time.monotonic()))[0]
            if not (is_ready and (more := os.read(port, 65536))):
                raise RuntimeError(f"no answer after {heard!r}:\n{self.console.read_text(errors='replace')[-4000:]}")
            heard += more
        return int(end[1]), heard[: end.start()].decode(errors="replace")


def make_root_disk(disk: Path, hostname: str, user_data: str) -> None:
    """A new instance's copy of the image."""
    subprocess.run(["cp", "--sparse=always", IMAGE, disk], check=True)
    seed = {"user-data": user_data, "meta-data": f"instance-id: {disk.name}\nlocal-hostname: {hostname}\n"}
    for name, text in seed.items():
        disk.with_name(name).write_text(text)
        request = f"write {name} var/lib/cloud/seed/nocloud/{name}"
        subprocess.run(
            ["debugfs", "-w", "-R", request, f"{disk}?offset={OFFSET}"],
            cwd=disk.parent,
            check=True,
            capture_output=True,
        )
