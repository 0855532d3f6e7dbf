"""An auth mount of type kubernetes. Its description names the owner, for itself and for what is in it."""

from __future__ import annotations

import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from ..ownership import OWNER
from ..reconcile.differences import Difference, differences
from ..reconcile.model import Actual, Change, Desired, Kind, Scope
from .client import Denied, Json, Needs, Refused, Vault

TYPE = "kubernetes"
# A digest of the reviewer's token, which Vault never gives back.
REVIEWER = "groundwork-reviewer"
# The names of the managed roles, with commas between.
ROLES = "groundwork-roles"
_MARK = re.compile(rf"({OWNER}|{REVIEWER}|{ROLES})=(\S+)")


def marks_in(text: str) -> dict[str, str]:
    return {name: unquote(value) for name, value in _MARK.findall(text)}


def marked(text: str, marks: dict[str, str]) -> str:
    """The text with these marks set, and other words kept. An empty one is removed."""
    words = [f"{name}={quote(value, safe='/,')}" for name, value in (marks_in(text) | marks).items() if value]
    return " ".join([*_MARK.sub("", text).split(), *words])


def roles_of(mount: Actual) -> set[str]:
    return set(filter(None, mount.data["marks"].get(ROLES, "").split(",")))


class Named(Kind):
    """One resource with a given name. No other is looked for: two stacks that share a Vault may share an owner."""

    key: str

    def __init__(self, vault: Vault, scope: Scope, name: str, *, may_be_denied: bool) -> None:
        self.vault, self.scope, self.name = vault, scope, name
        self._may_be_denied = may_be_denied

    def fetch(self) -> Actual | None:
        raise NotImplementedError

    def find(self, parent: Actual | None) -> list[Actual]:
        try:
            return [found] if (found := self.fetch()) else []
        except Denied:
            if self._may_be_denied:
                return []
            raise

    def found(self, path: str, owner: str | None, data: Json) -> Actual:
        key = self.scope.full_key(self.key) if owner == self.scope.owner else None
        return Actual(self, path, self.name, owner, key, data)

    def fresh(self) -> Actual:
        if found := self.fetch():
            return found
        raise Refused(f"the {self.label} {self.name} is gone", 404, {})


class Mount(Named):
    label = "Vault auth mount"
    service_lost = "the cluster's pods can no longer sign in to Vault"
    key = "mount"
    fixed = ("type",)

    def __init__(
        self, vault: Vault, scope: Scope, name: str, *, may_be_denied: bool, allow_delete: Collection[str]
    ) -> None:
        super().__init__(vault, scope, name, may_be_denied=may_be_denied)
        self._allow_delete = allow_delete
        self._path = f"sys/auth/{name}"
        self.needs_to_mark: Needs = {f"{self._path}/tune": ("update", "sudo")}

    def fetch(self) -> Actual | None:
        try:
            data = self.vault.call("GET", self._path)
        except Refused as error:
            if error.status == 400 and error.says("No auth engine at"):
                return None
            raise
        marks = marks_in(data["description"])
        return self.found(f"auth/{self.name}", marks.get(OWNER), data | {"marks": marks})

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        return differences({"type": actual.data["type"], OWNER: actual.owner}, {"type": TYPE, OWNER: self.scope.owner})

    def validate(self, change: Change) -> list[str]:
        if change.action == "update":
            return self.vault.lacking(self.needs_to_mark)
        if change.actual is None:
            return self.vault.lacking({self._path: ("update", "sudo")})
        return self.vault.lacking({self._path: ("delete", "sudo")}) + self._others_roles(change.actual)

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        try:
            self.vault.call("POST", self._path, {"type": TYPE, "description": marked("", {OWNER: self.scope.owner})})
        except Refused as error:
            # A request whose reply was lost is sent again, and then finds its own work.
            found = self.fetch() if error.status == 400 else None
            if not found or found.owner != self.scope.owner:
                raise
        return self.fresh()

    def update(self, actual: Actual, desired: Desired) -> Actual:
        self.mark({OWNER: self.scope.owner})
        return self.fresh()

    def delete(self, actual: Actual) -> None:
        self.vault.call("DELETE", self._path)

    def disown(self, actual: Actual) -> None:
        self.mark(dict.fromkeys((OWNER, REVIEWER, ROLES), ""))

    def mark(self, marks: dict[str, str]) -> None:
        old = self.fresh().data["description"]
        if (new := marked(old, marks)) != old:
            self.vault.call("POST", f"{self._path}/tune", {"description": new})

    def _others_roles(self, mount: Actual) -> list[str]:
        """Not a `loss`, which a destroy always allows: these roles are other people's."""
        key = self.scope.full_key(self.key)
        if key in self._allow_delete:
            return []
        try:
            listing = self.vault.get(f"{mount.id}/role", list="true")
        except Denied as error:
            return [f"{error}. Without that right, the run can't see whether other people's roles would be deleted"]
        others = ", ".join(sorted(set(listing["keys"] if listing else ()) - roles_of(mount)))
        way_out = f"To allow that, list {key} in groundwork_allow_delete"
        return [f"would be deleted with roles that groundwork does not manage: {others}. {way_out}"] if others else []
