"""Helm's own records: one Secret for each revision of a release. Reading them takes one request, and no helm."""

from __future__ import annotations

import base64
import gzip
import json
import re
import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from ..errors import GroundworkError
from ..kube.catalog import annotations_of
from ..kube.cluster import Cluster, Object, Refused
from ..kube.labels import labels
from ..kube.secrets import secret_path
from .manifests import Manifest, split

CURRENT = "owner=helm,status!=superseded"
# groundwork's labels on a record, beside the owner's. These formats are stored in clusters.
SOURCE, LEVEL, TIMEOUT = "groundwork-source", "groundwork-level", "groundwork-timeout"
# That it has had values which must never be shown.
HIDES = "groundwork-hides"
# A digest of its patches, if it has ever had any.
PATCHES = "groundwork-patches"
# While work remains after Helm's, or its manifest has live values: the first revision whose objects may still be there.
UNFINISHED = "groundwork-unfinished"
_PREFIX = "sh.helm.release.v1."
_POLICY = "helm.sh/resource-policy"


def marked(one: Object, key: str) -> Object:
    """With the marks that Helm adds to each object of a release."""
    namespace, name = key.split("/")
    notes = {"meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace}
    marks = {
        "labels": labels(one) | {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": annotations_of(one) | notes,
    }
    marks = {field: {key: "" if text is None else text for key, text in held.items()} for field, held in marks.items()}
    return one | {"metadata": one["metadata"] | marks}


def is_kept(one: Object) -> bool:
    """By an uninstall."""
    return str(annotations_of(one).get(_POLICY)).strip().lower() == "keep"


def is_kept_by_an_upgrade(live: Object) -> bool:
    """Helm then asks the live object and not its manifest, and takes only this spelling."""
    return annotations_of(live).get(_POLICY) == "keep"


def names_of(key: str) -> tuple[str, str]:
    """What people call a release."""
    return key, key.partition("/")[2]


class Record:
    def __init__(self, cluster: Cluster, secret: Object) -> None:
        self._cluster = cluster
        self.secret = secret
        self.labels = labels(secret)
        self.name, self.namespace = self.labels["name"], secret["metadata"]["namespace"]
        self.key = f"{self.namespace}/{self.name}"
        self.revision, self.status = int(self.labels["version"]), self.labels["status"]
        self.path = secret_path(self.namespace, secret["metadata"]["name"])

    @cached_property
    def content(self) -> dict[str, Any]:
        if "data" not in self.secret:
            self.secret = self._cluster.call("GET", self.path)
        return json.loads(gzip.decompress(base64.b64decode(base64.b64decode(self.secret["data"]["release"]))))

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest(split(self.content.get("manifest") or ""))

    @property
    def objects(self) -> list[Object]:
        return self.manifest.objects

    @cached_property
    def hooks(self) -> list[Object]:
        return Manifest(hook.get("manifest") or "" for hook in self.content.get("hooks") or []).objects

    @property
    def hook_runs(self) -> list[tuple[Object, str]]:
        """Each hook that this revision started, and how that ended."""
        runs = [(hook, (hook.get("last_run") or {}).get("phase")) for hook in self.content.get("hooks") or []]
        return [(one, phase) for hook, phase in runs if phase for one in Manifest([hook["manifest"]]).objects]

    @property
    def chart(self) -> dict[str, str]:
        return self.content["chart"]["metadata"]

    @property
    def values(self) -> dict[str, Any]:
        return self.content.get("config") or {}

    @property
    def is_pending(self) -> bool:
        return self.status.startswith("pending")

    @property
    def is_unfinished(self) -> bool:
        return UNFINISHED in self.labels

    @property
    def age(self) -> float:
        # By the server's clock, not by that of whichever machine ran Helm.
        return time.time() - datetime.fromisoformat(self.secret["metadata"]["creationTimestamp"]).timestamp()

    def number(self, label: str, default: int) -> int:
        text = self.labels.get(label, "")
        return int(text) if re.fullmatch(r"\d+", text) else default

    def label(self, more: dict[str, str]) -> None:
        """Helm carries a record's labels over to the next revision."""
        self._cluster.patch(self.path, {"metadata": {"labels": more}})

    def mark(self, status: str, why: str) -> None:
        """As Helm would. It is refused if the record changed since it was read."""
        content = self.content | {"info": self.content["info"] | {"status": status, "description": why}}
        self._store(content, {"status": status})
        self.status = status

    def restate(self, manifest: str, more_labels: Mapping[str, str | None]) -> None:
        """It is refused if the record changed since it was read."""
        self._store(self.content | {"manifest": manifest}, more_labels)
        self.manifest = Manifest(split(manifest))

    def _store(self, content: dict[str, Any], more_labels: Mapping[str, str | None]) -> None:
        data = base64.b64encode(base64.b64encode(gzip.compress(json.dumps(content).encode()))).decode()
        metadata = {"labels": more_labels, "resourceVersion": self.secret["metadata"]["resourceVersion"]}
        try:
            self.secret = self._cluster.patch(self.path, {"metadata": metadata, "data": {"release": data}})
        except Refused as error:
            # A write whose reply was lost is sent again, and then conflicts with itself.
            live = self._cluster.get(self.path) if error.status == 409 else None
            if not live or live["data"]["release"] != data:
                raise
            self.secret = live
        self.content, self.labels = content, labels(self.secret)


def recent(cluster: Cluster, revisions: Sequence[Record]) -> list[Record]:
    """Those whose objects may be in the cluster: the last good one, and those that failed since. Oldest first."""
    ordered = sorted(revisions, key=lambda record: record.revision)
    good = [record for record in ordered if record.status == "deployed"]
    if good and good[-1].is_unfinished:
        first = min(good[-1].number(UNFINISHED, 1), good[-1].revision)
        return [record for record in history(cluster, good[-1].key) if record.revision >= first]
    first = good[-1].revision if good else 0
    since = [record for record in ordered if record.revision >= first and record.status != "superseded"]
    return since or ordered[-1:]


def records(cluster: Cluster, secrets: list[Object]) -> list[Record]:
    """Oldest first."""
    helms = [one for one in secrets if one["metadata"]["name"].startswith(_PREFIX)]
    return sorted((Record(cluster, one) for one in helms), key=lambda record: record.revision)


def history(cluster: Cluster, key: str) -> list[Record]:
    namespace, name = key.split("/")
    path, selector = f"/api/v1/namespaces/{namespace}/secrets", f"owner=helm,name={name}"
    return records(cluster, cluster.items(path, metadata_only=True, labelSelector=selector))


def added_since(cluster: Cluster, key: str, before: Sequence[Record]) -> list[Record]:
    """Oldest first. Nearly always it is just the next revision, and the server lists by reading a whole namespace."""
    namespace, name = key.split("/")
    known = [record.revision for record in before]
    following = cluster.get(secret_path(namespace, f"{_PREFIX}{name}.v{max(known, default=0) + 1}"))
    if following and labels(following).get("status") == "deployed":
        return [Record(cluster, following)]
    return [record for record in history(cluster, key) if record.revision not in known]


def latest_of(cluster: Cluster, key: str) -> Record:
    if not (revisions := history(cluster, key)):
        raise GroundworkError("the release is gone")
    return revisions[-1]
