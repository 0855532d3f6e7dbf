"""The sweep of a full disk needs a user namespace. These tests of what it found need none."""

import errno
import subprocess
import sys

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils import programs
from ansible_collections.groundwork.platform.plugins.module_utils.errors import GroundworkError
from ansible_collections.groundwork.platform.plugins.module_utils.kube.lease import LeaseObject
from ansible_collections.groundwork.platform.plugins.module_utils.operation import Operation, Runtime

from tests.playbooks import OLDEST, ROOT

# As Helm does, it takes no notice of a write that fails.
CARELESS = "import os, contextlib\nwith contextlib.suppress(OSError): os.write(1, os.read(0, 9000))"


def test_a_programs_input_and_output_need_no_disk(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/dev/full")
    command = [sys.executable, "-c", CARELESS]
    done = programs.run(command, Runtime(), what="", is_overdue=programs.after(60), environment={}, stdin=b"a" * 9000)
    assert done.stdout == b"a" * 9000


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
def test_a_module_tells_of_a_full_disk_and_of_what_it_had_written(number):
    def work(params, runtime):
        runtime.written.append({"key": "one"})
        raise OSError(number, "No room", "/some/file")

    result = Operation("", (), {}, work, {}).execute({}, set(), Runtime())
    assert (result["failed"], result["changed"]) == (True, True)
    assert result["msg"].startswith("Can't write /some/file: No room.")


def test_a_lease_that_finds_no_temporary_folder_fails_in_the_way_that_its_keeper_expects(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", None)
    monkeypatch.setattr("tempfile._candidate_tempdir_list", lambda: ["/dev/full"])
    with pytest.raises(GroundworkError, match="Make room"):
        LeaseObject(dict, Runtime(), "name", "namespace").read()


def test_no_part_of_a_compiled_file_stays_in_the_cache(tmp_path):
    """Python before 3.12.8 takes no notice of a short write, and then fails at each import of that file."""
    script = (
        "import resource\n"
        "from ansible_collections.groundwork.platform.plugins.plugin_utils import cache\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "for name, size in (('small', 10), ('large', 5000)):\n"
        "    cache._Loader(name, name).set_data(f'{name}.pyc', bytearray(size))"
    )
    env = {"ANSIBLE_HOME": str(tmp_path), "PYTHONPATH": str(ROOT / "collections"), "LC_ALL": "C.UTF-8"}
    subprocess.run([OLDEST / "python", "-Bc", script], env=env, check=True)
    assert [path.stat().st_size for path in (tmp_path / "groundwork-cache").iterdir()] == [10]
