"""All the releases and namespaces of a cluster, and whose each release is."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property, partial

from ..kube import labels
from ..kube.catalog import attempt
from ..kube.claim import Claim
from ..kube.cluster import Cluster, Object
from ..kube.own_namespaces import Search, valid_names
from ..reconcile.model import Scope
from ..reconcile.overrides import Overrides
from ..reconcile.parallel import side_by_side
from .records import CURRENT, Record, names_of, records
from .signposts import Signposts, named_by, namespace_of

FLUX = "Flux"
_FLUX_LABELS = ("helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace")


class Inventory:
    def __init__(self, cluster: Cluster, scope: Scope, desired: Collection[str]) -> None:
        self._cluster = cluster
        self._scope = scope
        self._desired = desired
        self.overrides = Overrides(scope, cluster.params)
        self.claim = Claim(cluster, scope)
        self.namespaces = set(map(namespace_of, desired))
        cluster.work_in(self.namespaces)
        self._search: Search | None = None
        secrets = self._secrets_in(None)
        if secrets is None:
            secrets = self._search_own_namespaces()
        going = cluster.terminating_namespaces
        self._revisions: dict[str, dict[int, Record]] = {}
        for record in records(cluster, secrets):
            if record.key not in desired or record.secret["metadata"]["namespace"] not in going:
                self._revisions.setdefault(record.key, {})[record.revision] = record
        self.latest = {key: revisions[max(revisions)] for key, revisions in self._revisions.items()}
        self.marks = {key: self._marks(record) for key, record in self.latest.items()}
        managed = {key: record for key, record in self.latest.items() if self.is_managed(key)}
        cluster.work_in(map(namespace_of, managed))
        self.signposts = Signposts(cluster, desired, managed, self._search.closed if self._search else None)

    def revisions(self, key: str) -> list[Record]:
        """The last good one, and each that failed, before it too: Helm never marks a failure as superseded."""
        return list(self._revisions.get(key, {}).values())

    def leaves(self, one: Object) -> bool:
        """Whether a live object is part of, or the record of, a release that is going."""
        has = labels.labels(one)
        is_record = has.get("owner") == "helm" and one["kind"] == "Secret"
        key = f"{one['metadata']['namespace']}/{has.get('name')}" if is_record else labels.release_of(one)
        return self.is_managed(key) and not self._stays(key)

    @cached_property
    def keeps_none(self) -> bool:
        """Whether all the managed releases would go."""
        return not any(self.is_managed(key) and self._stays(key) for key in self.latest)

    def keeps_others_in(self, namespace: str) -> bool:
        """Whether another host has a release there that this host does not list."""
        records = (one for key, one in self.latest.items() if one.namespace == namespace and key not in self._desired)
        return any(self.claim.conflict(record.secret) for record in records)

    def other_release(self, one: Object, key: str) -> str | None:
        """The release, other than this one, that a live object now belongs to."""
        other = labels.release_of(one)
        # Where this login has not looked, there may be one.
        is_unseen = self._search and valid_names([namespace_of(other)]) - self._search.searched
        return other if other != key and (other in self.latest or is_unseen) else None

    def run_by_flux(self, one: Object) -> bool:
        name, namespace = map(labels.labels(one).get, _FLUX_LABELS)
        place = f"namespaces/{namespace}/helmreleases/{name}"
        versions = ("helm.toolkit.fluxcd.io/v2", "helm.toolkit.fluxcd.io/v2beta1") if name else ()
        # Where its HelmRelease can't be read, the labels are believed.
        answers = (attempt(version, partial(self._cluster.get, f"/apis/{version}/{place}")) for version in versions)
        return any(answer is not None for answer in answers)

    def _secrets_in(self, namespace: str | None) -> list[Object] | None:
        """The records there, or in all namespaces. None if the login may not list them, and need not."""
        cluster = self._cluster
        path = f"/api/v1/namespaces/{namespace}/secrets" if namespace else "/api/v1/secrets"
        read = cluster.items if namespace in self.namespaces else cluster.items_if_allowed
        # Only the managed ones are fetched whole: a record holds its whole chart.
        listings: list[Callable[[], list[Object] | None]] = [
            partial(read, path, metadata_only=True, labelSelector=CURRENT),
            partial(read, path, labelSelector=f"{CURRENT},{labels.selector(self._scope)}"),
            lambda: list(cluster.namespaces.values()),
        ]
        everybody, managed, _ = side_by_side(listings)
        return None if everybody is None or managed is None else everybody + managed

    def _search_own_namespaces(self) -> list[Object]:
        def leads(secret: Object) -> list[str]:
            is_managed = labels.owner_labels(self._scope).items() <= labels.labels(secret).items()
            return named_by(secret) if is_managed and not self.claim.conflict(secret) else []

        # Also those that are switched off, or are to be destroyed.
        listed = [one.get("namespace") for one in self._cluster.params["releases"] or []]
        search = self._search = Search(self._cluster, self._scope, "releases")
        search.run(listed, self._secrets_in, leads)
        search.require_a_place(self._cluster.denials["/api/v1/secrets"])
        return search.found

    def is_managed(self, key: str) -> bool:
        is_marked = self.marks.get(key) == (self._scope.owner, self._scope.full_key(key))
        return is_marked and not self.claim.conflict(self.latest[key].secret)

    def _stays(self, key: str) -> bool:
        return key in self._desired or bool(self.overrides.only) or self.overrides.spares(key, names_of(key))

    def _marks(self, record: Record) -> tuple[str | None, str | None]:
        owner, key = labels.marks(record.secret, record.key)
        # Flux keeps the labels of a release that it takes over.
        matters = (owner, key) == (self._scope.owner, self._scope.full_key(record.key)) or record.key in self._desired
        return (FLUX, None) if matters and any(map(self.run_by_flux, record.objects[:1])) else (owner, key)
