"""Which of a host's stacks a run is for, by --tags and --skip-tags, and which others it must look at."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..stacks import GIVES_THE_CLUSTER, STACKS


def stacks_by_tags(own_tags: Collection[str], variables: Mapping[str, Any]) -> list[str]:
    """Each stack is judged as a task whose tags are its name and those that the user gave the playbook."""

    def runs(stack: str) -> bool:
        tags = {stack, *own_tags, *([] if "never" in own_tags else ["all", "tagged"])} - {"always"}
        return bool(tags & set(variables["ansible_run_tags"])) and tags.isdisjoint(variables["ansible_skip_tags"])

    return list(filter(runs, STACKS))


@dataclass(frozen=True)
class Selection:
    groups: Collection[str]
    tagged: Collection[str]

    @property
    def chosen(self) -> list[str]:
        return [name for name in STACKS if name in self.groups and name in self.tagged]

    @property
    def passed_over(self) -> list[str]:
        return [name for name in STACKS if name in self.groups and name not in self.tagged]

    def looked_up(self, *, destroy: bool) -> list[str]:
        """They are planned for what they hand on, and never changed."""

        def is_needed(name: str) -> bool:
            uses_outputs = not destroy and any(STACKS[user].settings.late for user in _after(name, self.chosen))
            return uses_outputs or (name == GIVES_THE_CLUSTER and bool(_after(name, self.chosen)))

        return list(filter(is_needed, self.passed_over))

    def stranded(self) -> list[str]:
        """Those whose cluster a destroy would take, and with it the way to remove what they have outside it."""
        builds = any(not STACKS[name].in_cluster for name in self.chosen)
        return [name for name in self.passed_over if builds and STACKS[name].in_cluster]


def _after(name: str, stacks: Collection[str]) -> list[str]:
    order = list(STACKS)
    return [one for one in stacks if order.index(one) > order.index(name)]
