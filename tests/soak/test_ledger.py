"""The ledger, through the sweeps' own fixture."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.soak.ledger import ROOT, Ledger

SWEEP = """
from pathlib import Path
import pytest
from tests.soak.sample import Vacuous

@pytest.mark.parametrize("stack", ["any"])
def test_toy(stack, sweep):
    def check(point):
        with Path("tried").open("a") as tried:
            print(point, file=tried)
        if point == 0:
            raise Vacuous("no fault")
        assert point != 1 or Path("mended").exists()

    sweep(range(8), check)
"""
PAGE = "| toys | `toy` | a number | all | 1 | | |\n"


@pytest.mark.exhaustive
def test_shards_try_each_point_once_and_a_rerun_tries_only_what_failed(tmp_path):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_toy.py").write_text(SWEEP)
    paths = os.pathsep.join(str(ROOT / one) for one in (".", "collections", ".tools/collections"))

    def run(shard="1/1"):
        env = {"GROUNDWORK_SWEEP": "all", "GROUNDWORK_SHARD": shard, "GROUNDWORK_LEDGER": "ledger", "PYTHONPATH": paths}
        (tmp_path / "tried").write_text("")
        done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=os.environ | env, capture_output=True)
        return done.returncode, list(map(int, (tmp_path / "tried").read_text().split()))

    def report():
        return list(Ledger(tmp_path / "ledger").report(PAGE))

    (first_code, first), (second_code, second) = run("1/2"), run("2/2")
    assert (bool(first and second), sorted(first + second), first_code + second_code) == (True, list(range(8)), 1)
    assert {"| toys | `toy` | a number | all | 8 | 6 | 1 | 1 | 0 |", "failed: test_toy[any] at 1"} <= set(report())
    (tmp_path / "mended").touch()
    assert run() == (0, [1])
    assert "| toys | `toy` | a number | all | 8 | 7 | 1 | 0 | 0 |" in report()


def test_a_point_is_one_workers_and_is_free_again_if_it_was_cut_short(tmp_path):
    one, other = Ledger(tmp_path), Ledger(tmp_path)
    one.commit = other.commit = "abc"
    one.list_points("toy", ["a"])
    with one.claim("toy", "a") as first, other.claim("toy", "a") as second:
        assert (bool(first), second) == (True, None)
    assert not other.is_done("toy")
    with other.claim("toy", "a") as record:
        record("passed", "")
    assert one.is_done("toy")
    one.commit = "def"
    assert not one.is_done("toy")
