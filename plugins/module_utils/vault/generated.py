"""A KV secret with a value that we make once, and from then on only read."""

from __future__ import annotations

from ..marks import KEY, OWNER, is_ours, owner_tags, select
from ..passwords import random_text
from ..reconcile.differences import Difference, differences, stated
from ..reconcile.model import Change, Found, Kind, Scope, Want
from .client import Needs, Refused
from .kv import Place, Store, is_filled


class Generated(Kind):
    label = "Vault secret"
    replaced_by = ("place",)
    holds = "all its versions"
    shown = ("field",)
    releasable = True

    def __init__(self, store: Store, scope: Scope) -> None:
        self._store, self._vault, self._scope = store, store.vault, scope
        # What is at each place that was looked at. A mount is never searched, which few tokens may do.
        self.seen: dict[Place, Found] = {}

    def look_at(self, place: Place, *, wanted: bool) -> None:
        if (metadata := self._store.metadata(place)) is None:
            return
        marks = metadata["custom_metadata"] or {}
        data = {"place": place, "marks": marks}
        if wanted:
            data["fields"], data["version"] = self._store.latest(place)
        self.seen[place] = Found(self, str(place), str(place), marks.get(OWNER), marks.get(KEY), data)

    def find(self, parent: Found | None) -> list[Found]:
        return sorted(self.seen.values(), key=lambda found: found.name)

    def takes_the_name(self, found: Found, want: Want) -> bool:
        return found.name == want.name

    def compare(self, have: Found, want: Want) -> list[Difference]:
        if have.name != want.name:
            return [Difference(("place",), have.name, want.name)]
        found = self._unmarked(have, want)
        return found if self._has_value(have, want) else [*found, Difference(("value",), None, "(generated)")]

    def objections(self, change: Change) -> list[str]:
        have, want = change.have, change.want
        if want is None:
            assert have
            return self._vault.lacking({have.data["place"].metadata: ("delete",)})
        place = want.fields["place"]
        needs: Needs = {}
        if have is None or self._unmarked(have, want):
            needs[place.metadata] = ("update" if have else "create",)
        if have is None or not self._has_value(have, want):
            # Once the metadata is there, even the first version is an update.
            needs[place.data] = ("read", "update")
        return self._vault.lacking(needs)

    def create(self, want: Want, parent: Found | None) -> Found:
        return self._mark(want, {})

    def update(self, have: Found, want: Want) -> Found:
        if self._unmarked(have, want):
            have = self._mark(want, have.data["marks"])
        if self._has_value(have, want):
            return have
        value = random_text(want.fields["length"])
        self._vault.secrets.add(value)
        fields = have.data["fields"] | {want.fields["field"]: value}
        try:
            self._vault.call(
                "POST", have.data["place"].data, {"data": fields, "options": {"cas": have.data["version"]}}
            )
        except Refused as error:
            # Somebody was quicker, or the reply to our own write was lost. Either value will do.
            if not error.says("check-and-set") or not self._has_value(self._fresh(want), want):
                raise
        return self._fresh(want)

    def delete(self, found: Found) -> None:
        self._vault.call("DELETE", found.data["place"].metadata)

    def release(self, found: Found) -> None:
        others = select(found.data["marks"], lambda name: not is_ours(name))
        self._vault.call("POST", found.data["place"].metadata, {"custom_metadata": others})

    def _mark(self, want: Want, others: dict[str, str]) -> Found:
        marks = others | owner_tags(self._scope, want.key)
        self._vault.call("POST", want.fields["place"].metadata, {"custom_metadata": marks})
        return self._fresh(want)

    def _fresh(self, want: Want) -> Found:
        self.look_at(want.fields["place"], wanted=True)
        return self.seen[want.fields["place"]]

    def _unmarked(self, have: Found, want: Want) -> list[Difference]:
        marks = owner_tags(self._scope, want.key)
        return differences(stated(have.data["marks"], marks), marks)

    def _has_value(self, have: Found, want: Want) -> bool:
        return is_filled(have.data["fields"], want.fields["field"])
