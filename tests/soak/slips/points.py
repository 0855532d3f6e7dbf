"""Every slip that can be made in one place of a host's files."""

import copy
import json
import re
from dataclasses import dataclass
from functools import cache

from .inventories import HOSTS, SHARED, TWIN

# The mappings whose keys the user chooses. No program can know that one of those is misspelt.
OWN_KEYS = re.compile(
    r"(node_pools|postgres_servers|node_labels|ingress_gateways|cluster_variables|cluster_secrets|limits)$"
    r"|^helm_releases\.\d+\.(values|ready\.\d+\.webhook)|artifact_repository|cluster_issuer_spec"
)
_GONE = object()


@dataclass(frozen=True)
class Slip:
    files: dict
    # The one whose input it is, or None for what several stacks use.
    stack: str | None
    must_be_refused: bool = False


def _places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*path, key), item
        yield from _places(item, (*path, key))


def _dotted(path):
    return ".".join(map(str, path))


def _swapped(text, start):
    """With the first two unlike letters or digits from there on exchanged."""
    pair = re.compile(r"([^\W_])(?!\1)([^\W_])").search(text, start)
    return text[: pair.start()] + pair[2] + pair[1] + text[pair.end() :] if pair else text[:-1]


def _with(content, path, value, key=None):
    content = parent = copy.deepcopy(content)
    for step in path[:-1]:
        parent = parent[step]
    if value is _GONE or key:
        del parent[path[-1]]
    if value is not _GONE:
        parent[key or path[-1]] = value
    return content


def _inputs(host, files):
    """Each value by its place, as it would be written in a variable."""
    return {
        (f"{host.tfvars[name]}_{path[0]}" if name in host.tfvars else path[0], *path[1:]): value
        for name in (host.file, *host.tfvars)
        for path, value in _places(files[name])
    }


def _slips_at(path, value, is_variable, others):
    """Each as its title, the new value, and the new key."""
    key = path[-1]
    if isinstance(key, str):
        yield "misspelt", value, _swapped(key, max(key.rfind("_") + 1, len(key) - 4))
        if is_variable:
            yield "misspelt in its prefix", value, _swapped(key, 1)
    yield "dropped", _GONE, None
    yield "emptied", type(value)() if value and isinstance(value, str | list | dict) else None, None
    if isinstance(value, str) and "{{" not in value:
        yield "mistyped", _swapped(value, max(len(value) // 2 - 1, 0)), None
    seen = [value]
    for name, theirs in others.items():
        # Another inventory's templates use its own variables.
        if theirs not in seen and (name == TWIN or "{{" not in json.dumps(theirs)):
            seen.append(theirs)
            yield f"copied from {name}", theirs, None


@cache
def slips_of(name):
    """By a title that says where and what."""
    host, slips = HOSTS[name], {}
    donors = {TWIN: _inputs(host, host.twins_files)} | {key: _inputs(one, one.files) for key, one in HOSTS.items()}
    for file in (host.file, *host.tfvars):
        for path, value in _places(host.files[file]):
            is_own = file == host.file
            if is_own and path[0] not in host.shipped and "LAB_" in json.dumps(value):
                continue
            place = (path[0] if is_own else f"{host.tfvars[file]}_{path[0]}", *path[1:])
            stack = next((one for one in host.stacks if place[0].startswith(one)), None)
            others = {donor: inputs[place] for donor, inputs in donors.items() if place in inputs}
            for title, new, key in _slips_at(path, value, is_own and len(path) == 1, others):
                files = host.files | {file: _with(host.files[file], path, new, key)}
                is_a_name = bool(key) and not OWN_KEYS.search(_dotted(path[:-1]))
                slips[f"{file.rpartition('/')[2]}: {_dotted(path)} {title}"] = Slip(files, stack, is_a_name)
    slips[f"all copied from {TWIN}"] = Slip(host.files | host.twins_files, None)
    for stack in host.stacks:
        groups = host.files["hosts.yml"]
        files = host.files | {"hosts.yml": _with(groups, (stack,), groups[stack], _swapped(stack, 1))}
        slips[f"hosts.yml: {stack} misspelt"] = Slip(files, None, must_be_refused=True)
    # Only this host uses them all.
    for path, value in _places(host.files[SHARED]) if name == "demo_eks" else ():
        for title, new, key in _slips_at(path, value, is_variable=False, others={}):
            files = host.files | {SHARED: _with(host.files[SHARED], path, new, key)}
            slips[f"all.yml: {_dotted(path)} {title}"] = Slip(files, None, bool(key))
    return slips
