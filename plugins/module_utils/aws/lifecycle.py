"""Finding an AWS resource, waiting for it and deleting it."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, ClassVar

from .. import ownership
from ..errors import GroundworkError
from ..reconcile.model import Actual, Fields, Kind, State
from ..reconcile.overrides import imports_of
from ..reconcile.parallel import side_by_side
from ..waiting import Forecaster, NotYet, after_its_turn
from .cloud import LAG_SECONDS, Cloud
from .errors import AwsError
from .tags import Tags, as_mapping

# What Terraform appends to a name_prefix.
_GENERATED_SUFFIX = re.compile(r"-?\d{18}[0-9a-f]{8}$")


def without_suffix(name: str) -> str:
    return _GENERATED_SUFFIX.sub("", name)


def offered(cloud: Cloud, service: str, operation: str, key: str, **arguments: Any) -> list[Any]:
    """What AWS has on offer. No run changes that, so it is read once for all of a run's calls."""
    ask = partial(cloud.items, service, operation, key, **arguments)
    return cloud.runtime.shared((cloud.sign_in, cloud.region, service, operation, key, repr(arguments)), ask)


class Lifecycle(Kind, ABC):
    fast = True
    replacement_keeps_name = True
    service: ClassVar[str]
    # Where the API's description of one holds these.
    id_field: ClassVar[str]
    name_field: ClassVar[str] = ""
    status_field: ClassVar[str] = ""
    tags_field: ClassVar[str] = "Tags"
    # Any other status means ready.
    busy: ClassVar[tuple[str, ...]] = ()
    failed: ClassVar[tuple[str, ...]] = ()
    dying: ClassVar[tuple[str, ...]] = ("deleting",)
    gone: ClassVar[tuple[str, ...]] = ("deleted",)
    # The API's field for each of `outputs`.
    output_fields: ClassVar[dict[str, str]] = {}
    # Its deletion takes only its id, so it is not read again first.
    deleted_by_id: ClassVar[bool] = False
    # By action. It is looked at most often around then.
    usual_seconds: ClassVar[dict[str, int]] = {}

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.call = partial(cloud.call, self.service)
        self.call_once = partial(cloud.call_once, self.service)
        self.get = partial(cloud.get, self.service)
        self.items = partial(cloud.items, self.service)
        self.forecast = Forecaster(self.usual_seconds, cloud.runtime.under_way)
        # What was listed right after its create, so that `settle` need not fetch it again.
        self.just_listed: set[Actual] = set()

    def offered(self, operation: str, key: str, **arguments: Any) -> list[Any]:
        return offered(self.cloud, self.service, operation, key, **arguments)

    @property
    def imports(self) -> dict[str, str]:
        return imports_of(self.cloud.scope, self.cloud.params)

    @abstractmethod
    def listed(self, parent: Actual | None) -> Iterable[Fields | None]:
        """The description, with its tags, of each one that is managed or has a desired name. More do no harm."""

    @abstractmethod
    def fetch(self, actual: Actual) -> Fields | None:
        """Its description with its tags, if it is there."""

    @abstractmethod
    def send_delete(self, actual: Actual) -> None:
        """May be called again after any error."""

    def glance(self, actual: Actual) -> Fields | None:
        """`fetch` for a wait, which needs no tags until it is ready."""
        return self.fetch(actual)

    def details(self, actual: Actual) -> Fields:
        """What takes further calls to learn."""
        return {}

    def look_up(self, given: str) -> Actual | None:
        """An existing one that the user names."""
        return self.fresh(Actual(self, given, given, None, None, {}))

    def why_unusable(self, existing: Actual) -> str:
        return "" if existing.usable else f"is {existing.status}"

    def name_of(self, data: Fields) -> str:
        return without_suffix(data[self.name_field]) if self.name_field else self.tags_of(data).get("Name", "")

    def status_of(self, data: Fields) -> str:
        return data.get(self.status_field, "")

    def trouble(self, data: Fields) -> str:
        """AWS's word on why it is not ready."""
        return ""

    def tags_of(self, data: Fields) -> Tags:
        return as_mapping(data.get(self.tags_field))

    def could_be_managed(self, name: str) -> bool:
        """For kinds whose listing has no tags, so that each costs a call."""
        return name.startswith(self.cloud.params["name_prefix"]) or name in self._other_names

    @cached_property
    def _other_names(self) -> set[str]:
        # What led the plan to one of another name, such as its database, may be gone by now.
        planned = [entry.get("id") or "" for entry in self.cloud.params["planned"] or []]
        return {id_.rpartition("/")[2] for id_ in (*self.imports.values(), *planned)}

    def imported_ids(self) -> set[str]:
        """Of this kind. Its listing knows only the ownership tags and the desired names."""
        return set()

    def fetch_each(self, ids: Iterable[str], parent: Actual | None = None) -> list[Fields | None]:
        return side_by_side(partial(self.fetch, Actual(self, one, one, None, None, {}, parent)) for one in ids)

    def as_actual(self, data: Fields, parent: Actual | None) -> Actual:
        tags, status = self.tags_of(data), self.status_of(data)
        states = ((self.busy, State.BUSY), (self.failed, State.FAILED), (self.dying + self.gone, State.DYING))
        state = next((state for words, state in states if status.lower() in words), State.READY)
        owner, key = tags.get(ownership.OWNER), tags.get(ownership.KEY)
        return Actual(self, data[self.id_field], self.name_of(data), owner, key, data, parent, state, status)

    def look(self, parent: Actual | None) -> list[Actual]:
        listed = list(filter(None, self.listed(parent)))
        listed += filter(None, self.fetch_each(self.imported_ids() - {data[self.id_field] for data in listed}, parent))
        return [self.as_actual(data, parent) for data in listed if self._is_there(data)]

    def find(self, parent: Actual | None) -> list[Actual]:
        # Remembered, so that a module may look before it declares its resources.
        return self.cloud.remember((self, parent, frozenset(self.imported_ids())), lambda: self.look(parent))

    def list_again(self, parent: Actual | None) -> list[Actual] | None:
        return None if self.name_field else self.look(parent)

    def managed(self, parent: Actual | None = None) -> list[Actual]:
        return [one for one in self.find(parent) if self.cloud.scope.key_of(one)]

    def named(self, name: str) -> Actual | None:
        return next((one for one in self.find(None) if one.name == name), None)

    def standing_for(self, key: str, name: str) -> Actual | None:
        """What will answer to this key. One that was imported has another name."""
        found, imported = self.find(None), self.imports.get(key)
        by_key = (one for one in found if one.id == imported or self.cloud.scope.key_of(one) == key)
        return self.named(name) or next(by_key, None)

    def read(self, actual: Actual) -> None:
        actual.data |= self.details(actual)
        judged = self.as_actual(actual.data, actual.parent)
        actual.state, actual.status = judged.state, judged.status

    def output(self, actual: Actual, name: str) -> Any:
        return actual.id if name == "id" else actual.data.get(self.output_fields[name])

    def fresh(self, actual: Actual) -> Actual | None:
        return self._if_there(self.fetch(actual), actual)

    def _if_there(self, data: Fields | None, actual: Actual) -> Actual | None:
        return self.as_actual(data, actual.parent) if data and self._is_there(data) else None

    def wait_until_ready(self, actual: Actual) -> Actual:
        what, forecast = f"{self.label} {actual.name}", self.forecast("create", actual.key)

        def visible() -> Actual:
            data = actual.data if actual in self.just_listed else self.glance(actual)
            self.just_listed.discard(actual)
            if not data:
                raise NotYet("AWS does not list it")
            # One that ended at once is still described for a while, with the reason.
            fresh = self.as_actual(data, actual.parent)
            try:
                if fresh.state is State.READY:
                    self.read(fresh)
            except AwsError as error:
                raise NotYet(error) if error.is_absence else error from None
            return fresh

        def ready() -> Actual:
            fresh = self.cloud.wait(what, visible, LAG_SECONDS)
            seen = ": ".join(filter(None, [fresh.status, self.trouble(fresh.data)]))
            if fresh.state is State.BUSY:
                raise NotYet(seen, forecast)
            if fresh.state is not State.READY:
                raise GroundworkError(f"{what} is {seen}")
            return fresh

        is_slow = actual.state is State.BUSY and not self.fast
        return self.cloud.wait(what, after_its_turn(forecast, actual.status, ready) if is_slow else ready)

    def start_deletion(self, actual: Actual) -> None:
        # After an error, even such a one is looked at.
        known = [actual] if self.deleted_by_id else []

        def start() -> None:
            fresh = known.pop() if known else self.fresh(actual)
            if fresh and fresh.state is not State.DYING:
                self.send_delete(fresh)

        self.cloud.patiently(f"the deletion of {self.label} {actual.name}", start)

    def delete(self, actual: Actual) -> None:
        def gone() -> None:
            if fresh := self._if_there(self.glance(actual), actual):
                if fresh.status.lower() == "delete_failed":
                    raise GroundworkError(f"it is {fresh.status}: {self.trouble(fresh.data)}")
                raise NotYet(fresh.status or "still listed", forecast)

        self.start_deletion(actual)
        forecast = self.forecast("delete", actual.key)
        self.cloud.wait(
            f"the deletion of {self.label} {actual.name}",
            gone if self.fast else after_its_turn(forecast, "deleting", gone),
        )

    def _is_there(self, data: Fields) -> bool:
        return self.status_of(data).lower() not in self.gone
