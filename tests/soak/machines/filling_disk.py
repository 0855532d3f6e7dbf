"""Logs each site at which a run writes to the disk, and really fills the disk just before LAB_DISK_FULL_AT."""

import os
import re
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

DISK, LOG, FULL_AT = (os.environ[name] for name in ("LAB_DISK", "LAB_DISK_LOG", "LAB_DISK_FULL_AT"))
BALLAST = Path(DISK, "ballast")
# These write for others.
HELPERS = re.compile(r"(files|programs|once|git/binary) |.* (Helm.(_run|persisting|run)|HostFolder.write|Branch._ask)$")
PAGE = 4096
busy = threading.local()


def site():
    """The collection's function that is writing."""
    frame = sys._getframe()
    while frame := frame.f_back:
        file, name = frame.f_code.co_filename.rpartition("/plugins/")[2], frame.f_code.co_qualname.split(".<")[0]
        if file.startswith(("module_utils/", "plugin_utils/")):
            where = f"{file.partition('/')[2].removesuffix('.py')} {name}"
            if not HELPERS.match(where):
                return where
    return None


def fill(what):
    """A folder or a link needs only an inode. A file gets one, and then no block."""
    BALLAST.mkdir(exist_ok=True)
    with suppress(OSError), (BALLAST / "blocks").open("ab", buffering=0) as file:
        free = os.statvfs(DISK)
        # A cache is written beside other work, so its danger is a file of which a part fits.
        os.posix_fallocate(file.fileno(), 0, free.f_bavail * free.f_frsize - PAGE * FULL_AT.startswith("cache"))
    with suppress(OSError):
        for number in count() if what == "folder" else ():
            (BALLAST / str(number)).touch()


def watch(event, arguments):
    if event == "open":
        what = arguments[2] & (os.O_WRONLY | os.O_RDWR) and str(arguments[0]).startswith(DISK) and "file"
    elif event in ("os.mkdir", "os.symlink"):
        what = str(arguments[event == "os.symlink"]).startswith(DISK) and "folder"
    elif event == "subprocess.Popen":
        program, *words = map(str, arguments[1])
        what = " ".join(
            [Path(program).name, *[one for one in words if one.replace("-", "x").isalpha() and one[0] != "-"][:1]]
        )
    else:
        return
    if what and not getattr(busy, "is_so", False) and (where := site()):
        busy.is_so = True
        with Path(LOG).open("a") as log:
            print(name := f"{where}: {what}", file=log)
        if name == FULL_AT and not BALLAST.exists():
            fill(what)
        busy.is_so = False


sys.addaudithook(watch)
