"""Removing a release, or single objects of it.

Not by Helm, which can't put the custom resources between its hooks and the rest, and gives up on a kind that is gone.
"""

from __future__ import annotations

from functools import partial
from itertools import groupby

from ..errors import GroundworkError, some_of
from ..kube.catalog import CRD, Catalog, is_built_in, title
from ..kube.cluster import APPLY, Object
from ..kube.removal import CLAIM, instances, wait_until_gone
from ..kube.volumes import await_deletion, volumes_deleted_with
from ..reconcile.differences import projected
from ..reconcile.parallel import side_by_side
from .data_left import data_of, own_objects
from .delete_hooks import PASSED, POST, PRE, HookRunner, hooks_for
from .kept_passwords import generated_in, secret_for
from .manifests import as_sent, identity
from .options import Spec
from .pending import outlast_pending
from .records import TIMEOUT, Record, history, is_kept, latest_of
from .writes import Write

VOLUME_SECONDS = 180
# What serves goes before what it needs. A webhook would refuse deletions once its server has gone.
_ORDER = (
    ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "APIService"),
    ("Ingress", "Service"),
    ("CronJob", "Job", "StatefulSet", "Deployment", "ReplicaSet", "DaemonSet", "Pod"),
    (),
    ("RoleBinding", "Role", "ClusterRoleBinding", "ClusterRole", "ServiceAccount"),
    ("Namespace",),
)


class Uninstaller:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._cluster = catalog.cluster

    def writes(self, record: Record) -> list[Write]:
        going = self.going(record)
        pre, post = ([self._hook(one, when) for one in hooks_for(self._catalog, record, when)] for when in (PRE, POST))
        deletions = [Write("delete", one, one) for one in going]
        return [*self._keeping(record, going), *pre, *deletions, *post]

    def note(self, record: Record) -> str:
        staying = data_of(self._catalog, record, self.going(record))
        return f"leaves {some_of(map(title, staying))} behind" if staying else ""

    def uninstall(self, record: Record, *, is_undo: bool = False) -> None:
        timeout = min(record.number(TIMEOUT, 300), self._cluster.params["wait_timeout"])
        if record.is_pending:
            record = outlast_pending(self._cluster, record, timeout)
        going = self.going(record)
        # First of all, since the way past a failed hook is by Helm, which would lose them.
        for write in self._keeping(record, going):
            path = str(self._catalog.path(write.manifest))
            self._cluster.patch(path, write.manifest, APPLY, fieldManager="groundwork", force="true")
        if hooks_for(self._catalog, record, PRE):
            self._run_first_hooks(record, timeout)
            going = self.going(record)
        volumes = volumes_deleted_with(self._catalog, [one for one in going if _may_hold_claims(one)])
        # They go first, while the controller that clears their finalizers still runs.
        first = [one for one in going if not is_built_in(one["apiVersion"])]
        self._delete(first)
        self._await(first, f"the custom resources of {record.key}", timeout)
        # The record stays until the objects have gone, so that a run which gives up is resumed by the next.
        self._mark_as_going(record)
        rest = [one for one in going if is_built_in(one["apiVersion"])]
        self._delete(rest)
        # Before the wait, since such a hook may be what clears their finalizers.
        self._run_last_hooks(record, timeout, is_undo)
        self._await(rest, record.key, timeout)
        # Their driver may be in the next release to go. If it has gone already, they stay, and that stops nothing.
        await_deletion(self._cluster, volumes, min(timeout, VOLUME_SECONDS))
        for revision in history(self._cluster, record.key):
            self._cluster.delete(revision.path)

    def make_room(self, outdated: list[Object], spec: Spec) -> None:
        for one in outdated:
            self._delete([one])
            self._await([one], title(one), spec.timeout)

    def own(self, record: Record, one: Object) -> Object | None:
        """The live object, if an uninstall would delete it."""
        found = [] if is_kept(one) else own_objects(self._catalog, record, [one])
        return next((live for live in found if not is_kept(live)), None)

    def going(self, record: Record) -> list[Object]:
        # A failed upgrade leaves the objects of the revision before.
        earlier = [one for one in history(self._cluster, record.key)[:-1] if one.status != "superseded"]
        stored = {identity(one, record.namespace): one for each in (*earlier, record) for one in each.objects}
        own = [live for live in side_by_side(partial(self.own, record, one) for one in stored.values()) if live]
        held = [one for crd in own if crd["kind"] == CRD for one in instances(self._catalog, crd)]
        return list({one["metadata"]["uid"]: one for one in held + own}.values())

    def _hook(self, hook: Object, event: str) -> Write:
        live = self._catalog.live(hook) if "name" in as_sent(hook)["metadata"] else None
        return Write("hook", hook, live, hook, event)

    def _keeping(self, record: Record, going: list[Object]) -> list[Write]:
        if record.namespace in self._cluster.terminating_namespaces or not generated_in(record):
            return []
        if not (secret := secret_for(record, data_of(self._catalog, record, going))):
            return []
        live = self._catalog.live(secret)
        if live and projected(live, secret) == secret:
            return []
        note = "keeps the generated passwords for as long as the data that stays"
        return [Write("update" if live else "create", secret, live, secret, note)]

    def _mark_as_going(self, record: Record) -> None:
        if record.status != "uninstalled":
            latest_of(self._cluster, record.key).mark("uninstalling", PASSED)

    def _run_first_hooks(self, record: Record, timeout: int) -> None:
        try:
            HookRunner(self._catalog, record, timeout).run(PRE)
        except GroundworkError as error:
            raise GroundworkError(
                f"{error}\nNothing of the release was deleted. Fix the cause and run again or, to go without the hook,"
                f" run: helm uninstall {record.name} --namespace {record.namespace} --no-hooks"
            ) from None
        # A backup that ran again would find half of the release gone.
        self._mark_as_going(record)

    def _run_last_hooks(self, record: Record, timeout: int, is_undo: bool) -> None:
        if not hooks_for(self._catalog, record, POST):
            return
        try:
            HookRunner(self._catalog, record, timeout).run(POST)
        except GroundworkError as error:
            if is_undo:
                # The hook may fail for the same mistake as the install did, and must not hold its correction back.
                latest_of(self._cluster, record.key).mark("uninstalled", "A post-delete hook failed")
                raise GroundworkError(f"{error}\nThe next run finishes the uninstall without it") from None
            # What it needs may just have been deleted, and then it will never succeed.
            raise GroundworkError(
                f"{error}\nThe release's objects are deleted. Fix the cause and run again or, to go without the hook,"
                f" run: kubectl delete secret --namespace {record.namespace} --selector owner=helm,name={record.name}"
            ) from None
        latest_of(self._cluster, record.key).mark("uninstalled", "Uninstallation complete")

    def _delete(self, objects: list[Object]) -> None:
        for _, alike in groupby(sorted(objects, key=_turn), _turn):
            side_by_side(partial(self._cluster.delete, path) for path in self._paths(list(alike)))

    def _await(self, objects: list[Object], what: str, timeout: int) -> None:
        wait_until_gone(self._catalog, self._paths(objects), what, timeout)

    def _paths(self, objects: list[Object]) -> list[str]:
        return [path for one in objects if (path := self._catalog.path(one))]


def _turn(one: Object) -> int:
    return next((turn for turn, kinds in enumerate(_ORDER) if one["kind"] in kinds), _ORDER.index(()))


def _may_hold_claims(one: Object) -> bool:
    return one["kind"] in (CLAIM, "StatefulSet") or not is_built_in(one["apiVersion"])
