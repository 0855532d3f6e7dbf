"""What the ipa Terraform file would deploy, as the oracle in ../shared works it out with OpenTofu."""

import copy
import importlib.util
import json
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
ORACLE = SHARED / "oracles/ipa_oracle.py"
CASES = SHARED / "cases/ipa"

needs_oracle = pytest.mark.skipif(not ORACLE.exists(), reason="the oracle for ipa.tf is not in ../shared")


@cache
def oracle():
    spec = importlib.util.spec_from_file_location("ipa_oracle", ORACLE)
    module = importlib.util.module_from_spec(spec)
    with patch("sys.dont_write_bytecode", new=True):
        spec.loader.exec_module(module)
    module.parse = _remembering(module.parse)
    return module


def _remembering(parse):
    """Its reader is pure Python, and many cases share a text."""

    @cache
    def once(text, where):
        notes = {"errors": [], "duplicate_keys": {}}
        return parse(text, where, notes), notes

    def remembered(text, where, result):
        value, notes = copy.deepcopy(once(text, where))
        result["errors"] += notes["errors"]
        result["duplicate_keys"] |= notes["duplicate_keys"]
        return value

    return remembered


@cache
def stored_cases():
    cases = {path.stem: json.loads(path.read_text()) for path in sorted(CASES.glob("*.json"))}
    return {name: case for name, case in cases.items() if "expected" in case}


def whole(case):
    defaults = json.loads((CASES / "defaults.json").read_text())
    return {part: defaults[part] | case.get(part, {}) for part in ("vars", "facts")}


def answers(cases):
    """The oracle's answer to each. Its own configuration runs as a module, so that one OpenTofu serves them all."""
    defaults = whole({})["vars"]
    # The module's path is part of one output.
    source = oracle().rewrite((SHARED / "seeds/ipa.tf").read_text(), defaults).replace("${path.module}", ".")
    arguments = "".join(f'{name} = each.value["{name}"]\n' for name in (*defaults, "facts"))
    each = '{for name in fileset(".", "*.case") : name => jsondecode(file(name))}'
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case").mkdir()
        Path(folder, "case/ipa.tf").write_text(source)
        Path(folder, "main.tf").write_text(f'module "case" {{\nsource = "./case"\nfor_each = {each}\n{arguments}}}\n')
        for number, case in enumerate(map(whole, cases)):
            Path(folder, f"{number}.case").write_text(json.dumps(case["vars"] | {"facts": case["facts"]}))
        _tofu(folder, "get")
        quoted = _tofu(folder, "console", "jsonencode({for name, one in module.case : name => one.all})")
    blocks, results = json.loads(json.loads(quoted)), []
    for number, case in enumerate(cases):
        with patch.object(oracle(), "run_tofu", return_value=(json.loads(blocks[f"{number}.case"]), [])):
            results.append(oracle().evaluate(case))
    return results


def _tofu(folder, command, text=""):
    env = {"PATH": os.environ["PATH"], "HOME": folder, "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}
    done = subprocess.run(
        ["tofu", command],
        cwd=folder,
        env=env | {"GOGC": "400"},
        input=text,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
