"""The image that `make test-image` built, started in the ways that AWX starts one."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.awx.job import Image

NAME = "localhost/groundwork"
# As OpenShift gives a pod: a number that the image does not know, in root's group.
STRANGER = "1000680000:0"


@dataclass
class Container(Image):
    user: str = STRANGER
    # AWX's setting of paths to expose to jobs.
    exposed: tuple = ()

    def environment(self, home):
        engine = {name: value for name, value in os.environ.items() if name.startswith("CONTAINERS_")}
        return super().environment(home) | engine

    def seen_as(self, folder):
        return Path("/runner")

    def settings(self, private):
        """An execution node's. The mount on /mnt only gives the folder to the user, who owns it there."""
        return {
            "process_isolation": True,
            "process_isolation_executable": "podman",
            "container_image": NAME,
            "container_options": self._options(),
            "container_volume_mounts": [f"{private}:/mnt:U", *self.exposed],
        }

    def worker(self):
        """A container group's pod: the image's own ansible-runner gets the job on its input, and nothing is mounted."""
        return self._run("--interactive", NAME, "ansible-runner", "worker")

    def in_project(self, checkout, program):
        return self._run(f"--volume={checkout}:/runner/project:ro", "--workdir=/runner/project", NAME, program)

    def output(self, *command):
        return subprocess.check_output(self._run(NAME, *command), stdin=subprocess.DEVNULL, text=True)

    def _options(self):
        cgroups = ["--cgroups=no-conmon", f"--cgroup-parent={os.environ['GROUNDWORK_CGROUP']}"]
        # podman would add the user to /etc/passwd, which Kubernetes need not do.
        return [f"--user={self.user}", "--passwd=false", *cgroups]

    def _run(self, *arguments):
        return ["podman", "run", "--rm", *self._options(), *arguments]
