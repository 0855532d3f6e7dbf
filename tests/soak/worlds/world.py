"""What a sweep can do with any stack."""

import copy
import json
import re
import shutil
import threading
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

JOURNEYS = ("build", "upgrade", "destroy")
# For controllers to finish what a run has set off.
CALMING_SECONDS = 10
RANDOM = re.compile(
    r"ocid1\.[\w.-]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b([a-z]+-)?[0-9a-fA-F]{8,}\b"
    r"|(?<=-)[A-Za-z]{6}(?=', 'ForceDelete)"  # The end of a secret's ARN.
)


@dataclass
class Undisturbed:
    """A journey with no fault: its requests, and where it ends."""

    calls: list
    essence: list
    state: Any

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]


class World:
    # The inputs that the upgrade changes, and those that random inputs are drawn from.
    upgrade: ClassVar[dict] = {}
    choices: ClassVar[dict] = {}
    # Lines of the essence that tell of the way there, and not of the inputs.
    of_the_past = "^$"
    # Lines that a change to another resource may change.
    side_effects = "^$"
    has_lag = False

    def __init__(self, directory, stack):
        self.directory, self.stack = directory, stack
        self.project = self.start()
        self._project = copy.deepcopy((self.project.hosts, self.project.env))
        self._empty, self._undisturbed = self.save(), {}

    def start(self):
        """Start the servers on `self.stack`, and return the project."""
        raise NotImplementedError

    def faults(self):
        raise NotImplementedError

    def leases(self):
        return self.lab.leases()

    def save(self):
        raise NotImplementedError

    def restore(self, state):
        raise NotImplementedError

    def essence(self):
        """A line `KEY FIELD: VALUE` for each thing that the servers hold, without what chance decides."""
        raise NotImplementedError

    def keys_by_id(self):
        return {}

    def edit_everything(self):
        """Change, by hand, something that we manage in each resource."""
        raise NotImplementedError

    def plant_look_alikes(self):
        """Add resources of others, with names and marks close to ours."""
        raise NotImplementedError

    def lag(self, seconds):
        pass

    def set(self, inputs):
        self.project.set(**inputs)

    def undisturbed(self, journey):
        if journey not in self._undisturbed:
            self.begin(journey)
            calls = []
            with self.meddling(calls.append):
                run = self.go(journey)
            assert run.code == 0, run.output
            state = self.save()
            self._undisturbed[journey] = Undisturbed(calls, self.essence(), state)
        return self._undisturbed[journey]

    def begin(self, journey):
        """Put the servers and the inputs where the journey starts."""
        self.restore(self._empty if journey == "build" else self.undisturbed("build").state)
        # A run that is killed outright leaves its temporary folder.
        shutil.rmtree(self.project.directory / ".ansible/tmp", ignore_errors=True)
        self.use_inputs_of(journey)

    def use_inputs_of(self, journey):
        hosts, self.project.env = copy.deepcopy(self._project)
        self.project.hosts, self.project.variables = hosts, hosts["cluster"]
        if journey == "upgrade":
            self.set(self.upgrade)

    def go(self, journey, *arguments, project=None, **settings):
        project = project or self.project
        if journey == "destroy":
            return project.attempt("destroy.yml", *arguments, confirm_destroy="cluster", **settings)
        return project.attempt("site.yml", *arguments, **settings)

    @contextmanager
    def meddling(self, meddle, leases=False):
        """`meddle` is given each request to any server, one at a time, and may answer with a fault."""
        lock, faults = threading.Lock(), self.faults()

        def in_turn(call):
            with lock:
                return meddle(call)

        for each in faults:
            each.meddle, each.meddles_with_leases = in_turn, leases
        try:
            yield
        finally:
            for each in faults:
                each.meddle = lambda _: None

    def assert_holds(self, expected, but="^$"):
        deadline = time.monotonic() + CALMING_SECONDS
        while (found := [line for line in differences(expected, self.essence()) if not re.search(but, line[2:])]) and (
            time.monotonic() < deadline
        ):
            time.sleep(1)
        assert not found, "\n".join(found[:30])

    def by_name(self, calls):
        """Each of these calls once, under a name that is the same in any lab. What they are about must exist."""
        keys, named, seen = self.keys_by_id(), {}, Counter()
        for call in dict.fromkeys(calls):
            # Of a request to the cluster or Vault, the path is enough.
            text = call.text.split()[1] if " " in call.operation else call.text
            name = f"{call.operation.split()[0]} {RANDOM.sub(lambda found: keys.get(found[0], '*'), text)}"
            seen[name] += 1
            named[name + f" #{seen[name]}" * (seen[name] > 1)] = call
        return named

    def unplanned(self, before, after, plan):
        """The lines that changed although the plan does not name their resource."""
        planned = [line[2:] for line in plan]
        changed = [line for line in differences(before, after) if not re.search(self.side_effects, line[2:])]
        return [line for line in changed if not any(f"/{key}".endswith(f"/{line.split()[1]}") for key in planned)]


def differences(before, after):
    before, after = Counter(before), Counter(after)
    return sorted([*(f"- {line}" for line in before - after), *(f"+ {line}" for line in after - before)], key=_text)


def _text(line):
    return line[2:]


def lines_of(key, value, path=""):
    """One for each leaf. A list's order does not count, and an empty value is an absent one."""
    if isinstance(value, dict):
        return [line for name, item in value.items() for line in lines_of(key, item, f"{path}.{name}")]
    if isinstance(value, list):
        return [line for item in value for line in lines_of(key, item, f"{path}[]")]
    return [] if value in (None, "") else [f"{key} {path[1:]}: {json.dumps(value)}"]
