"""Working out the changes, as data, and what stands in their way. Nothing here writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import Any

from ..errors import GroundworkError
from .differences import UNKNOWN_CONTENT, Difference
from .model import Actual, Change, Desired, Kind, Scope, State
from .overrides import Overrides
from .report import describe
from .values import UNKNOWN, Ref, leaves, map_leaves


def needs_of(desired: Desired) -> set[str]:
    referred = {leaf.key for leaf in leaves(desired.fields) if isinstance(leaf, Ref)}
    return referred | set(desired.after) | ({desired.parent} if desired.parent else set())


class Plan:
    def __init__(
        self, scope: Scope, declared: Sequence[Desired], found: Sequence[Actual], overrides: Overrides, *, adopt: bool
    ) -> None:
        self.scope = scope
        self.overrides = overrides
        self.declared = {desired.key: desired for desired in declared}
        # The desired keys that may be compared and written.
        self.chosen = self._named() if overrides.only else set(self.declared)
        self.changes: list[Change] = []
        # What would have been done, but for a hold.
        self.held: list[Change] = []
        self.refusals: list[str] = []
        # The resource that answers to each desired key, where there is one.
        self.current: dict[str, Actual] = {}
        self._adopt = adopt
        # A copy, such as a restored backup, has the same ownership tags and another name. It is neither used nor
        # deleted.
        self._copies: set[Actual] = set()
        # Given as existing ones, though they are managed until this run forgets them.
        self._handed_back: set[Actual] = set()
        self._left_missing: set[str] = set()
        self._outdated: dict[Actual, list[Difference]] = {}
        self._about_to_change: dict[Actual, tuple[str, ...]] = {}
        self._by_key: dict[tuple[Kind, Actual | None, str | None], list[Actual]] = defaultdict(list)
        self._by_name: dict[tuple[Kind, Actual | None, str], list[Actual]] = defaultdict(list)
        for one in found:
            self._by_key[one.kind, one.parent, scope.key_of(one)].append(one)
            self._by_name[one.kind, one.parent, one.name.casefold()].append(one)

        self._by_id = {(one.kind, one.id): one for one in found}
        for key in TopologicalSorter({desired.key: sorted(needs_of(desired)) for desired in declared}).static_order():
            desired = self.declared[key]
            if desired.existing_id:
                self._borrow(desired, self._by_id[desired.kind, desired.existing_id])
                continue
            if key not in self.chosen:
                self._pass_over(desired)
                continue
            if any(not entry.endswith("*") for entry in self.entries_for("forget", desired.kind, key)):
                self.refuse(key, "is in groundwork_forget, and still in the inputs. Take it out of one of the two")
            if self.entries_for("hold", desired.kind, key):
                self._plan_held(self.resolved(desired), "held")
            elif missing := sorted(needs_of(desired) & self._left_missing):
                self._plan_held(self.resolved(desired), f"held, since it needs {scope.full_key(missing[0])}")
            else:
                self._plan_desired(self.resolved(desired))
        position = {key: index for index, key in enumerate(self.declared)}
        self.changes.sort(key=lambda change: position[change.key])
        self._plan_deletions()

    def output(self, key: str, name: str) -> Any:
        found = self.current.get(key)
        value = found.kind.output(found, name) if found and name not in self._about_to_change.get(found, ()) else None
        return UNKNOWN if value is None else value

    def resolved(self, desired: Desired) -> Desired:
        """The desired resource with each Ref replaced by what is known by now."""

        def resolve(leaf: Any) -> Any:
            return self.output(leaf.key, leaf.output) if isinstance(leaf, Ref) else leaf

        return replace(desired, fields=map_leaves(desired.fields, resolve))

    def knows(self, actual: Actual) -> bool:
        return (actual.kind, actual.id) in self._by_id

    def refuse(self, key: str, reason: str) -> None:
        self.refusals.append(f"{self.scope.full_key(key)}: {reason}")

    def entries_for(self, option_name: str, kind: Kind, key: str) -> list[str]:
        return self.overrides.naming(option_name, key, kind.other_names(key))

    def _named(self) -> set[str]:
        """Those that `only` names, and what they need that has no name of its own, such as a namespace."""
        namable = {key for key, desired in self.declared.items() if desired.kind.other_names(key)}
        named = {key for key in namable if self.entries_for("only", self.declared[key].kind, key)}
        return named | {need for key in named for need in needs_of(self.declared[key]) - namable}

    def _pass_over(self, desired: Desired) -> None:
        """Others still get its outputs, as they stand."""
        managed = [
            one for one in self._by_key[desired.kind, self.current.get(desired.parent or ""), desired.key] if one.usable
        ]
        if managed:
            self.current[desired.key] = min(managed, key=lambda one: one.name != desired.name)

    def _borrow(self, desired: Desired, actual: Actual) -> None:
        self.current[desired.key] = actual
        if not (key := self.scope.key_of(actual)):
            return
        if self.entries_for("forget", desired.kind, key):
            self._handed_back.add(actual)
        else:
            self.refuse(
                desired.key,
                f"{actual.id} is this stack's own {desired.kind.label}, so it can't be given as an existing one."
                f" To stop managing it, list {actual.key} in groundwork_forget",
            )

    def _plan_held(self, desired: Desired, note: str) -> None:
        kind = desired.kind
        self.overrides.imported(desired.key)
        managed = [one for one in self._by_key[kind, self.current.get(desired.parent or ""), desired.key] if one.usable]
        if not managed:
            if not kind.may_stay_missing:
                self.refuse(
                    desired.key,
                    "is held, but is not there, and other resources may need it. Take it out of groundwork_hold",
                )
            self._left_missing.add(desired.key)
            self.held.append(Change("create", kind, desired.key, desired.name, note=f"{note}, and not made"))
            return
        compared = {one: _compared_if_possible(one, desired) for one in managed}
        actual = min(
            managed, key=lambda one: (one.name != desired.name, bool(_touching(kind.replaced_by, compared[one])))
        )
        self.current[desired.key] = actual
        self.held.append(Change("update", kind, desired.key, desired.name, desired, actual, compared[actual], note))

    def _plan_desired(self, desired: Desired) -> None:
        kind, parent = desired.kind, self.current.get(desired.parent or "")
        imported = self.overrides.imported(desired.key)
        if desired.parent and parent is None and not imported:
            self.changes.append(Change("create", kind, desired.key, desired.name, desired))
            return
        managed = [one for one in self._by_key[kind, parent, desired.key] if one.usable]
        if kind.replacement_keeps_name and any(one.name == desired.name for one in managed):
            self._copies.update(one for one in managed if one.name != desired.name)
            managed = [one for one in managed if one.name == desired.name]
        compared = {one: kind.compare(one, desired) for one in managed}
        forced = {one: _touching(kind.replaced_by, found) for one, found in compared.items()}
        self._outdated.update({one: forcing for one, forcing in forced.items() if forcing})
        matches = [one for one in managed if not forced[one]]
        given = self._by_id.get((kind, imported or ""))
        # An entry may outlive its resource, which a later change has replaced.
        if imported and given not in managed and (given or not managed):
            self._plan_import(desired, imported, given if given and given.parent is parent else None, managed)
        elif matches:
            actual = self._only(desired, matches)
            self._plan_update(desired, actual, compared[actual])
        elif name_clashes := self._name_clashes(desired, parent):
            # The rules of a group, say, are the group itself under another key.
            is_its_parent = parent is not None and name_clashes[0].id == parent.id in self.overrides.imports.values()
            self._plan_adoption(desired, name_clashes, allowed=self._adopt or is_its_parent)
        else:
            forcing = forced[managed[0]] if managed else []
            note = f"replaces {managed[0].id}" if managed else ""
            self.changes.append(
                Change("create", kind, desired.key, desired.name, desired, None, forcing, note, bool(forcing))
            )

    def _only(self, desired: Desired, matches: list[Actual]) -> Actual:
        named = [one for one in matches if one.name == desired.name]
        if len(matches) > 1 and len(named) != 1:
            self._refuse_duplicates(desired.key, matches)
        actual = (named or matches)[0]
        self._copies.update(one for one in matches if one is not actual)
        return actual

    def _refuse_duplicates(self, key: str, duplicates: list[Actual]) -> None:
        self.refuse(
            key, f"{_ids(duplicates)} all carry this key. Delete the extra ones, or remove their groundwork tags"
        )

    def _name_clashes(self, desired: Desired, parent: Actual | None) -> list[Actual]:
        named = self._by_name[desired.kind, parent, desired.name.casefold()]
        others = [one for one in named if one.usable and self.scope.key_of(one) != desired.key]
        return [one for one in others if desired.kind.takes_the_name(one, desired)]

    def _plan_import(self, desired: Desired, id_: str, given: Actual | None, managed: list[Actual]) -> None:
        label = desired.kind.label
        if not given or not given.usable:
            self.refuse(
                desired.key,
                f"groundwork_import gives {id_}, and no such {label} exists where this one would be created",
            )
        elif managed:
            self.refuse(
                desired.key, f"groundwork_import gives {id_}, but this key is taken by the managed {_ids(managed)}"
            )
        elif given in self.current.values():
            self.refuse(desired.key, f"groundwork_import gives {id_}, which another key takes over already")
        elif given.name.casefold() != desired.name.casefold() and not desired.kind.importable:
            self.refuse(
                desired.key, f'groundwork_import gives "{given.name}", and this {label} must be "{desired.name}"'
            )
        else:
            self._plan_adoption(desired, [given], allowed=True)

    def _plan_adoption(self, desired: Desired, name_clashes: list[Actual], *, allowed: bool) -> None:
        actual = name_clashes[0]
        what = f'{desired.kind.label} "{actual.name}"'
        if len(name_clashes) > 1:
            self.refuse(
                desired.key,
                f"{what} exists more than once, and groundwork manages none: {_ids(name_clashes)}."
                " Choose another name, or name the right one in groundwork_import",
            )
        elif actual.owner:
            whose = f", as {actual.key}. Was that stack renamed?" if actual.key else "."
            way_out = "Choose another name, or destroy that stack first"
            self.refuse(desired.key, f"{what} ({actual.id}) belongs to {actual.owner}{whose} {way_out}")
        else:
            found = desired.kind.compare(actual, desired)
            if not allowed:
                self.refuse(
                    desired.key,
                    f"{what} ({actual.id}) is not managed by groundwork. groundwork_adopt: true takes it over in place",
                )
            elif forcing := _touching(desired.kind.replaced_by, found):
                self.refuse(
                    desired.key,
                    "an adoption never replaces a resource. First run with the inputs that built it"
                    f" ({describe(forcing)})",
                )
            elif forcing := _touching(desired.kind.disturbed_by, found):
                self.refuse(
                    desired.key,
                    "an adoption never restarts a resource. First run with inputs that leave it as it is"
                    f" ({describe(forcing)})",
                )
            self._plan_update(desired, actual, found, takes_over=True)

    def _plan_update(
        self, desired: Desired, actual: Actual, found: list[Difference], *, takes_over: bool = False
    ) -> None:
        self.current[desired.key] = actual
        if fixed := _touching(desired.kind.fixed, found):
            self.refuse(
                desired.key, f"{describe(fixed)} can't be changed. Put the input back, or destroy and build again"
            )
        if actual.state is State.BUSY:
            found = [*found, Difference(("state",), actual.status, "ready", minor=True)]
        if found:
            self._about_to_change[actual] = desired.kind.outputs_changed_by({one.path[0] for one in found})
            note = f"takes over {actual.id}" if takes_over else ""
            change = Change(
                "update", desired.kind, desired.key, desired.name, desired, actual, found, note, takes_over=takes_over
            )
            self.changes.append(change)

    def _plan_deletions(self) -> None:
        kept = set(self.current.values()) - self._handed_back
        for (kind, _, key), group in reversed(self._by_key.items()):
            going = [one for one in group if one not in kept and not {one, one.parent} & self._copies]
            if key is None or not going:
                continue
            if self.overrides.only and key not in self.chosen:
                if key not in self.declared and kind.other_names(key) and self.entries_for("only", kind, key):
                    note = "no longer in the inputs, and not removed, since groundwork_only prunes nothing"
                    self.held.append(Change("delete", kind, key, going[0].name, None, going[0], note=note))
                continue
            live = [one for one in going if one.usable]
            has_copies = kind.replacement_keeps_name and len({one.name for one in live}) > 1
            if has_copies or (len(live) > 1 and not kind.replaced_by):
                self._refuse_duplicates(key, live)
            for one in going:
                forcing = self._outdated.get(one, [])
                note = "replaced" if forcing else "" if one.usable else one.status
                self.changes.append(Change("delete", kind, key, one.name, None, one, forcing, note, bool(forcing)))


def _compared_if_possible(actual: Actual, desired: Desired) -> list[Difference]:
    """A hotfix may have left it in a state from which the inputs can't be applied."""
    try:
        return desired.kind.compare(actual, desired)
    except GroundworkError:
        return [UNKNOWN_CONTENT]


def _touching(fields: tuple[str, ...], found: list[Difference]) -> list[Difference]:
    return [difference for difference in found if difference.path[0] in fields or difference.field in fields]


def _ids(found: list[Actual]) -> str:
    return " and ".join(one.id for one in found)
