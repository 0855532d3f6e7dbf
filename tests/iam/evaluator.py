"""Asks @cloud-copilot/iam-simulate, which runs in one process of its own for as long as this one does."""

import atexit
import json
import subprocess
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tests.playbooks import ROOT

TOOLS = ROOT / ".tools/iam"
_lock = threading.Lock()
_answers = defaultdict(dict)


@dataclass
class Question:
    caller: str
    action: str
    # Their tags by ARN. The evaluator picks those of the action's types, and fails if a type that it needs is missing.
    resources: dict = field(default_factory=dict)
    context: dict = field(default_factory=dict)
    # With no ARN of its types, the action must be allowed on a resource of any name.
    anywhere: bool = False


class NotUnderstood(Exception):
    pass


@cache
def _process():
    assert (TOOLS / "done").exists(), "The IAM evaluator is not installed: run `make setup`"
    command = [TOOLS / "bin/node", Path(__file__).with_suffix(".js")]
    env = {"NODE_PATH": str(TOOLS / "npm/node_modules")}
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)
    atexit.register(lambda: (process.kill(), process.communicate()))
    return process


def decisions(statements, questions):
    """For each question, by ARN: Allowed, ImplicitlyDenied or ExplicitlyDenied."""
    keys = [json.dumps(vars(one), sort_keys=True) for one in questions]
    with _lock:
        known = _answers[json.dumps(statements)]
        if new := {key: vars(one) for key, one in zip(keys, questions, strict=True) if key not in known}:
            process = _process()
            print(json.dumps({"statements": statements, "questions": [*new.values()]}), file=process.stdin, flush=True)
            known.update(zip(new, json.loads(process.stdout.readline()), strict=True))
    if failed := {f"{known[key]}: {key}" for key in keys if isinstance(known[key], str)}:
        raise NotUnderstood("\n".join(["See tests/iam/questions.py and lab/aws/targets.py.", *sorted(failed)]))
    return [known[key] for key in keys]
