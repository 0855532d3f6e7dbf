"""Rendering a release for the cluster that it goes to, once for a whole run."""

from __future__ import annotations

import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..files import write_private
from ..kube.catalog import Catalog
from ..kube.cluster import Object
from ..kube.merge import strategic
from ..once import Once
from ..reconcile.values import has_unknown
from .binary import Helm, HelmFailed
from .chance import could_give, with_unknown
from .chart_files import ChartFiles, Habits
from .charts import Chart
from .hooks import is_hook
from .manifests import Manifest, identity, split
from .options import Spec
from .patches import patched

_FILE_NAME = "postrenderer.helm.sh/postrender-filename"
# What keeps Helm from rendering on the server, and not the chart from being right.
_NOT_ON_THE_SERVER = re.compile(r"no matches for kind|resource mapping not found|another operation")


class NeedsTheServer(HelmFailed):
    """The chart may have failed only because it could look nothing up."""


@dataclass(frozen=True)
class Job:
    spec: Spec
    chart: Chart
    files: ChartFiles
    values: dict[str, Any]
    habits: Habits
    # That of the release's last record, or 0.
    revision: int
    is_install: bool


@dataclass(frozen=True)
class Render:
    manifest: Manifest
    # With the patches. Hooks are among them.
    everything: list[Object]
    # The same from a second render, if that may differ.
    again: list[Object]
    # The same, with UNKNOWN for what each render makes anew.
    stable: list[Object]
    notes: str
    # False if Helm had to guess what the chart asks of the cluster.
    is_exact: bool
    # True if it is the very one that the plan was made from.
    was_planned: bool

    @property
    def objects(self) -> list[Object]:
        return [one for one in self.everything if not is_hook(one)]

    @property
    def hooks(self) -> list[Object]:
        return [one for one in self.everything if is_hook(one)]

    def could_give(self, others: list[Object]) -> bool:
        """Whether these are the same objects and hooks, but for what each render makes anew."""
        own = sorted(zip(self.stable, self.everything, self.again, strict=True), key=lambda sides: _order(sides[0]))
        pairs = zip(own, sorted(others, key=_order), strict=True)
        return len(own) == len(others) and all(could_give(one, again, other) for (_, one, again), other in pairs)


class Renderer:
    def __init__(self, catalog: Catalog, helm: Helm) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster
        self._helm = helm
        self._once = Once()
        self._rendered: set[Path] = set()

    def job(self, spec: Spec, chart: Chart, values: dict[str, Any], revision: int, *, is_install: bool) -> Job:
        files = self._once(chart.path, partial(ChartFiles, chart.path))
        text = json.dumps(values).encode()
        habits = self._once((chart.path, text), partial(Habits, [*files.texts, text]))
        return Job(spec, chart, files, values, habits, revision, is_install)

    def for_this_pass(self, job: Job, coming_apis: Sequence[str] = ()) -> Render:
        """The plan's own render of the same chart and values, if there is one. `coming_apis` are not served yet."""
        file = self._file(job)
        if (self._cluster.params["planned"] is not None or file in self._rendered) and file.exists():
            return _read(job, json.loads(file.read_text()), was_planned=True)
        return self.afresh(job, coming_apis)

    def afresh(self, job: Job, coming_apis: Sequence[str] = ()) -> Render:
        outputs = self._outputs(job, coming_apis, twice=job.habits.invents)
        write_private(file := self._file(job), json.dumps(outputs))
        self._rendered.add(file)
        return _read(job, outputs, was_planned=False)

    def sketch(self, job: Job, values: dict[str, Any]) -> list[Object]:
        """The objects for any values, with no server, schema or patches. Empty if the chart does not render so."""

        def render() -> list[str]:
            if values == job.values and not job.habits.asks_the_cluster and (file := self._file(job)).exists():
                own = json.loads(file.read_text())[0]
                # A diverted render has its objects in another order.
                if not own.get("is_diverted"):
                    return own["texts"]
            try:
                return self._as_a_template(replace(job, values=values), (), "--skip-schema-validation")["texts"]
            except HelmFailed:
                return []

        key = ("sketch", job.spec.key, job.files.digest, job.is_install, json.dumps(values, sort_keys=True))
        return Manifest(self._cluster.runtime.shared(key, render)).objects

    def forget(self, job: Job) -> None:
        self._file(job).unlink(missing_ok=True)

    def _file(self, job: Job) -> Path:
        spec, runtime = job.spec, self._cluster.runtime
        given = self._cluster.server, spec.key, job.revision, job.files.digest, job.values, spec.given["patches"]
        name = hashlib.sha256(json.dumps([runtime.host, *given], sort_keys=True, default=str).encode()).hexdigest()
        return Path(runtime.scratch or self._cluster.folder) / f"render-{name}"

    def _outputs(self, job: Job, coming_apis: Sequence[str], *, twice: bool) -> list[dict[str, Any]]:
        output, again = self._first_output(job, coming_apis)
        if not twice:
            return [output]
        # A time is new only in the next second.
        time.sleep(1 - time.time() % 1 if job.habits.reads_the_clock else 0)
        return [output, again()]

    def _first_output(
        self, job: Job, coming_apis: Sequence[str]
    ) -> tuple[dict[str, Any], Callable[[], dict[str, Any]]]:
        """Without the server is much quicker, but gives no notes, looks nothing up, and has APIs that it may lack."""
        habits, offline = job.habits, partial(self._as_a_template, job, coming_apis)
        if not self._cluster.exists or not (habits.asks_the_cluster or job.files.has_notes):
            return offline(), offline
        # Only without the server can a chart be told of APIs that are still to come.
        if not (coming_apis and habits.asks_for_apis) or (habits.looks_up and not job.is_install):
            for is_diverted in (False, True):
                on_the_server = partial(self._on_the_server, job, is_diverted=is_diverted)
                try:
                    return on_the_server() | ({"is_exact": False} if coming_apis else {}), on_the_server
                except HelmFailed as error:
                    if not _NOT_ON_THE_SERVER.search(str(error)):
                        raise
        try:
            return offline(), offline
        except HelmFailed as error:
            if habits.asks_the_cluster and "kubeVersion" not in str(error):
                raise NeedsTheServer(str(error)) from None
            raise

    def _on_the_server(self, job: Job, *, is_diverted: bool) -> dict[str, Any]:
        verb, own = ("install", ["--replace", "--skip-crds"]) if job.is_install else ("upgrade", ["--reset-values"])
        # Each object gets the server's own dry run later.
        flags = ["--dry-run=server", "--take-ownership", "--disable-openapi-validation", "--output=json"]
        arguments, doing = (
            (verb, *self._arguments(job), *own, *flags, *self._helm.apply_flags),
            f"render {job.spec.key}",
        )
        if is_diverted:
            output, manifest = self._helm.run_diverted(*arguments, doing=doing)
            reply = json.loads(output) | {"manifest": _without_file_names(manifest)}
        else:
            reply = json.loads(self._helm.run(*arguments, doing=doing))
        hooks = [f"# Source: {hook['path']}\n{hook['manifest']}" for hook in reply.get("hooks") or []]
        texts = split(reply.get("manifest") or "") + hooks
        return {"texts": texts, "notes": reply["info"].get("notes", ""), "is_exact": True, "is_diverted": is_diverted}

    def _as_a_template(self, job: Job, coming_apis: Sequence[str], *more: str) -> dict[str, Any]:
        asks = job.habits.asks_the_cluster
        flags = [*more] if job.is_install else [*more, "--is-upgrade"]
        if self._cluster.exists and (asks or "kubeVersion" in job.files.metadata):
            version = self._once("version", lambda: self._cluster.call("GET", "/version")["gitVersion"])
            flags.append(f"--kube-version={version}")
        apis = [*self._catalog.api_versions(), *coming_apis] if asks and self._cluster.exists else coming_apis
        flags += [f"--api-versions={api}" for api in apis]
        output = self._helm.run("template", *self._arguments(job), *flags, doing=f"render {job.spec.key}")
        return {"texts": split(output), "notes": "", "is_exact": not asks}

    def _arguments(self, job: Job) -> list[str]:
        spec = job.spec
        unchecked = ["--skip-schema-validation"] if has_unknown(job.values) else []
        return [
            spec.name,
            job.chart.path,
            f"--namespace={spec.namespace}",
            self._helm.values_file(job.values),
            *unchecked,
        ]


def _without_file_names(manifest: str) -> str:
    """Helm 4 notes each object's template in an annotation, for as long as a post-renderer has it."""
    objects = Manifest(split(manifest)).objects
    for metadata in (one["metadata"] for one in objects):
        if (metadata.get("annotations") or {}).pop(_FILE_NAME, None) and not metadata["annotations"]:
            del metadata["annotations"]
    return Manifest([]).joined(objects)


def _read(job: Job, outputs: list[dict[str, Any]], *, was_planned: bool) -> Render:
    manifests = [Manifest(output["texts"]) for output in outputs]
    patches, namespace = job.spec.given["patches"], job.spec.namespace
    first, *others = (patched(_each_once(one.objects, namespace), patches, namespace) for one in manifests)
    is_comparable = others and [one["kind"] for one in first] == [one["kind"] for one in others[0]]
    again = others[0] if is_comparable else first
    stable = list(map(with_unknown, first, again))
    return Render(manifests[0], first, again, stable, outputs[0]["notes"], outputs[0]["is_exact"], was_planned)


def _each_once(objects: list[Object], namespace: str) -> list[Object]:
    """Helm's install fails on an object that comes twice, and its upgrade writes one over the other."""
    found: dict[object, Object] = {}
    for place, one in enumerate(objects):
        key = place if is_hook(one) else identity(one, namespace)
        found[key] = strategic(found[key], one) if key in found else one
    return list(found.values())


def _order(one: Object) -> tuple[object, ...]:
    return *identity(one, ""), is_hook(one)
