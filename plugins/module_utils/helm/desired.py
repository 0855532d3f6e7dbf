"""What the list asks of a release, worked out: its chart, values and marks, and how its record differs from them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ..errors import some_of
from ..kube import labels
from ..kube.catalog import Catalog, annotations_of, title
from ..kube.cluster import Object
from ..kube.listings import OF_HELM, Listings
from ..kube.readiness import check_all
from ..kube.secrets import resolved
from ..reconcile.differences import Difference
from ..reconcile.model import Scope
from ..reconcile.values import has_unknown
from ..waiting import NotYet, Waiter
from .binary import Helm, HelmFailed
from .charts import Chart, Charts, is_exact
from .crds import Crds
from .generated import Generated
from .hooks import HOOK, events_of, listed
from .inventory import Inventory
from .masking import Masking
from .options import Spec
from .records import HIDES, LEVEL, PATCHES, SOURCE, TIMEOUT, Record, history
from .render import Job, Renderer
from .repair import Repairs
from .secrecy import Secrecy
from .values import sorted_texts, value_differences

# The differences that take a new revision.
UPGRADES = {"chart", "version", "source", "patches", "values", "objects", "status", "hooks"}


def takes_an_upgrade(differences: Sequence[Difference]) -> bool:
    return any(one.path[0] in UPGRADES for one in differences)


class DesiredReleases:
    def __init__(self, catalog: Catalog, scope: Scope, inventory: Inventory, masking: Masking) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._scope = scope
        self._claim = inventory.claim
        self._signposts = inventory.signposts
        self._referred = masking.referred
        self.helm = Helm(catalog.cluster)
        self.charts = Charts(catalog.cluster, self.helm)
        self.renderer = Renderer(catalog, self.helm)
        self.crds = Crds(catalog, self.helm)
        self.listings = Listings(catalog, OF_HELM, inventory.namespaces)
        self.repairs = Repairs(catalog, self.listings)
        self.generated = Generated(inventory.latest, self._referred.add, catalog.cluster)
        # The releases whose crds/ must be looked at, even with no upgrade.
        self.crds_due: set[str] = set()

    def labels(self, spec: Spec) -> dict[str, str]:
        managed = {SOURCE: self.charts.fingerprint(spec.source), LEVEL: str(spec.level), TIMEOUT: str(spec.timeout)}
        managed |= {HIDES: "true"} if spec.hidden else {}
        return (
            labels.owner_labels(self._scope) | managed | self.generated.labels(spec) | self._signposts.labels(spec.key)
        )

    def values(self, spec: Spec) -> dict[str, Any]:
        return self.generated.filled(spec, resolved(spec.values, self._cluster, self._referred.add))

    def chart(self, spec: Spec, record: Record | None) -> Chart:
        same_chart = record and record.chart["name"] == spec.source.chart.rpartition("/")[2]
        version = spec.version or (record.chart["version"] if record and same_chart else spec.initial_version)
        if seconds := spec.given["wait_for_chart"]:
            self.charts.await_version(spec.source, version, Waiter(seconds, self._cluster.runtime.progress))
        return self.charts.get(spec.source, version)

    def chart_crds(self, spec: Spec, record: Record | None) -> list[Object]:
        return self.crds.of(spec, self.chart(spec, record), self.values(spec))

    def job(self, spec: Spec, revisions: Sequence[Record]) -> Job:
        last = revisions[-1] if revisions else None
        is_install = not last or self._has_install_hooks_to_run(revisions)
        number = last.revision if last else 0
        return self.renderer.job(spec, self.chart(spec, last), self.values(spec), number, is_install=is_install)

    def names_masked(self, spec: Spec | None, records: Sequence[Record]) -> Callable[[str], str]:
        """For the names of objects and keys, which a chart may make from a secret."""
        values, shown, hidden = (self.values(spec), spec.given["shown_values"], spec.hidden) if spec else ({}, [], ())
        old = [(record.values, False) for record in records]
        return Secrecy(spec.key if spec else records[-1].key, sorted_texts(values, old, shown, hidden, ()), []).name

    def differences(self, spec: Spec, record: Record) -> list[Difference]:
        found = list(self._of_the_inputs(spec, record))
        # Only a change in what the chart gives is an upgrade: not its README, its line ends or its address.
        if found and {one.path[0] for one in found} <= {"source", "patches"} and self._renders_as_stored(spec, record):
            found = []
        for label, value in (self.labels(spec) | patches_label(spec, record)).items():
            if record.labels.get(label) != value:
                # A plan's reader could test a guess at a password against that digest.
                sides = ("as installed", "as listed") if label == PATCHES else (record.labels.get(label), value)
                found.append(Difference(("labels", label), *sides, minor=label != labels.OWNER))
        found += self._claim.differences(record.secret)
        if record.status != "deployed" or record.is_unfinished:
            # Whoever is at work on it may end in any state.
            return [*found, Difference(("status",), record.status.replace("deployed", "unfinished"), "deployed")]
        return [*found, *self._of_the_cluster(spec, record)]

    def _of_the_inputs(self, spec: Spec, record: Record) -> Iterator[Difference]:
        source, fingerprint = spec.source, self.charts.fingerprint(spec.source)
        name, version = source.chart.rpartition("/")[2], spec.version or record.chart["version"]
        # No request to the repository while the list says all there is to know.
        is_pinned_anew = source.is_pinned and record.labels.get(SOURCE) != fingerprint
        if source.is_local or is_pinned_anew or name != record.chart["name"] or not is_exact(version):
            chart = self.chart(spec, record)
            name, version = chart.name, chart.version
        if name != record.chart["name"]:
            yield Difference(("chart",), record.chart["name"], name)
        # Helm answers 1.2.3 with 1.2.3+build.
        installed = record.chart["version"] if "+" in version else record.chart["version"].partition("+")[0]
        if version.removeprefix("v") != installed.removeprefix("v"):
            yield Difference(("version",), record.chart["version"], version)
        if is_pinned_anew or record.labels.get(SOURCE, fingerprint) != fingerprint:
            yield Difference(("source",), "as installed", source.repository or f"what is now in {source.chart}")
        if not patches_label(spec, record).items() <= record.labels.items():
            yield Difference(("patches",), "as installed", "as listed")
        values, shown, hide_old = self.values(spec), spec.given["shown_values"], HIDES in record.labels
        changed = value_differences(record.values, values, shown, self._referred, spec.hidden, hide_old=hide_old)
        # The plan tells those of plain objects once, with each object.
        yield from [Difference(("objects",), "as installed", "as listed")] if changed and spec.is_plain else changed

    def _of_the_cluster(self, spec: Spec, record: Record) -> Iterator[Difference]:
        of_crds = self.crds.differences(spec, record, partial(self.chart_crds, spec, record))
        if of_crds or record.labels.get(SOURCE) != self.charts.fingerprint(spec.source):
            self.crds_due.add(spec.key)
        yield from of_crds
        drifts = self.repairs.drift(spec, record)
        shown = self.names_masked(spec, [record]) if drifts else str
        for drift in drifts:
            paths = (".".join(map(shown, path)) for path in drift.paths)
            name = f"{drift.stored['kind']}/{shown(drift.stored['metadata']['name'])}"
            yield Difference(("drift", name), f"edited at {some_of(paths)}" if drift.paths else "gone", "restored")
            if not drift.live and _is_certified_by_a_hook(drift.stored, record):
                yield Difference(("hooks", name), "no certificate", "given one by an upgrade's hooks")

        def live(one: Object, namespace: str) -> Object | None:
            is_its_own = title(one) in map(title, record.objects)
            return (self.listings if is_its_own else self._catalog).live(one, namespace)

        try:
            check_all(self._catalog, spec.given["ready"], spec.namespace, record.objects, live)
        except NotYet as seen:
            yield Difference(("ready",), str(seen), "waited for", minor=True)

    def _renders_as_stored(self, spec: Spec, record: Record) -> bool:
        if record.status != "deployed" or has_unknown(self.values(spec)):
            return False
        job = self.job(spec, [record])
        try:
            render = self.renderer.for_this_pass(job)
        except HelmFailed:
            # The plan of the upgrade says why, or that the chart must wait for something.
            return False
        return render.is_exact and render.could_give(record.objects + record.hooks)

    def _has_install_hooks_to_run(self, revisions: Sequence[Record]) -> bool:
        """Helm takes any second try for an upgrade, and so skips the install hooks that failed or never started."""
        if any(record.status == "deployed" for record in revisions):
            return False
        if not any(events_of(hook, "install") for record in revisions for hook in record.hooks):
            return False
        return all(record.status != "superseded" for record in history(self._cluster, revisions[-1].key))


def patches_label(spec: Spec, record: Record | None) -> dict[str, str]:
    """None for a release that has never had any. Whoever can read it can read the manifest beside it."""
    patches = spec.given["patches"]
    if not patches and not (record and PATCHES in record.labels):
        return {}
    return {PATCHES: hashlib.sha256(json.dumps(patches, sort_keys=True, default=str).encode()).hexdigest()[:16]}


def _is_certified_by_a_hook(one: Object, record: Record) -> bool:
    """Put back without its caBundle, such a webhook would have the server refuse all that it guards."""
    webhooks = (one.get("webhooks") or []) if one["kind"].endswith("WebhookConfiguration") else []
    clients = [one.get("spec")] if one["kind"] == "APIService" else [each.get("clientConfig") for each in webhooks]
    is_bare = any(
        client and not client.get("caBundle") and not client.get("insecureSkipTLSVerify") for client in clients
    )
    is_injected = any("inject-ca" in name for name in annotations_of(one))
    has_a_job = any(hook["kind"] in ("Job", "Pod") and "post-upgrade" in listed(hook, HOOK) for hook in record.hooks)
    return is_bare and has_a_job and not is_injected
