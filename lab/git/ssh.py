"""Git over SSH, with no account on the machine."""

import asyncio
import contextlib
import shlex
import threading
from collections.abc import Iterator
from functools import partial
from subprocess import PIPE

import asyncssh

from ..faults import Fault
from .repository import ENV
from .traffic import Traffic, has_commands

SERVICES = {"git-upload-pack": "read", "git-receive-pack": "offer"}


@contextlib.contextmanager
def serving(traffic: Traffic, host: asyncssh.SSHKey, writer: str, readers: set[str]) -> Iterator[int]:
    """Serve for the length of the block, which gets the port. The readers' public keys may change meanwhile."""

    class Server(asyncssh.SSHServer):
        def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
            self._connection = conn

        def begin_auth(self, username: str) -> bool:
            lines = [writer, *(f'environment="READ_ONLY=1" {each}' for each in readers.copy())]
            self._connection.set_authorized_keys(asyncssh.import_authorized_keys("\n".join(lines)))
            return True

    async def listen() -> asyncssh.SSHAcceptor:
        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_host_keys=[host],
            server_factory=Server,
            process_factory=partial(_session, traffic),
            encoding=None,
            gss_host=None,
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield server.get_port()
    finally:
        loop.call_soon_threadsafe(server.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def _session(traffic: Traffic, client: asyncssh.SSHServerProcess) -> None:
    service, name = [*shlex.split(client.command or ""), "", ""][:2]
    path = traffic.find(name)
    if service not in SERVICES or not path:
        return _refuse(client, "Repository not found.")
    connection = client.get_extra_info("connection")
    is_deploy_key = connection.get_key_option("environment")
    if service == "git-receive-pack" and is_deploy_key:
        return _refuse(client, "This key is read only.")
    traffic.note(SERVICES[service])
    # A deploy key is a controller's, which is not under test.
    fault = Fault() if is_deploy_key else traffic.fault_for(SERVICES[service])
    if _goes_wrong(fault):
        return _fail(client, fault)
    env = ENV | {"GIT_PROTOCOL": client.env.get("GIT_PROTOCOL", "")}
    git = await asyncio.create_subprocess_exec(
        "git", service.removeprefix("git-"), path, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )

    async def listen() -> None:
        nonlocal fault
        may_push = service == "git-receive-pack"
        with contextlib.closing(git.stdin), contextlib.suppress(OSError, asyncssh.Error):
            while data := await client.stdin.read(65536):
                if may_push and has_commands(data):
                    traffic.note("push")
                    may_push, fault = False, traffic.fault_for("push")
                    if fault.throttle or fault.status:
                        return
                git.stdin.write(data)

    async def answer(source: asyncio.StreamReader, target: asyncssh.SSHWriter) -> None:
        while data := await source.read(65536):
            if not _goes_wrong(fault):
                with contextlib.suppress(OSError):
                    target.write(data)

    listening = asyncio.create_task(listen())
    await asyncio.gather(answer(git.stdout, client.stdout), answer(git.stderr, client.stderr))
    status = await git.wait()
    listening.cancel()
    return _fail(client, fault) if _goes_wrong(fault) else client.exit(status)


def _goes_wrong(fault: Fault) -> bool:
    return bool(fault.throttle or fault.status or fault.lose_reply)


def _fail(client: asyncssh.SSHServerProcess, fault: Fault) -> None:
    """SSH has no statuses: a server says why in its own words, and throttles by hanging up."""
    return _refuse(client, fault.message) if fault.status else client.get_extra_info("connection").abort()


def _refuse(client: asyncssh.SSHServerProcess, reason: str) -> None:
    client.stderr.write(f"ERROR: {reason}\n".encode())
    client.exit(1)
