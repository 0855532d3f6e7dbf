"""The least that a run can cost: Ansible's start, the inputs, the SDK's import and the reads."""

import subprocess

import yaml

from tests.bench.measure import Side
from tests.playbooks import ROOT, Project


def role_vars(role: str) -> dict:
    return yaml.safe_load((ROOT / f"roles/{role}/vars/main.yml").read_text())


def tasks_in_a_run(project: Project) -> int:
    command = [*project.command("site.yml"), f"--limit={next(iter(project.hosts))}"]
    shown = subprocess.check_output(command, env=project.env, cwd=project.directory, stdin=subprocess.DEVNULL)
    return shown.count(b"\nTASK [")


def floors(project: Project, stack: str, cloud: str, parts: dict[str, str], options: str) -> list[Side]:
    """Two tasks that only read, and the same with empty ones to make up a run's. `options` may use `inputs`."""
    reads = [
        {"groundwork.platform.read_inputs": {"groups": [stack]}, "register": "inputs"},
        {
            f"groundwork.platform.{cloud}_read_ahead": {"parts": parts},
            "module_defaults": {f"group/groundwork.platform.{cloud}": f"{{{{ {options} }}}}"},
        },
    ]
    reads[0]["name"] = f"{{{{ query('groundwork.platform.stacks', '{stack}') }}}}"
    empty = [{"ansible.builtin.set_fact": {"nothing": 0}} for _ in range(tasks_in_a_run(project) - len(reads))]
    play = {"hosts": "all", "gather_facts": False, "strategy": "free", "vars": {"ansible_connection": "local"}}

    def side(name: str, tasks: list[dict]) -> Side:
        playbook = project.write(f"floor{len(tasks)}.yml", yaml.safe_dump([play | {"tasks": tasks}]))
        return Side(name, project.lab.requests, project.command(playbook), project.env, project.directory)

    return [side("reads only", reads), side(f"+{len(empty)} empty", reads + empty)]
