"""The packages, collections and programs that we run on, and the command that installs each."""

from __future__ import annotations

import importlib
import json
import re
import shlex
import shutil
import sys
from importlib import metadata
from pathlib import Path

from .errors import GroundworkError

# The oldest that works, and the first that does not. A test holds these to requirements.txt and galaxy.yml.
PACKAGES = {
    "ansible-core": ("2.19.1", None),
    "bcrypt": ("4", None),
    "boto3": ("1.40.4", None),
    "hvac": ("2.3", None),
    "kubernetes": ("31", None),
    "oci": ("2.168", None),
    "pydantic": ("2.9", None),
    "PySocks": ("1.7.1", None),
    "python-hcl2": ("8.1", "9"),
}
# The first client that uses PySocks.
KUBERNETES_WITH_SOCKS = "37"
COLLECTIONS = {"amazon.aws": "10.0.0", "community.hashi_vault": "7.0.0"}
PROGRAMS = {
    "flux": "Install Flux's CLI with: brew install fluxcd/tap/flux, or conda install -c conda-forge flux,"
    " or see https://fluxcd.io/flux/installation/",
    "git": "Install Git with: apt install git, or dnf install git, or brew install git",
    "helm": "Install Helm with: brew install helm, or conda install -c conda-forge kubernetes-helm,"
    " or see https://helm.sh/docs/intro/install/",
    "ssh": "Install OpenSSH's client with: apt install openssh-client, or dnf install openssh-clients",
}


def require(imported: dict[str, object]) -> None:
    """By package or collection, what its guarded import gave."""
    if lacks := [lack for name, module in imported.items() if (lack := lack_of(name, imports=module is not None))]:
        raise GroundworkError("\n".join(lacks))


def program(name: str, called: str | None = None) -> str:
    """Its absolute path. `called` is the user's own name or path for it."""
    if not (path := shutil.which(called or name)):
        raise GroundworkError(f"{called or name} was not found. {PROGRAMS[name]}")
    return str(Path(path).absolute())


def lack_of(name: str, *, imports: bool = True) -> str:
    """What is wrong with a package or collection, if anything, and the way out. It imports no SDK."""
    if name in COLLECTIONS:
        return _lack_of_collection(name, imports=imports)
    lack = _lack_of_package(name, *PACKAGES[name], imports=imports)
    return lack or (_lack_of_package("kubernetes", KUBERNETES_WITH_SOCKS, None) if name == "PySocks" else "")


def version_of(name: str) -> str | None:
    """None if it is missing. Empty for a collection that does not say: a clone, or what travels with a module."""
    try:
        if name not in COLLECTIONS:
            return metadata.version(name)
        manifest = Path(importlib.import_module(f"ansible_collections.{name}").__path__[0], "MANIFEST.json")
    except ImportError:
        return None
    return json.loads(manifest.read_bytes())["collection_info"]["version"] if manifest.is_file() else ""


def _lack_of_package(name: str, oldest: str, first_bad: str | None, *, imports: bool = True) -> str:
    wanted = shlex.quote(f"{name}>={oldest}" + (f",<{first_bad}" if first_bad else ""))
    package, pip = f"The Python package {name}", f"{shlex.quote(sys.executable)} -m pip install"
    if not (found := version_of(name)):
        return f"{package} is missing. Install it with: {pip} {wanted if first_bad else name}"
    if _numbers(found) < _numbers(oldest) or (first_bad and _numbers(found) >= _numbers(first_bad)):
        return f"{package} {found} is not supported. Replace it with: {pip} {wanted}"
    return "" if imports else f"{package} can't be imported. Mend it with: {pip} {name} --force-reinstall"


def _lack_of_collection(name: str, *, imports: bool) -> str:
    found, install = version_of(name), f"ansible-galaxy collection install {name}"
    if found and _numbers(found) < _numbers(COLLECTIONS[name]):
        return f"The collection {name} {found} is too old. Upgrade it with: {install} --upgrade"
    return "" if imports and found is not None else f"The collection {name} is missing. Install it with: {install}"


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
