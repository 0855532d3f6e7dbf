"""The order of a stack's steps. It follows from what refers to what, and from the few constraints of an `Order`."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...module_utils.operation import Params

# By step, the steps that come first. A step is a part's name, or `started` of it.
Steps = dict[str, set[str]]
_STARTED = "the start of "


def started(part: str) -> str:
    """The step that begins a part's slow changes, and does not wait for them."""
    return _STARTED + part


def part_of(step: str) -> str:
    return step.removeprefix(_STARTED)


@dataclass(frozen=True)
class Order:
    """Only what the references don't say. A part goes by what it registers, less `_result`."""

    # Each is started as soon as what it refers to has been started.
    start_early: Collection[str] = ()
    # These too, if nothing of them exists yet.
    start_early_if_new: Collection[str] = ()
    write_after: Mapping[str, Collection[str]] = field(default_factory=dict)
    # Otherwise deletions go against the order of the writes.
    delete_after: Mapping[str, Collection[str]] = field(default_factory=dict)
    # These are called whenever the stack writes, even with no change of their own.
    always: Collection[str] = ()
    # These make their deletions along with their writes.
    in_one_go: Collection[str] = ()
    # These look again once the stack has written.
    look_again: Collection[str] = ()
    # These make their reads before what they refer to is planned, each with the options that widen them.
    read_ahead: Mapping[str, Params] = field(default_factory=dict)
    # These make their reads while the earlier stacks are planned, each with stand-ins for what it refers to.
    read_early: Mapping[str, Params] = field(default_factory=dict)
    # By STACK/PART, all that its forgotten resources may need. Otherwise that is what they are written after.
    stands_on: Mapping[str, Collection[str]] = field(default_factory=dict)

    def check(self, parts: Collection[str]) -> None:
        steps = [*self.start_early, *self.always, *self.in_one_go, *self.look_again, *self.read_ahead]
        steps += [*self.start_early_if_new, *self.read_early]
        for step, first in (*self.write_after.items(), *self.delete_after.items()):
            steps += [step, *first]
        if strangers := set(map(part_of, steps)).difference(parts):
            raise ValueError(f"The order names {', '.join(sorted(strangers))}, which the role does not declare")

    def of_the_writes(self, needs: Steps, new: Collection[str] = ()) -> Steps:
        steps, early = self.written_after(needs), [*self.start_early, *(set(new) & set(self.start_early_if_new))]
        for part in early:
            steps[started(part)] = {started(one) if one in early else one for one in needs[part]}
            steps[part].add(started(part))
        return steps

    def of_the_deletions(self, needs: Steps) -> Steps:
        written, given = self.written_after(needs), self.delete_after
        decided = {frozenset((step, part_of(one))) for step, first in given.items() for one in first}
        steps = {
            part: {user for user in written if part in written[user] and {part, user} not in decided}
            | set(given.get(part, ()))
            for part in written
        }
        for start in {*given, *(one for first in given.values() for one in first)} - written.keys():
            steps[start] = set(given.get(start, steps[part_of(start)]))
            steps[part_of(start)].add(start)
        return steps

    def written_after(self, needs: Steps) -> Steps:
        return {part: first | set(self.write_after.get(part, ())) for part, first in needs.items()}


def before(steps: Steps, step: str) -> set[str]:
    """All that it follows, at any distance."""
    found: set[str] = set()
    nearest = steps[step]
    while nearest := nearest - found:
        found |= nearest
        nearest = {one for first in nearest for one in steps[first]}
    return found
