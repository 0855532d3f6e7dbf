"""Runs ansible-playbook in a fork of a process that has imported the libraries, and compiles no text twice.

Only what is the same in every run is done ahead. Ansible reads its settings on import, so each run imports it, and the
collection, anew.
"""

import atexit
import gc
import hashlib
import importlib
import json
import marshal
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from pathlib import Path

LIBRARIES = (
    "ansible.module_utils.basic",
    "asyncio",
    "cryptography.hazmat.backends.openssl",
    "cryptography.hazmat.primitives.serialization",
    "cryptography.x509",
    "curses",
    "hcl2",
    "jinja2.nativetypes",
    "jinja2.sandbox",
    "kubernetes.client.rest",
    "kubernetes.config.kube_config",
    "multiprocessing.managers",
    "packaging.specifiers",
    "pydantic.main",
    "unittest.mock",
    "xml.etree.ElementTree",
    "yaml",
)
# How the variables begin that Python or one of these libraries reads as it starts, and so too early for a fork.
READ_AT_START = ("PYTHON", "KUBECONFIG")

_idle = defaultdict(deque)


def suits(env):
    return os.environ.get("GROUNDWORK_START") != "cold" and not any(name.startswith(READ_AT_START) for name in env)


def run(argv, env, cwd, sdks):
    """The exit code and the output of this command, a Python script in a virtual environment."""
    python = Path(argv[0]).with_name("python")
    servers = _idle[python, sdks]
    # Two take turns, so that a run and the next differ in their hash seed, and so in the order of their sets.
    server = servers.popleft() if len(servers) > 1 else _start(python, sdks)
    with tempfile.NamedTemporaryFile("r") as output:
        print(json.dumps([argv, env, str(cwd), output.name]), file=server.stdin, flush=True)
        code = int(server.stdout.readline())
        servers.append(server)
        return code, output.read()


def _start(python, sdks):
    server = subprocess.Popen(
        [python, "-P", __file__, *LIBRARIES, *sdks],
        env={"LC_ALL": "C.UTF-8", "AWS_EC2_METADATA_DISABLED": "true"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(server.communicate)
    return server


def _remembered(directory, function, key):
    """The function, with its results kept in files, since each of Ansible's workers is a process of its own."""

    def remembered(*arguments, **options):
        path = directory / hashlib.sha256(repr((function.__name__, key(*arguments, **options))).encode()).hexdigest()
        if path.exists():
            return marshal.loads(path.read_bytes())
        result = function(*arguments, **options)
        with tempfile.NamedTemporaryFile(dir=directory, delete=False) as draft:
            marshal.dump(result, draft)
        Path(draft.name).replace(path)
        return result

    return remembered


def _compile_once(directory):
    """Ansible keeps no compiled form of a collection or of a template. Here it is kept under the whole text."""
    from ansible.utils.collection_loader import _collection_finder
    from jinja2 import Environment

    def everything(*arguments, **options):
        return arguments, options

    def without_self(_, *arguments, **options):
        return arguments, options

    _collection_finder.compile = _remembered(directory, compile, everything)
    _collection_finder._meta_yml_to_dict = _remembered(directory, _collection_finder._meta_yml_to_dict, everything)
    Environment._generate = _remembered(directory, Environment._generate, without_self)
    Environment._compile = _remembered(directory, Environment._compile, without_self)


def _serve(libraries):
    """Fork for each request. It returns in the child, with the request."""
    gc.disable()
    for name in libraries:
        importlib.import_module(name)
    directory = tempfile.mkdtemp(prefix="compiled-")
    _compile_once(Path(directory))
    assert "ansible.constants" not in sys.modules, "Ansible has read its settings too early"
    tempfile.tempdir = None  # A run finds its own.
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    shutil.rmtree(directory)
    sys.exit()


def _become(argv, env, cwd, output):
    with Path(os.devnull).open() as nothing, Path(output).open("a") as file:
        for number, source in enumerate((nothing, file, file)):
            os.dup2(source.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = argv
    gc.set_threshold(100_000)
    gc.enable()
    try:
        runpy.run_path(argv[0], run_name="__main__")
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        # Python's own exit would free each object, and so copy each page that the fork shares.
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code)


if __name__ == "__main__":
    _become(*_serve(sys.argv[1:]))
