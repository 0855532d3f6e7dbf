"""Comparing and writing an OCI resource that carries ownership tags, and keeping what others added to it."""

from __future__ import annotations

import json
from abc import ABC
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from .. import ownership
from ..reconcile.differences import Difference, differences, projected
from ..reconcile.model import Actual, Change, Desired, Fields
from .defined_tags import flat_tags, nested_tags, respell
from .lifecycle import Lifecycle

TAG_FIELDS = ("freeformTags", "definedTags")
MAX_FREEFORM_TAGS = 10
MAX_TAG_BYTES = 5120


class Resource(Lifecycle, ABC):
    importable = True
    # Sent by update_NOUN, beside the tags.
    editable: ClassVar[tuple[str, ...]] = ("displayName",)
    # Mappings and lists in which others may have entries too. The managed ones are listed in a tag.
    shared: ClassVar[tuple[str, ...]] = ()

    def declare(self, key: str, name: str, fields: Fields, **relations: Any) -> Desired:
        params = self.cloud.params
        tags = {"freeformTags": params["freeform_tags"], "definedTags": flat_tags(params["defined_tags"])}
        return Desired(self, key, name, {self.name_field: name, **tags, **fields}, **relations)

    def own_tags(self, desired: Desired) -> dict[str, str]:
        return ownership.owner_tags(self.cloud.scope, desired.key)

    def own_entries(self, desired: Desired) -> set[str]:
        """Marks of what a later run must know and can't read. They are listed with the managed entries."""
        return set()

    def view(self, actual: Actual, desired: Desired) -> Fields:
        """Those fields whose desired form is not the API's, in the desired form."""
        return {}

    def body(self, fields: Fields, actual: Actual | None) -> Fields:
        """The given fields in the API's form: all for a new resource, the changed ones for `have`."""
        return fields

    def without_marks(self, actual: Actual) -> Fields:
        """Those fields that hold ownership markers beside the tags, in the API's form and without them."""
        return {}

    def update_entries(self, actual: Actual, desired: Desired, changed: set[str]) -> None:
        """Change the fields that have calls of their own."""

    def placement(self, parent: Actual | None) -> Fields:
        return {"compartmentId": self.cloud.compartment}

    def send_create(self, body: Fields, parent: Actual | None) -> Fields:
        return self.cloud.call_with_token(self.service, f"create_{self.noun}", body).data

    def send_update(self, actual: Actual, body: Fields, etag: str | None) -> Any:
        return self.cloud.once(self.service, f"update_{self.noun}", *self.address(actual), body, if_match=etag)

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        expected, live = self._marked(desired), self._live(actual, desired)
        managed = {name: self.managed(actual, name, live, expected) for name in self._shared}
        found = differences(projected(live, expected) | managed, expected)
        is_early = not self.cloud.params["wait"] and self.cloud.params.get("first_defined_tags") is not None
        if is_early and any(one.path[0] == "definedTags" for one in found):
            # An early start has just the first of the tags, and must not remove the others.
            return []
        return [replace(one, minor=one.path == ("freeformTags", ownership.ENTRIES)) for one in found]

    def managed(self, actual: Actual, name: str, live: Fields, desired: Fields) -> Any:
        """The entries of a shared field that are desired, or that an earlier run put there."""
        tags = actual.data.get("freeformTags") or {}
        entries = ownership.managed_entries(name, live.get(name) or type(desired[name])(), desired[name], tags)
        if isinstance(entries, dict):
            return {key: projected(value, desired[name].get(key)) for key, value in entries.items()}
        return entries

    def validate(self, change: Change) -> list[str]:
        if change.desired is None:
            return []
        tags = self._marked(change.desired)["freeformTags"]
        if errors := ownership.too_many_entries(tags):
            return errors
        if change.actual:
            tags = self.merged(change.actual, change.desired, ["freeformTags"])["freeformTags"]
        if (size := len(json.dumps([tags, nested_tags(change.desired.fields["definedTags"])]))) > MAX_TAG_BYTES:
            return [f"its tags would take {size} bytes, and OCI allows {MAX_TAG_BYTES}"]
        if len(tags) > MAX_FREEFORM_TAGS:
            return [f"it would have {len(tags)} free-form tags with groundwork's, and OCI allows {MAX_FREEFORM_TAGS}"]
        return []

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        body = self.placement(parent) | self._api_form(self._marked(desired), None)
        return self.as_actual(self.once_tags_are_accepted(lambda: self.send_create(body, parent)), parent)

    def update(self, actual: Actual, desired: Desired) -> Actual:
        # The marks come before the entries they stand for and go after them, so a killed run leaves none unmarked.
        if self._to_put(actual, desired):
            actual = self._put(actual, desired)
        if changed := {difference.path[0] for difference in self.compare(actual, desired)}:
            self.update_entries(actual, desired, changed)
            actual = self._put(actual, desired)
        return actual

    def disown(self, actual: Actual) -> None:
        def attempt() -> Any:
            fresh, etag = self.ready(actual)
            tags = ownership.select(
                fresh.data.get("freeformTags") or {}, lambda name: not ownership.is_ownership_tag(name)
            )
            return self.send_update(fresh, self.without_marks(fresh) | {"freeformTags": tags}, etag)

        self.finish(self.cloud.retrying(attempt))

    def put_own_tag(self, actual: Actual, name: str, change: Callable[[str], str]) -> None:
        """Change a free-form tag that no comparison looks at. Empty text stands for no tag."""

        def attempt() -> Any:
            fresh, etag = self.ready(actual)
            tags = dict(fresh.data.get("freeformTags") or {})
            old = tags.pop(name, "")
            if (new := change(old)) == old:
                return None
            return self.send_update(fresh, {"freeformTags": tags | ({name: new} if new else {})}, etag)

        self.finish(self.cloud.retrying(attempt))

    def outdated(self, actual: Actual, desired: Desired, name: str) -> Any:
        """The managed entries of a shared field that are no longer desired."""
        managed = self.managed(actual, name, self._live(actual, desired), desired.fields)
        return ownership.select(managed, lambda entry: entry not in desired.fields[name])

    @property
    def _shared(self) -> tuple[str, ...]:
        return TAG_FIELDS + self.shared

    def _to_put(self, actual: Actual, desired: Desired) -> Fields:
        changed = {difference.path[0] for difference in self.compare(actual, desired)} & {*TAG_FIELDS, *self.editable}
        fields = self.merged(actual, desired, sorted(changed))
        if fields.get("freeformTags") == actual.data.get("freeformTags"):
            fields.pop("freeformTags", None)
        return fields

    def _put(self, actual: Actual, desired: Desired) -> Actual:
        """Read, merge and write back. The etag turns a race with another writer into a second attempt."""

        def attempt() -> tuple[Actual, Any]:
            fresh, etag = self.ready(actual)
            fresh.data |= self.details(fresh)
            fields = self._to_put(fresh, desired)
            return fresh, self.send_update(fresh, self._api_form(fields, fresh), etag) if fields else None

        fresh, response = self.once_tags_are_accepted(lambda: self.cloud.retrying(attempt))
        if response is None:
            return fresh
        self.finish(response)
        return self.wait_until_ready(actual)

    def merged(self, actual: Actual, desired: Desired, names: list[str]) -> Fields:
        """The desired values of these fields, with other people's entries kept."""
        own_calls = [name for name in self.shared if name not in self.editable]
        lingering = {
            ownership.entry_mark(name, entry) for name in own_calls for entry in self.outdated(actual, desired, name)
        }
        expected, live = self._marked(desired, lingering), self._live(actual, desired)
        merged = {name: expected[name] for name in names}
        for name in set(names) & set(self._shared):
            managed = self.managed(actual, name, live, expected)
            foreign = ownership.select(
                live.get(name) or type(managed)(), lambda entry, managed=managed: entry not in managed
            )
            merged[name] = foreign | expected[name] if isinstance(foreign, dict) else expected[name] + foreign
        return merged

    def _marked(self, desired: Desired, lingering: set[str] | None = None) -> Fields:
        """The desired fields with the ownership tags among the free-form ones."""
        listed = {ownership.entry_mark(name, entry) for name in self._shared for entry in desired.fields[name]}
        listed |= self.own_entries(desired) | (lingering or set())
        listed |= {ownership.entry_mark("marks", mark) for mark in self.cloud.params["marks"]}
        tags = desired.fields["freeformTags"] | self.own_tags(desired)
        return desired.fields | {"freeformTags": tags | ownership.entries_tag(listed)}

    def _live(self, actual: Actual, desired: Desired) -> Fields:
        defined = respell(flat_tags(actual.data.get("definedTags")), desired.fields["definedTags"])
        return actual.data | {"definedTags": defined} | self.view(actual, desired)

    def _api_form(self, fields: Fields, actual: Actual | None) -> Fields:
        if "definedTags" in fields:
            fields = fields | {"definedTags": nested_tags(fields["definedTags"])}
        return self.body(dict(fields), actual)
