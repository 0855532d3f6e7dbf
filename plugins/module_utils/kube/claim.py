"""Which host and which cluster a release or an object belongs to. Clusters store these marks."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from ..errors import some_of
from ..once import Once
from ..operation import Result
from ..reconcile.differences import UNKNOWN_CONTENT, Difference
from ..reconcile.model import Actual, Change, Scope
from ..reconcile.overrides import imports_of
from ..reconcile.values import UNKNOWN
from .catalog import Catalog, annotations_of, title
from .cluster import HIDDEN_UID, Cluster, Object
from .labels import OWNER, labels, release_of, selector
from .own_namespaces import valid_names
from .removal import UNLISTED, held_by
from .terms import LABEL_VALUE

# A label, which Helm carries over to later revisions. A name that is no label's value is whole in an annotation.
HOST = "groundwork-host"
CLUSTER = "groundwork-cluster"


def _as_label(host: str) -> str:
    # Helm takes "null" as an order to remove the label.
    if re.fullmatch(LABEL_VALUE, host, re.ASCII) and host != "null":
        return host
    words = "-".join(re.findall(r"[A-Za-z0-9]+", host))[:50] or "host"
    return f"{words}.{hashlib.sha256(host.encode()).hexdigest()[:12]}"


def _overwrites(difference: Difference) -> bool:
    """Ownership labels don't, and neither does putting a release back to what its own record says."""
    is_harmless = difference.path[0] in ("labels", "status", "drift") or difference.path[-1] in (HOST, CLUSTER)
    return not (is_harmless or difference.minor or difference == UNKNOWN_CONTENT)


class Claim:
    """That of one module call. `uid` is for objects that stand for another cluster than the one that holds them."""

    def __init__(self, cluster: Cluster, scope: Scope, uid: str | None = None) -> None:
        self._cluster, self._params, self._scope, self._given_uid = cluster, cluster.params, scope, uid
        self._host: str | None = cluster.params["inventory_host"] or None
        self._left_alone: dict[str, set[str]] = defaultdict(set)
        self._once = Once()

    @property
    def labels(self) -> dict[str, str]:
        if not self._host:
            return {}
        return {HOST: _as_label(self._host)} | ({} if self._uid == HIDDEN_UID else {CLUSTER: self._uid})

    @property
    def selector(self) -> str:
        """Of what this host has in this part."""
        return selector(self._scope) + (f",{HOST}={_as_label(self._host)}" if self._host else "")

    def labels_for(self, live: Object | None) -> dict[str, str]:
        """A login that can't see which cluster this is keeps what another has recorded."""
        recorded = labels(live).get(CLUSTER) if live and self._host else None
        return ({CLUSTER: recorded} if recorded else {}) | self.labels

    @property
    def annotations(self) -> dict[str, str]:
        return {HOST: self._host} if self._host and self._host != _as_label(self._host) else {}

    def differences(self, live: Object) -> list[Difference]:
        had, desired, is_managed = labels(live), self.labels_for(live), not self.conflict(live)
        changed = [name for name in (HOST, CLUSTER) if had.get(name) != desired.get(name)]
        return [Difference(("labels", name), had.get(name), desired.get(name), minor=is_managed) for name in changed]

    def put_on(self, path: str, live: Object) -> Object:
        """For what is not written by server-side apply."""
        changed, name = {one.path[1]: one.new for one in self.differences(live)}, self.annotations.get(HOST)
        if not changed and annotations_of(live).get(HOST) == name:
            return live
        return self._cluster.patch(path, {"metadata": {"labels": changed, "annotations": {HOST: name}}})

    def conflict(self, live: Object) -> str:
        """Whose it is, in words. Empty if it is this host's, or records no host."""
        host, name = labels(live).get(HOST), annotations_of(live).get(HOST, "")
        if not host:
            return ""
        whose = f"the host {name if _as_label(name) == host else host}"
        if host != self.labels.get(HOST):
            return whose
        is_gone = self._uid == UNKNOWN and self._params["state"] == "absent"
        uids = {labels(live).get(CLUSTER), self._uid} - {HIDDEN_UID, None}
        return "" if is_gone or len(uids) < 2 else f"{whose} on another cluster"

    def screened(self, actual: Actual, live: Object, *, desired: bool) -> Actual:
        """Another host's is never pruned. One that this host also declares is refused by `validate`."""
        if desired or not self._scope.key_of(actual) or not (conflict := self.conflict(live)):
            return actual
        self._left_alone[conflict].add(str(actual.key))
        return replace(actual, owner=conflict, key=None)

    def noted_in(self, result: Result) -> Result:
        """With a notice of all that was screened out, or could not be seen."""
        notices = [
            f"Left alone, as they belong to {conflict}: {', '.join(sorted(keys))}."
            for conflict, keys in sorted(self._left_alone.items())
        ]
        return result | {"notices": result.get("notices", []) + notices + sorted(self._cluster.notices)}

    def validate(self, change: Change, live: Object) -> list[str]:
        key, conflict = self._scope.full_key(change.key), self.conflict(live)
        is_unclaimed = self._host and OWNER in labels(live) and HOST not in labels(live)
        is_in_doubt = is_unclaimed and not {key, "*"} & set(self._params["made_earlier"])
        doubt = "records no host, so it may be another's. Check the kubeconfig, or first run site.yml for its host"
        if change.action == "delete" and not conflict:
            # What is already being deleted is lost either way.
            is_lost = change.actual and change.actual.usable and key not in self._params["allow_delete"]
            way_out = f"If it is {self._host}'s, list {key} in groundwork_allow_delete"
            return [f"{doubt}. {way_out}"] if is_in_doubt and is_lost else []
        if not conflict and not (is_in_doubt and any(map(_overwrites, change.differences))):
            return []
        if change.desired:
            change.takes_over, change.note = True, f"takes over from {conflict or 'a host that it does not name'}"
        if self._params["adopt"] or change.key in imports_of(self._scope, self._params):
            return []
        if not conflict:
            return [f"{doubt}. If it is {self._host}'s, groundwork_adopt: true takes it over in place"]
        return [
            f"belongs to {conflict}. Check the kubeconfig. If the host was renamed or the cluster restored,"
            " groundwork_adopt: true takes it over in place"
        ]

    def bystanders(self, catalog: Catalog, key: str, going: list[Object]) -> list[str]:
        """Not even a destroy takes another host's objects along with a namespace or a CRD."""
        if (key := self._scope.full_key(key)) in self._params["allow_delete"]:
            return []
        inside = [one for live in going for one in held_by(catalog, live)]
        whose = [(one, self.conflict(one) or self._conflict_by_release(release_of(one))) for one in inside]
        foreign = [f"{title(one)} of {conflict}" for one, conflict in whose if conflict]
        # A whole group that is down is nearly always one of metrics, which holds nothing.
        unseen = [one["kind"] for one in inside if one["metadata"]["name"] == UNLISTED and "*" not in one["kind"]]
        anyway = f"To delete it anyway, list {key} in groundwork_allow_delete"
        if foreign:
            return [f"would also delete {some_of(foreign)}. Remove that first. {anyway}"]
        return [f"may also delete another host's {some_of(unseen)}, which can't be listed. {anyway}"] if unseen else []

    def _conflict_by_release(self, key: str) -> str:
        """Only a release's record has the marks, and its objects don't."""
        namespace, _, name = key.partition("/")
        if not valid_names([namespace]):
            return ""
        path, selector = f"/api/v1/namespaces/{namespace}/secrets", f"owner=helm,{HOST}"
        read = partial(self._cluster.items_if_allowed, path, metadata_only=True, labelSelector=selector)
        if (records := self._once(namespace, read)) is None:
            return f"the release {key}, whose host this login can't read"
        return next((self.conflict(one) for one in reversed(records) if labels(one).get("name") == name), "")

    @property
    def _uid(self) -> str:
        return self._given_uid or self._cluster.uid
