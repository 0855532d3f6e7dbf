"""A lease as a Lease object. Logins of unequal rights must meet, so a run may hold several."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from urllib.parse import quote

from ..errors import GroundworkError, on_a_disk_that_may_fill
from ..lease import HOLDER, LEASE_SECONDS, Denied, Entries, Reading, Store, name_for
from ..operation import Params, Runtime
from .catalog import annotations_of
from .cluster import NAMESPACES, Cluster, Object, Refused, connected

SYSTEM = "kube-system"
# The version of a lease whose namespace this run, or the one before, has deleted. Nobody can take one there.
NOWHERE = "nowhere"


class LeaseObject(Store):
    rights = "get, create, update and delete on leases.coordination.k8s.io, in kube-system or in the run's namespaces"

    def __init__(self, params: Callable[[], Params], runtime: Runtime, name: str, namespace: str) -> None:
        self._params, self._runtime, self._name, self._namespace = params, runtime, name, namespace
        self._path = f"{_leases_in(namespace)}/{name}"
        self._cluster: Cluster | None = None
        self._cleanup = ExitStack()
        self._date = ""
        self.place = f"the Lease {namespace}/{name}"

    def read(self) -> Reading:
        live = self._call("GET", self._path, (404,))
        return Reading(self._date, _version(live), annotations_of(live) if live else None)

    def create(self, entries: Entries) -> str | None:
        try:
            return _version(self._call("POST", _leases_in(self._namespace), (409,), self._body(entries)))
        except (Denied, Refused):
            if self._has_no_home():
                return NOWHERE
            raise

    def renew(self, version: str, entries: Entries) -> str | None:
        if version == NOWHERE:
            return self.create(entries)
        # With a uid, the server does not make it anew.
        live = self._call("PUT", self._path, (404, 409), self._body(entries, **_preconditions(version)))
        return _version(live) or (NOWHERE if self._has_no_home() else None)

    def delete(self, version: str) -> bool:
        if version == NOWHERE:
            return False
        return bool(self._call("DELETE", self._path, (404, 409), {"preconditions": _preconditions(version)}))

    def close(self) -> None:
        self._cluster = None
        self._cleanup.close()

    def _has_no_home(self) -> bool:
        try:
            home = self._call("GET", f"{NAMESPACES}/{self._namespace}", (404,))
        except Denied:
            return False
        return not home or "deletionTimestamp" in home["metadata"]

    def _body(self, entries: Entries, **metadata: str) -> Object:
        return {
            "metadata": {"name": self._name, "annotations": entries, **metadata},
            "spec": {"holderIdentity": entries[HOLDER], "leaseDurationSeconds": LEASE_SECONDS},
        }

    def _call(self, method: str, path: str, expected: tuple[int, ...], body: Any = None) -> Object | None:
        """None after an expected error. After any other, the next call reads the kubeconfig again."""
        is_new = self._cluster is None
        with on_a_disk_that_may_fill():
            cluster = self._cluster or self._cleanup.enter_context(connected(self._params(), self._runtime))
        self._cluster = cluster
        try:
            return cluster.call(method, path, body)
        except GroundworkError as error:
            status = error.status if isinstance(error, Refused) else None
            if status in expected:
                return None
            self.close()
            if is_new:
                raise Denied(str(error)) if status == 403 else error from None
        finally:
            self._date = cluster.date
        return self._call(method, path, expected, body)


def stores(params: Callable[[], Params], runtime: Runtime, namespaces: list[str]) -> list[Store]:
    """In the order in which to take them. There are none in a cluster that is still to be built."""
    given = params()
    name = name_for(given["owner"])
    with connected(given, runtime) as cluster:
        if not cluster.exists:
            return []
        own = sorted(set(namespaces) - {SYSTEM})
        if _may_create(cluster, name, SYSTEM):
            first = next((one for one in own if _may_create(cluster, name, one)), None)
            places = [SYSTEM, *filter(None, [first])]
        else:
            own = sorted({*own, cluster.default_namespace or SYSTEM} - {SYSTEM})
            # Where there is no place, `take` says which rights are missing.
            places = [one for one in own if _may_create(cluster, name, one)] or [SYSTEM]
    return [LeaseObject(params, runtime, name, one) for one in places]


def _may_create(cluster: Cluster, name: str, namespace: str) -> bool:
    """One dry run shows the login's right, and that the namespace exists and is not being deleted."""
    try:
        cluster.call("POST", _leases_in(namespace), {"metadata": {"name": name}}, dryRun="All")
    except Refused as error:
        if error.status not in (403, 404, 409):
            raise
        return error.status == 409
    return True


def _leases_in(namespace: str) -> str:
    return f"/apis/coordination.k8s.io/v1/namespaces/{quote(namespace, safe='')}/leases"


def _version(live: Object | None) -> str | None:
    return f"{live['metadata']['uid']} {live['metadata']['resourceVersion']}" if live else None


def _preconditions(version: str) -> dict[str, str]:
    return dict(zip(("uid", "resourceVersion"), version.split(), strict=True))
