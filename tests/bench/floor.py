"""The least that a run can cost: Ansible's start, the inputs, the SDK's import and the reads."""

import yaml

from tests.bench.measure import Side
from tests.playbooks import ROOT, Project


def role_vars(role: str) -> dict:
    return yaml.safe_load((ROOT / f"roles/{role}/vars/main.yml").read_text())


def floor(project: Project, stack: str, cloud: str, parts: dict[str, str], options: str) -> Side:
    """Two tasks, with no part that compares, no cluster and no output. `options` is an expression over `inputs`."""
    tasks = [
        {"groundwork.platform.read_inputs": {"groups": [stack]}, "register": "inputs"},
        {
            f"groundwork.platform.{cloud}_read_ahead": {"parts": parts},
            "module_defaults": {f"group/groundwork.platform.{cloud}": f"{{{{ {options} }}}}"},
        },
    ]
    play = {"hosts": "all", "gather_facts": False, "vars": {"ansible_connection": "local"}, "tasks": tasks}
    command = project.command(project.write("floor.yml", yaml.safe_dump([play])))
    return Side("floor", project.lab.requests, command, project.env, project.directory)
