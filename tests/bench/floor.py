"""The least that a run can cost: Ansible's start, the inputs, the SDK's import and the reads."""

import yaml

from tests.bench.measure import Side
from tests.playbooks import ROOT, Project


def role_vars(role: str) -> dict:
    return yaml.safe_load((ROOT / f"roles/{role}/vars/main.yml").read_text())


def floors(project: Project, cloud: str, parts: dict[str, str], options: str) -> list[Side]:
    """Two tasks that only read, and the same with empty ones to make up a run's. `options` may use `inputs`."""
    reads = [
        {
            # As in a real run, the lookup loads the stack before Ansible forks.
            "name": f"{{{{ query('groundwork.platform.stacks', '{project.group}') }}}}",
            "groundwork.platform.read_inputs": {"groups": [project.group]},
            "register": "inputs",
        },
        {
            f"groundwork.platform.{cloud}_read_ahead": {"parts": parts},
            "module_defaults": {f"group/groundwork.platform.{cloud}": f"{{{{ {options} }}}}"},
        },
    ]
    in_a_run = project.site(f"--limit={next(iter(project.hosts))}").output.count("\nTASK [")
    empty = [{"ansible.builtin.set_fact": {"nothing": 0}} for _ in range(in_a_run - len(reads))]
    play = {"hosts": "all", "gather_facts": False, "strategy": "free", "vars": {"ansible_connection": "local"}}

    def side(name: str, tasks: list[dict]) -> Side:
        playbook = project.write(f"floor{len(tasks)}.yml", yaml.safe_dump([play | {"tasks": tasks}]))
        return Side(name, project.lab.requests, project.command(playbook), project.env, project.directory)

    return [side("reads only", reads), side(f"+{len(empty)} empty", reads + empty)]
