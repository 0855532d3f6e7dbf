"""A plain Kubernetes object, written by server-side apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

from ..errors import GroundworkError
from ..passwords import GENERATE, HTPASSWD, htpasswd, new_password
from ..reconcile.differences import UNKNOWN_CONTENT, Difference, projected
from ..reconcile.model import Actual, Change, Consequence, Desired, Kind, Scope
from ..reconcile.values import UNKNOWN, has_unknown
from ..redaction import MASK, Redactor
from ..waiting import NotYet, Waiter
from . import impacts, labels
from .additions import additions
from .applied import is_applied
from .catalog import CRD, Catalog, annotations_of, group_of, is_built_in, key_of
from .changed_paths import ABSENT, changed_paths
from .claim import Claim
from .cluster import APPLY, Object, Refused
from .listings import read_all
from .own_namespaces import valid_names
from .part_index import MARKS, PartIndex
from .readiness import has_condition
from .removal import data_lost_with, instances, wait_until_gone
from .secrets import contents, decoded, encoded, require_known, resolved
from .volumes import claims_lost_by_scaling, must_be_made_anew

# An annotation with the keys of a Secret that groundwork generated, and so could not generate again.
GENERATED = "groundwork-generated"
WEBHOOKS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "APIService")
_BY_THE_SERVER = ("managedFields", "resourceVersion", "generation")
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


class KubeObject(Kind):
    label = "object"
    may_stay_missing = True
    # Whether a plan says that the server could not judge a new object yet.
    notes_unvalidated: ClassVar[bool] = True

    def __init__(self, catalog: Catalog, scope: Scope, desired: Sequence[Object]) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._scope = scope
        self._desired = {key_of(one): one for one in desired}
        self._manager = f"groundwork-{scope.owner}-{scope.part}"[:128]
        self._secrets: set[str] = set()
        # By key, the object as the last dry run would leave it.
        self._foreseen: dict[str, Object] = {}
        self.claim = Claim(catalog.cluster, scope)
        self._index = PartIndex(catalog, scope, self._desired)
        self._live: list[Object] = []
        self._cluster.work_in(valid_names(one["metadata"].get("namespace") for one in desired))
        self._timeout = self._cluster.params["wait_timeout"]

    def find(self, parent: Actual | None) -> list[Actual]:
        going = self._cluster.terminating_namespaces
        # The desired ones in their own API version, whoever owns them.
        self._live = self._read(one for one in self._desired.values() if one["metadata"].get("namespace") not in going)
        others = {key: one for one in self._labelled() if (key := key_of(one)) not in self._desired}
        return [self._found(one) for one in self._read(others.values()) + self._live]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        with self._masking():
            body = self._body(desired.key, actual.data)
            if has_unknown(body):
                return [UNKNOWN_CONTENT]
            if is_applied(body, actual.data, self._manager):
                self._foreseen[desired.key] = actual.data
                return []
            try:
                after = self._foreseen[desired.key] = self._apply(body, dryRun="All")
            except Refused as error:
                # This very run may be about to repair the webhook's server.
                if "failed calling webhook" in error.reason:
                    return [] if projected(actual.data, body) == body else [UNKNOWN_CONTENT]
                raise GroundworkError(f"{desired.key} would be refused: {error}") from None
        return [
            self._difference(actual.data, *change) for change in changed_paths(_stated(actual.data), _stated(after))
        ]

    def validate(self, change: Change) -> list[str]:
        if change.actual and (found := self.claim.validate(change, change.actual.data) or self._bystanders(change)):
            return found
        # Once all is known, the dry run says so. By then, the rest of the plan has been carried out.
        unknown = UNKNOWN_CONTENT in change.differences
        if unknown and change.actual and must_be_made_anew(change.actual.data, self._desired[change.key]):
            return ["its storage can't be changed. Remove it in one run, and have it made again in the next"]
        if change.action != "create":
            return []
        try:
            with self._masking():
                excuse = self._validate(self._body(change.key, None))
        except GroundworkError as error:
            return [str(error)]
        if excuse and self.notes_unvalidated:
            change.note = f"not validated: {Redactor(self._secrets)(excuse)[:80]}"
        return []

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        return additions(self._desired[desired.key], actual.data)

    def consequences(self, change: Change) -> list[Consequence]:
        before = change.actual.data if change.actual else None
        if not change.desired:
            return impacts.lessening(before, None) if before else []
        after = self._foreseen.get(change.key, self._desired[change.key])
        rolls = any(one.path[:2] == impacts.POD_TEMPLATE for one in change.differences)
        found = (impacts.restart(after) if rolls else []) + impacts.exposure(before, after)
        return found + (impacts.lessening(before, after) if before else [])

    def loss(self, change: Change) -> str:
        if not change.actual:
            return ""
        live, generated = change.actual.data, annotations_of(change.actual.data).get(GENERATED, "").split()
        kept = self._generated_keys(change.key) + list(self._desired.get(change.key, {}).get("stringData") or [])
        if lost := [key for key in generated if key not in kept]:
            return f"its generated {', '.join(lost)} would be lost"
        # The dry run knows that `replicas` becomes 1 if it is dropped, unless an autoscaler holds it.
        after = self._foreseen.get(change.key, self._desired[change.key]) if change.desired else None
        if after and (claims := claims_lost_by_scaling(live, after)):
            return f"the change would delete {claims}"
        lost_data = change.action == "delete" and data_lost_with(self._catalog, live, self._goes_too)
        return f"deleting it would lose {lost_data}" if lost_data else ""

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        wait = Waiter(self._timeout, self._cluster.runtime.progress).until
        one = self._desired[desired.key]

        def served() -> None:
            if not self._catalog.path(one):
                raise NotYet("not served")

        if any(after.startswith(CRD) for after in desired.after):
            wait(f"the kind {one['kind']}", served)
        return self._write(desired.key, None)

    def wait_until_ready(self, actual: Actual) -> Actual:
        if actual.data["kind"] == CRD:
            wait = Waiter(self._timeout, self._cluster.runtime.progress).until
            wait(actual.name, lambda: has_condition(self._catalog.live(actual.data) or actual.data, "Established"))
        # Controllers write to it as soon as it exists.
        return self._found(self._catalog.live(actual.data) or actual.data)

    def update(self, actual: Actual, desired: Desired) -> Actual:
        return self._write(desired.key, actual.data)

    def rank(self, actual: Actual) -> int:
        """Custom resources go while their controllers still run, and namespaces go last."""
        one = actual.data
        return {"Namespace": 0, CRD: 1}.get(one["kind"], 2) if is_built_in(one["apiVersion"]) else 3

    def prepare_deletion(self, actual: Actual) -> None:
        if actual.data["kind"] == CRD:
            self._remove(instances(self._catalog, actual.data), f"the objects of {actual.name}")

    def delete(self, actual: Actual) -> None:
        self._remove([actual.data], actual.name)
        self._index.drop(actual.name)

    def disown(self, actual: Actual) -> None:
        with self._masking():
            labels.disown(self._cluster, str(self._catalog.path(actual.data)), actual.data)
        self._index.drop(actual.name)

    def content(self, desired: Desired) -> Any:
        return self._desired[desired.key]

    def revision(self, actual: Actual) -> object:
        return actual.data.get("data") if actual.data["kind"] == "Secret" else None

    def is_confidential(self, desired: Desired) -> bool:
        return self._desired[desired.key]["kind"] == "Secret"

    def may_use(self, actual: Actual, other: Actual) -> bool:
        one, holder = actual.data, other.data
        if other.kind is self and holder["kind"] == CRD:
            return (holder["spec"]["group"], holder["spec"]["names"]["kind"]) == (
                group_of(one["apiVersion"]),
                one["kind"],
            )
        return other.name == f"Namespace/{one['metadata'].get('namespace')}"

    def _labelled(self) -> list[Object]:
        """A kind that knows where its objects are says so here, and then they carry no index."""
        return self._index.find(self._live, self.claim.conflict)

    def _read(self, objects: Iterable[Object]) -> list[Object]:
        return [live for live in read_all(self._catalog, list(objects), self.claim.selector) if live]

    def _remove(self, objects: list[Object], what: str) -> None:
        paths = [path for one in objects if (path := self._catalog.path(one))]
        with self._masking():
            for path in paths:
                self._cluster.delete(path)
        wait_until_gone(self._catalog, paths, what, self._timeout)

    def _found(self, live: Object) -> Actual:
        self._secrets |= self._secrets_in(live)
        key = key_of(live)
        return self.claim.screened(labels.as_actual(self, live, key), live, desired=key in self._desired)

    def _bystanders(self, change: Change) -> list[str]:
        going = [change.actual.data] if change.action == "delete" and change.actual and change.actual.usable else []
        return self.claim.bystanders(self._catalog, change.key, going)

    def _secrets_in(self, one: Object) -> set[str]:
        return contents(one)

    def _goes_too(self, one: Object) -> bool:
        is_managed = labels.owner_labels(self._scope).items() <= labels.labels(one).items() and not self.claim.conflict(
            one
        )
        return is_managed and key_of(one) not in self._desired

    def _generated_keys(self, key: str) -> list[str]:
        one = self._desired.get(key, {})
        texts = one.get("stringData") or {} if one.get("kind") == "Secret" else {}
        return [name for name, value in texts.items() if isinstance(value, dict) and GENERATE in value]

    def _body(self, key: str, live: Object | None) -> Object:
        one = resolved(self._desired[key], self._cluster, self._secrets.add)
        notes = {labels.KEY: key} | self.claim.annotations | self._index.annotations(key)
        if generated := self._generated_keys(key):
            notes[GENERATED] = " ".join(generated)
        if one["kind"] == "Secret" and not has_unknown(one):
            # As data, or a key that leaves stringData would stay in the Secret.
            there, data = (live or {}).get("data") or {}, dict(one.get("data") or {})
            for name, value in (one.pop("stringData", None) or {}).items():
                data[name] = _secret_data(value, there.get(name))
            one["data"] = data
        if one["kind"] == "ServiceAccount" and "imagePullSecrets" in one:
            # OpenShift adds its own, and the list is written whole.
            added = f"{one['metadata']['name']}-dockercfg-"
            one["imagePullSecrets"] += [
                entry for entry in (live or {}).get("imagePullSecrets", []) if entry["name"].startswith(added)
            ]
        self._secrets |= self._secrets_in(one)
        marks = {
            "labels": labels.labels(one) | labels.owner_labels(self._scope) | self.claim.labels_for(live),
            "annotations": annotations_of(one) | notes,
        }
        return one | {"metadata": one["metadata"] | marks}

    def _validate(self, body: Object) -> str:
        """Why the server could not judge it yet, if so."""
        if not self._cluster.exists:
            return "no cluster yet"
        if has_unknown(body):
            return f"a value is {UNKNOWN}"
        if not self._catalog.path(body):
            return "its kind is not served yet"
        try:
            self._apply(body, dryRun="All")
        except Refused as error:
            # What it refers to, such as its namespace or a webhook's server, may come in this same run.
            if "not found" in error.reason or "failed calling webhook" in error.reason or "terminat" in error.reason:
                return error.reason
            raise GroundworkError(f"the server would refuse it: {error}") from None
        return ""

    def _write(self, key: str, live: Object | None) -> Actual:
        with self._masking():
            body = self._body(key, live)
            require_known(body)
            self._index.bring_up_to_date()
            return self._found(self._apply(body))

    def _apply(self, body: Object, **query: str) -> Object:
        path = self._catalog.path(body)
        if not path:
            raise GroundworkError(f"the cluster does not serve {body['kind']} of {body['apiVersion']}")
        return self._cluster.patch(path, body, APPLY, fieldManager=self._manager, force="true", **query)

    def _difference(self, live: Object, path: tuple[str, ...], old: Any, new: Any) -> Difference:
        hidden = (live["kind"] == "Secret" and path[0] == "data") or _LAST_APPLIED in path

        def shown(value: Any) -> Any:
            if value is ABSENT:
                return None
            # What replaces a secret of a reference is most likely one too.
            return MASK if hidden or any(Redactor(self._secrets)(side) != side for side in (old, new)) else value

        return Difference(path, shown(old), shown(new), minor=path[-1] in MARKS)

    @contextmanager
    def _masking(self) -> Iterator[None]:
        try:
            yield
        except GroundworkError as error:
            raise GroundworkError(Redactor(self._secrets)(str(error))) from None


def _stated(one: Object) -> Object:
    metadata = {name: value for name, value in one["metadata"].items() if name not in _BY_THE_SERVER}
    return {name: value for name, value in one.items() if name != "status"} | {"metadata": metadata}


def _secret_data(given: Any, there: str | None) -> str:
    if isinstance(given, dict) and GENERATE in given:
        return there or encoded(new_password(given))
    if isinstance(given, dict) and HTPASSWD in given:
        if not given.get("password"):
            raise GroundworkError(f"{HTPASSWD} needs a password beside it")
        return encoded(htpasswd(str(given[HTPASSWD]), str(given["password"]), decoded(there or "")))
    return encoded(str(given))
