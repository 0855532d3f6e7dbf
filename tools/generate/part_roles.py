"""The pages of the roles that are one module call, from that call and the module's own page."""

import importlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from ansible_collections.groundwork.platform.plugins.module_utils.json_types import Json

from .role_pages import pages
from .writing import CREDITS, PLUGINS, ROOT, dump

# What a role takes beside its module's options, or does beside calling it.
MORE = {
    "oci_image": "With C(tasks_from=start), it uploads any C(file), and only starts the import.",
    "eks_addons": "If C(eks_addons_wanted) is empty, it does nothing.",
    "eks_objects": "If C(eks_objects_wanted) is empty, it does nothing.",
}


class Part:
    def __init__(self, tasks: Path) -> None:
        (task,) = yaml.safe_load(tasks.read_text())
        self.role, self.title = tasks.parts[-3], task["name"]
        (self.action,) = (name for name in task if name.startswith("groundwork."))
        self.module = importlib.import_module(f"{PLUGINS}.modules.{self.action.rpartition('.')[2]}")
        (self.example,) = yaml.safe_load(self.module.EXAMPLES)
        self.part = task[self.action].pop("part")
        del task[self.action]["wanted"]
        # For each option that the role sets, the variable that it takes it from.
        own = yaml.load(self.module.DOCUMENTATION, yaml.CSafeLoader)["options"]
        self.variables = dict.fromkeys((*own, "part"), f"{self.role}_wanted")
        self.variables |= {name: re.findall(r"\w+", text)[0] for name, text in task[self.action].items()}

    def options(self) -> Json:
        desired = f"{self.role}_wanted"
        names = ", ".join(f"C({name})" for name, one in self.variables.items() if one == desired)
        return {desired: {"description": f"These options of M({self.action}): {names}.", "type": "dict"}} | {
            variable: {"description": f"The option C({name}) of M({self.action}).", "type": "raw"}
            for name, variable in self.variables.items()
            if variable != desired
        }

    def examples(self, results: dict[str, str]) -> str:
        """The module's example, given through the role. `results` renames what earlier examples registered."""
        shared, own = {}, dict[str, Any]()
        for name, value in self.example[self.action].items():
            if name == "part":
                continue
            if self.variables.get(name) == f"{self.role}_wanted":
                own.setdefault(self.variables[name], {})[name] = value
            elif name in self.variables:
                own[self.variables[name]] = value
            else:
                shared[name] = value
        task = {
            "name": self.example["name"],
            "module_defaults": {self.action: shared},
            "ansible.builtin.import_role": {"name": f"groundwork.platform.{self.role}"},
            "vars": own,
        }
        return re.sub(r"(?<=\{\{ )\w+(?=\.)", lambda name: results.get(name[0], name[0]), dump([task]))


def files() -> Iterator[tuple[Path, str]]:
    parts = [Part(path) for path in sorted(ROOT.glob("roles/*/tasks/main.yml")) if _is_a_part(path)]
    for part in parts:
        results = {
            one.example["register"]: f"{one.role}_result"
            for one in parts
            if "register" in one.example and one.role[:3] == part.role[:3]
        }
        description = [
            f"One call of M({part.action}). It registers C({part.role}_result).",
            f"C({part.role}_wanted) is all that this owner and part are to have, and whatever it leaves out is deleted."
            f" The part is C({part.part}). To use the role twice, as in a loop, give each call its own with"
            f" C({part.role}_wanted.part).",
            "Give the module's other options, such as C(owner), C(state) and the sign-in, in C(module_defaults).",
            f"To remove the part, give C(state=absent) there, and leave C({part.role}_wanted) out but for its C(part)."
            " Remove parts in the reverse order of their making, since one may stand on another.",
            *filter(None, [MORE.get(part.role)]),
        ]
        main = {"short_description": part.title, "description": description, **CREDITS, "options": part.options()}
        yield from pages(part.role, main | {"examples": part.examples(results)})


def _is_a_part(tasks: Path) -> bool:
    return f"register: {tasks.parts[-3]}_result\n" in tasks.read_text()
