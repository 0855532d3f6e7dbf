"""The images of the tests of workloads, made from a static BusyBox. The stand-in kubelet knows them by their names."""

import io
import json
import tarfile
from hashlib import sha256
from pathlib import Path

PORT = 8080
# The first process of a container ignores a signal that it has no handler for.
_STAY = "trap 'exit 0' TERM; sleep 86400 & wait"
PROGRAMS = {
    "app": f"httpd -p {PORT} -h /www; {_STAY}",
    "deaf": _STAY,
    # Not at once, or containerd would not yet be watching for it.
    "oom-killed": "sleep 1; exec dd if=/dev/zero of=/dev/null bs=256M count=1",
    "writes": "echo row > /data/rows",
    "reads": "grep -q row /data/rows || exit 1",
} | {f"exits-{code}": f"exit {code}" for code in range(7)}


def image(program: str) -> str:
    """One that is not among PROGRAMS is asked of the node's own loopback, where nothing answers."""
    return f"localhost/{program}:1"


def _tar(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def archive(busybox: Path) -> bytes:
    """All of them, as `docker save` would write them."""
    layer = _tar({"bin/busybox": busybox.read_bytes(), "www/index.html": b"ok\n"})
    root = {"type": "layers", "diff_ids": [f"sha256:{sha256(layer).hexdigest()}"]}
    files, manifest = {"layer.tar": layer}, []
    for name, script in PROGRAMS.items():
        config = {"Entrypoint": ["/bin/busybox", "sh", "-c", script]}
        described = {"architecture": "amd64", "os": "linux", "config": config, "rootfs": root}
        files[f"{name}.json"] = json.dumps(described).encode()
        manifest.append({"Config": f"{name}.json", "RepoTags": [image(name)], "Layers": ["layer.tar"]})
    return _tar(files | {"manifest.json": json.dumps(manifest).encode()})
