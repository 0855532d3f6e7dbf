"""Another host, reached over SSH, with a Python of its own. Shared by the tests and the benchmark."""

import asyncio
import threading
from contextlib import contextmanager
from subprocess import PIPE

import asyncssh

from tests.playbooks import OLDEST


@contextmanager
def ssh_host(lab, directory):
    """Its variables for an inventory. Only its shell has the lab's address and credentials."""
    key, host_key = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    (directory / "key").touch(0o600)
    key.write_private_key(directory / "key")

    async def shell(client):
        env = lab.env | {"PATH": "/usr/bin:/bin", "HOME": str(directory)}
        process = await asyncio.create_subprocess_shell(client.command, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        out, errors = await process.communicate(await client.stdin.read())
        client.stdout.write(out)
        client.stderr.write(errors)
        client.exit(process.returncode)

    async def listen():
        allowed = asyncssh.import_authorized_keys(key.export_public_key().decode())
        options = {"server_host_keys": [host_key], "authorized_client_keys": allowed, "process_factory": shell}
        return await asyncssh.listen("127.0.0.1", 0, encoding=None, gss_host=None, **options)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    (directory / "known").write_bytes(f"[127.0.0.1]:{server.get_port()} ".encode() + host_key.export_public_key())
    yield {
        "ansible_host": "127.0.0.1",
        "ansible_port": server.get_port(),
        "ansible_ssh_private_key_file": str(directory / "key"),
        "ansible_ssh_args": f"-F none -o UserKnownHostsFile={directory / 'known'}",
        "ansible_pipelining": True,
        "ansible_python_interpreter": str(OLDEST / "python"),
    }
    loop.call_soon_threadsafe(server.close)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
