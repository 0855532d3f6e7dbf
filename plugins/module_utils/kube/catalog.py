"""The kinds that a cluster serves, and where their objects are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from urllib.parse import quote

from ..once import Once
from ..reconcile.parallel import side_by_side
from .cluster import Cluster, Object, Refused, without_retries

CRD = "CustomResourceDefinition"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
# Other groups, also under k8s.io, come from a CRD or an extension server.
_BUILT_IN = re.compile(
    r"[^.]*|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination"
    r"|discovery|events|(flowcontrol|internal)\.apiserver|networking|node|rbac\.authorization|resource|scheduling"
    r"|storage|storagemigration)\.k8s\.io"
)
# What the API server says when the server behind an API is down. Asking again in a moment does not help.
_SERVER_IS_DOWN = re.compile(r"conversion webhook|^service unavailable$|error trying to reach service")

T = TypeVar("T")
# Why each kind could not be read, by KIND.GROUP. For a group that does not say what kinds it has, by *.GROUP.
Gaps = dict[str, Refused]
# Gives the live state of an object, which is in that namespace unless it names its own.
Read = Callable[[Object, str], Object | None]


@dataclass(frozen=True)
class ApiKind:
    api_version: str
    kind: str
    plural: str
    namespaced: bool
    verbs: tuple[str, ...] = field(default=(), compare=False)

    @property
    def name(self) -> str:
        return _with_group(self.kind, self.api_version)

    def path(self, namespace: str | None = None, name: str | None = None) -> str:
        inside = f"/namespaces/{quote(namespace, safe='')}" if namespace and self.namespaced else ""
        return f"{_root(self.api_version)}{inside}/{self.plural}" + (f"/{quote(name, safe=':')}" if name else "")


@dataclass
class Listing:
    objects: list[Object]
    gaps: Gaps

    @property
    def forbidden(self) -> set[str]:
        return {kind for kind, error in self.gaps.items() if error.status == 403}


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def is_built_in(api_version: str) -> bool:
    return bool(_BUILT_IN.fullmatch(group_of(api_version)))


def _with_group(kind: str, api_version: str) -> str:
    return ".".join(filter(None, [kind, group_of(api_version)]))


def kind_of(one: Object) -> str:
    return _with_group(one["kind"], one["apiVersion"])


def key_of(one: Object) -> str:
    return "/".join(filter(None, [kind_of(one), one["metadata"].get("namespace"), one["metadata"]["name"]]))


def attempt(api_version: str, read: Callable[[], T]) -> T | Refused:
    """The error in place of the answer, if the login may not ask or an API that somebody added does not work."""
    is_added = not is_built_in(api_version)
    if is_added:
        try:
            with without_retries():
                return read()
        except Refused as error:
            if error.status == 403 or _SERVER_IS_DOWN.search(error.reason):
                return error
    try:
        return read()
    except Refused as error:
        if is_added or error.status == 403:
            return error
        raise


def title(one: Object) -> str:
    return f"{one['kind']}/{one['metadata'].get('name')}"


def annotations_of(one: Object) -> dict[str, str]:
    return one["metadata"].get("annotations") or {}


def kind_defined_by(crd: Object) -> ApiKind:
    spec = crd["spec"]
    # The version that is stored need not be served.
    version = max(spec["versions"], key=lambda one: (bool(one.get("served")), bool(one.get("storage"))))["name"]
    names = spec["names"]
    return ApiKind(f"{spec['group']}/{version}", names["kind"], names["plural"], spec["scope"] == "Namespaced")


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


class Catalog:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._known: dict[tuple[str, str], ApiKind] = {}
        self._once = Once()
        # By API version, how often it did not say what it serves.
        self._failures: Counter[str] = Counter()

    def kind(self, api_version: str, kind: str) -> ApiKind | None:
        """None while it is not served. Only a plan remembers that, since a CRD may be on its way."""
        if (api_version, kind) not in self._known:
            only_plans = self.cluster.runtime.only_plans(self.cluster.params)
            (self._served_once if only_plans else self._served)(api_version)
        return self._known.get((api_version, kind))

    def served_as(self, one: Object) -> Object | None:
        """With a version that is served for its group and kind: its own, or else the best. None if the kind is gone."""
        if self.kind(one["apiVersion"], one["kind"]):
            return one
        served = (self.kind(version, one["kind"]) for version in self._versions_of(group_of(one["apiVersion"])))
        return next((one | {"apiVersion": kind.api_version} for kind in served if kind), None)

    def api_versions(self) -> list[str]:
        """Each GROUP/VERSION and GROUP/VERSION/KIND, as a chart sees them in its Capabilities."""
        served = {version: [] if isinstance(kinds, Refused) else kinds for version, kinds in self._all_served().items()}
        return [*served, *(f"{version}/{kind.kind}" for version, kinds in served.items() for kind in kinds)]

    def path(self, one: Object, namespace: str | None = None) -> str | None:
        kind = self.kind(one["apiVersion"], one["kind"])
        return kind.path(one["metadata"].get("namespace") or namespace, one["metadata"].get("name")) if kind else None

    def live(self, one: Object, namespace: str | None = None) -> Object | None:
        path = self.path(one, namespace)
        return self.cluster.get(path) if path else None

    def deletable(self, names: Collection[str] | None = None) -> tuple[list[ApiKind], Gaps]:
        """The kinds that can be listed and deleted, each in its best version: all, or those with these names."""
        known = {kind.name: kind for kind in list(self._known.values()) if kind.name in (names or ())}
        if names is None:
            served = self._all_served()
        else:
            groups = sorted({name.partition(".")[2] for name in names if name not in known})
            served = self._served_in([version for group in groups for version in self._versions_of(group)])
        gaps = {_with_group("*", version): error for version, error in served.items() if isinstance(error, Refused)}
        # Versions come best first, and the first one of a kind wins.
        kinds = [kind for some in served.values() if not isinstance(some, Refused) for kind in some]
        best = {kind.name: kind for kind in reversed(kinds) if kind.kind != "Event"} | known
        return [
            kind
            for kind in best.values()
            if {"list", "delete"} <= set(kind.verbs)
            and (names is None or kind.name in names or _with_group("*", kind.api_version) in names)
        ], gaps

    def listed(self, kinds: Collection[ApiKind], namespace: str | None = None, **selectors: str) -> Listing:
        """The metadata of their objects, in one namespace or in all."""

        def read(kind: ApiKind) -> list[Object]:
            items = self.cluster.items(kind.path(namespace), metadata_only=True, **selectors)
            return [item | {"apiVersion": kind.api_version, "kind": kind.kind} for item in items]

        listing = Listing([], {})
        answers = side_by_side(partial(attempt, kind.api_version, partial(read, kind)) for kind in kinds)
        for kind, answer in zip(kinds, answers, strict=True):
            if isinstance(answer, Refused):
                listing.gaps[kind.name] = answer
            else:
                listing.objects += answer
        return listing

    def everything(self, namespace: str) -> Listing:
        kinds, silent = self.deletable()
        listing = self.listed([kind for kind in kinds if kind.namespaced], namespace)
        return Listing(listing.objects, silent | listing.gaps)

    def claims_below(self, one: Object) -> list[Object]:
        """The volume claims that Kubernetes would collect along with this object, such as an operator's database."""
        return self._claims_near(one)[0].get(one["metadata"]["uid"], [])

    def claims_in_doubt(self, one: Object) -> str:
        """Why it may have more of them, if so. A broken kind is not held against a ConfigMap and the like."""
        gaps = self._claims_near(one)[1]
        return next(
            (why for why, error in gaps.items() if error.status == 403 or not is_built_in(one["apiVersion"])), ""
        )

    def _claims_near(self, one: Object) -> tuple[dict[str, list[Object]], dict[str, Refused]]:
        # What has a namespace can own only what is in it.
        namespace = one["metadata"].get("namespace")
        return self._once(("claims", namespace), partial(self._claims_by_ancestor, namespace))

    def _claims_by_ancestor(self, namespace: str | None) -> tuple[dict[str, list[Object]], dict[str, Refused]]:
        found: dict[str, list[Object]] = {}
        claims = self.listed([ApiKind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", True)], namespace)
        where = f"in {namespace}" if namespace else "in all namespaces"
        doubts = {f"this login can't list volume claims {where}": error for error in claims.gaps.values()}
        for claim in claims.objects:
            owners, seen = list(claim["metadata"].get("ownerReferences") or []), set()
            # A pod's own claim is scratch space.
            for owner in (owner for owner in owners if owner["kind"] != "Pod" and owner["uid"] not in seen):
                seen.add(owner["uid"])
                found.setdefault(owner["uid"], []).append(claim)
                named = owner | {"metadata": {"name": owner["name"]}}
                live = attempt(owner["apiVersion"], partial(self.live, named, claim["metadata"]["namespace"]))
                if isinstance(live, Refused):
                    doubts[f"{title(named)}, which owns {title(claim)}, can't be read"] = live
                elif live:
                    owners += live["metadata"].get("ownerReferences") or []
        return found, doubts

    def _versions_of(self, group: str) -> list[str]:
        if not group:
            return ["v1"]
        # The list of all groups is the API server's own, so it answers when an extension does not.
        return [one["groupVersion"] for each in self._groups() if each["name"] == group for one in each["versions"]]

    def _groups(self) -> list[Object]:
        return (self.cluster.get("/apis") or {}).get("groups", [])

    def _all_served(self) -> dict[str, list[ApiKind] | Refused]:
        def read() -> dict[str, list[ApiKind] | Refused]:
            versions = [version["groupVersion"] for group in self._groups() for version in group["versions"]]
            return self._served_in(["v1", *versions])

        return self._once("served", read)

    def _served_in(self, versions: list[str]) -> dict[str, list[ApiKind] | Refused]:
        answers = side_by_side(partial(attempt, version, partial(self._served, version)) for version in versions)
        return dict(zip(versions, answers, strict=True))

    def _served_once(self, api_version: str) -> list[ApiKind]:
        try:
            return self._once((api_version, self._failures[api_version]), partial(self._served, api_version))
        except Refused:
            self._failures[api_version] += 1
            raise

    def _served(self, api_version: str) -> list[ApiKind]:
        resources = (self.cluster.get(_root(api_version)) or {}).get("resources", [])
        kinds = [
            ApiKind(api_version, one["kind"], one["name"], one["namespaced"], tuple(one.get("verbs") or ()))
            for one in resources
            if "/" not in one["name"]
        ]
        self._known.update({(api_version, kind.kind): kind for kind in kinds})
        return kinds
