"""What the core works with: the desired and the actual resources, and what a kind of resource must provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any, ClassVar

from .differences import Difference

Fields = dict[str, Any]


@dataclass(frozen=True)
class Scope:
    """The resources that one module call answers for."""

    owner: str
    part: str

    def full_key(self, key: str) -> str:
        return f"{self.part}/{key}"

    def key_of(self, actual: Actual) -> str | None:
        """The resource's key within the part, or None if this owner and part do not manage it."""
        prefix = self.full_key("")
        if actual.owner == self.owner and actual.key and actual.key.startswith(prefix):
            return actual.key.removeprefix(prefix)
        return None


@dataclass(frozen=True)
class Desired:
    kind: Kind
    key: str
    name: str
    # May hold a Ref to another desired resource, which then comes first.
    fields: Fields = field(default_factory=dict)
    parent: str | None = None
    after: tuple[str, ...] = ()
    # Set for an existing resource that the user names. It is looked up and never changed.
    existing_id: str | None = None


class State(Enum):
    READY = "ready"
    BUSY = "busy"
    FAILED = "failed"
    DYING = "dying"


@dataclass(eq=False)
class Actual:
    kind: Kind
    id: str
    name: str
    owner: str | None
    key: str | None
    data: Fields
    parent: Actual | None = None
    state: State = State.READY
    # The state in the cloud's own word.
    status: str = ""

    @property
    def usable(self) -> bool:
        return self.state in (State.READY, State.BUSY)


class Impact(StrEnum):
    """What a reader of a plan must not miss. Saved plans store these words."""

    DATA = "data"
    NODES = "nodes"
    RESTART = "restart"
    EXPOSURE = "exposure"
    OUTAGE = "outage"
    PROTECTION = "protection"
    PENDING = "pending"


@dataclass(frozen=True)
class Consequence:
    impact: Impact
    # It follows the resource's key, as in "replaces its 12 nodes, 33% at a time".
    text: str


@dataclass(frozen=True)
class ObjectChange:
    """A write to one of the Kubernetes objects that a resource consists of. Saved plans store these words."""

    action: str  # create, update, delete or hook
    api_version: str
    kind: str
    # Empty for an object of the whole cluster.
    namespace: str
    name: str
    # Fit to be shown: no secret is in them.
    differences: tuple[Difference, ...] = ()
    # Only for people to read.
    note: str = ""
    # A digest of what it is to hold, without what is secret or is made anew by each render.
    seal: str | None = None
    # Set if it got no dry run, so that its differences lack what the server fills in.
    estimated: bool = False


@dataclass(eq=False)
class Change:
    action: str  # create, update, delete or forget
    kind: Kind
    key: str
    name: str
    desired: Desired | None = None
    actual: Actual | None = None
    differences: list[Difference] = field(default_factory=list)
    # Only for people to read. No decision may rest on it.
    note: str = ""
    # Set on both halves of a replacement: the creation of the new one, and the deletion of the old one.
    replacement: bool = False
    # Set if the resource had no owner before this change.
    takes_over: bool = False
    consequences: list[Consequence] = field(default_factory=list)
    # More about a new resource than its fields say.
    details: Fields = field(default_factory=dict)
    objects: list[ObjectChange] = field(default_factory=list)
    # Set if what comes before it in the run may still change its objects.
    provisional: bool = False
    # How long it took, once it is done or has failed.
    seconds: float | None = None
    # Set if it was begun and not finished, so that any part of it may have been made.
    failed: bool = False

    @property
    def phase(self) -> str:
        return "apply" if self.action in ("create", "update") else "prune"

    def add_notes(self, *notes: str) -> None:
        self.note = "; ".join(filter(None, [self.note, *notes]))


class EarlyStart(Enum):
    """When a call with `wait: false` may create a resource."""

    # Once all that it refers to is ready.
    WHEN_READY = auto()
    # While that is still being created, since the create call leaves those references out.
    AT_ONCE = auto()
    # It needs something done between two calls of the module.
    NEVER = auto()


class Kind(ABC):
    """One kind of resource. It needs a `label` and the first four methods, and all the rest is optional."""

    # Required

    label: ClassVar[str]

    @abstractmethod
    def find(self, parent: Actual | None) -> list[Actual]:
        """Every resource of this kind in the place where a managed one would be, whoever owns it."""

    @abstractmethod
    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        """How it differs in the managed fields, the ownership tags included."""

    @abstractmethod
    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        """Start it, with its ownership tags in the same call. What this leaves out, `update` adds."""

    @abstractmethod
    def delete(self, actual: Actual) -> None:
        """Delete it, or join a deletion that is under way, and wait until it is gone."""

    # Changing

    # A change to one of these fields creates a replacement, and the old resource is deleted in the prune.
    replaced_by: ClassVar[tuple[str, ...]] = ()
    # If so, a resource with the same ownership tags and another name is a copy, such as a restored backup.
    replacement_keeps_name: ClassVar[bool] = False
    # A change to one of these is refused, since no replacement could exist beside the old resource.
    fixed: ClassVar[tuple[str, ...]] = ()

    def update(self, actual: Actual, desired: Desired) -> Actual:
        """Make it as desired, and wait for that. Needed if `compare` can find a difference in any other field."""
        raise NotImplementedError(f"a {self.label} can't be updated")

    # Finding

    # It is listed under each resource of this kind.
    parent: ClassVar[type[Kind] | None] = None

    def read(self, actual: Actual) -> None:  # noqa: B027
        """Add to `actual.data` what the listing leaves out."""

    def list_again(self, parent: Actual | None) -> list[Actual] | None:
        """A fresh listing, for a kind whose server accepts a duplicate of the same name."""
        return None

    def other_names(self, key: str) -> tuple[str, ...]:
        """What users may call it, beside its full key."""
        return ()

    # Waiting

    # It is ready within seconds, so `wait: false` finishes it and goes on to what needs it.
    fast: ClassVar[bool] = False
    early_start: ClassVar[EarlyStart] = EarlyStart.WHEN_READY

    def wait_until_ready(self, actual: Actual) -> Actual:
        """Returns it, read again."""
        return actual

    # Outputs

    # What other resources and the module's result can know about it.
    outputs: ClassVar[tuple[str, ...]] = ("id",)

    def output(self, actual: Actual, name: str) -> Any:
        """One of `outputs`, or None while it is not known."""
        return actual.id if name == "id" else actual.data.get(name)

    def outputs_changed_by(self, changed: set[str]) -> tuple[str, ...]:
        """The outputs that are not known until an update of these fields is done."""
        return ()

    # Refusing

    # What is lost with it. If this is set, a deletion needs `allow_delete`.
    data_at_risk: ClassVar[str] = ""

    def validate(self, change: Change) -> list[str]:
        """Why the server would refuse this change, where that can be known before the first write.

        It may add what it learns on the way to the change's note and details.
        """
        return []

    def needs(self, change: Change) -> dict[str, int]:
        """How much more it takes of what the account has quotas for. A stack adds that up for all its parts."""
        return {}

    def loss(self, change: Change) -> str:
        """What this change would destroy, if that needs `allow_delete`."""
        return f"would be deleted with {self.data_at_risk}" if change.action == "delete" and self.data_at_risk else ""

    # What a plan says

    # The fields that are shown for a new resource.
    shown: ClassVar[tuple[str, ...]] = ()
    # What stops, and what is no longer guarded, if it is deleted and not replaced. Each follows the resource's key.
    service_lost: ClassVar[str] = ""
    protection_lost: ClassVar[str] = ""
    # The switches and lists of which less is less safe.
    safeguards: ClassVar[tuple[str, ...]] = ()

    def consequences(self, change: Change) -> list[Consequence]:
        """What this change does to nodes, running programs and open ports. A `loss` is listed without being here."""
        return []

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        """What every plan should say of a desired resource, changed or not. Each follows the resource's key."""
        return []

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        """What others added to it, which a run keeps. Each follows the resource's key. Asked only on request."""
        return []

    # Binding a run to its plan

    def content(self, desired: Desired) -> Any:
        """All that it should contain. An approved plan stores a digest of this."""
        return desired.fields

    def is_confidential(self, desired: Desired) -> bool:
        """Whether the content may have a password that a person chose, which a fast digest would let one guess."""
        return False

    def revision(self, actual: Actual) -> object:
        """For a kind whose old values a plan hides: something that differs after each write. It is never shown."""
        return None

    # The order of deletions

    # Kinds that can't be deleted while this one uses them, beside the parent.
    uses: ClassVar[tuple[type[Kind], ...]] = ()

    def goes_before(self, actual: Actual, other: Actual) -> bool:
        """Whether the deletion of `other`, which is of a kind in `uses`, must wait for this one's."""
        return True

    def rank(self, actual: Actual) -> int:
        """Among resources of one kind, those of a higher rank are deleted first."""
        return 0

    def prepare_deletion(self, actual: Actual) -> None:  # noqa: B027
        """Called for all resources that will be deleted, before any is."""

    def start_deletion(self, actual: Actual) -> None:
        """The same as `delete`, but it need not wait."""
        self.delete(actual)

    # Adopting, importing, holding and forgetting

    # A change to one of these fields restarts something, so it is refused during an adoption.
    disturbed_by: ClassVar[tuple[str, ...]] = ()
    # Whether a resource with another name can be imported as the desired one.
    importable: ClassVar[bool] = False
    # True if no other part is built on it, so that a hold can keep it from being created.
    may_stay_missing: ClassVar[bool] = False

    def takes_the_name(self, actual: Actual, desired: Desired) -> bool:
        """Whether a resource of the same name is where the desired one would be."""
        return True

    def may_use(self, actual: Actual, other: Actual) -> bool:
        """Whether `other` must stay when this one is held or forgotten. False only if that is surely not so."""
        return isinstance(other.kind, self.uses) or (other.kind is self and self.rank(other) < self.rank(actual))

    def disown(self, actual: Actual) -> None:  # noqa: B027
        """Remove the ownership tags and change nothing else. The owner's goes last, so that a killed run is finished.

        A kind without this method is forgotten only with its parent.
        """
