"""The repository with its servers and credentials."""

import contextlib
import secrets
from pathlib import Path
from typing import Self

import asyncssh

from ..kube.pki import Authority, write_private
from . import https, ssh
from .repository import Repository
from .traffic import Traffic


class GitLab(Repository):
    """Any other bare repository that is put beside `path` is served too."""

    def __init__(self, directory: Path) -> None:
        self._directory = Path(directory).resolve()
        super().__init__(self._directory / "repositories" / "platform.git")
        self._traffic = Traffic(Repository(self.path))
        self._stack = contextlib.ExitStack()
        self.requests = self._traffic.requests
        self.username = "deployer"
        self.password = f"lab-{secrets.token_hex(8)}"

    def __enter__(self) -> Self:
        self.reset()
        start, folder = self._stack.enter_context, self._directory
        host, writer, reader = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(3))
        self.key_file = write_private(folder / "key", writer.export_private_key())
        self.read_only_key_file = write_private(folder / "read_only_key", reader.export_private_key())
        port = start(ssh.serving(self._traffic, host, writer, reader))
        self.ssh_url = f"ssh://git@127.0.0.1:{port}/{self.path.name}"
        known = f"[127.0.0.1]:{port} ".encode() + host.export_public_key()
        self.known_hosts_file = write_private(folder / "known_hosts", known)

        authority = Authority(folder / "tls")
        self.ca_file = authority.file
        port = start(https.serving(self._traffic, authority.server_context(), self.username, self.password))
        self.https_url = f"https://127.0.0.1:{port}/{self.path.name}"
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def env(self) -> dict[str, str]:
        return {
            "LAB_GIT_URL": self.ssh_url,
            "LAB_GIT_KEY_FILE": str(self.key_file),
            "LAB_GIT_KNOWN_HOSTS_FILE": str(self.known_hosts_file),
        }

    def reset(self) -> None:
        """A README on main, no faults and an empty log."""
        self.empty()
        self.commit({"README.md": "# Platform\n"})
        self._traffic.due.clear()
        self.forget_requests()

    def race(self, times: int = 1, *, early: bool = False) -> None:
        """Land somebody's commit on main, a new file under others/, just ahead of each of the next pushes.

        `early` lands it before the client is told the branches, so that it finds out for itself. A dry run then counts.
        """
        self._traffic.due["commit before offer" if early else "commit before push"] = times

    def lose_replies(self, times: int = 1) -> None:
        """The next pushes land, and their clients are not told."""
        self._traffic.due["lost reply"] = times

    def writes(self) -> list[str]:
        return [request for request in self.requests if request == "push"]

    def forget_requests(self) -> None:
        self.requests.clear()
