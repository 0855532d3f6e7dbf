"""The helm_releases module."""

from __future__ import annotations

from ..errors import GroundworkError, bulleted
from ..kube.catalog import Catalog
from ..kube.cluster import Cluster, Unreachable, connected
from ..kube.labels import scope_of
from ..kube.options import COMMON_OPTIONS
from ..kube.removal import some_of
from ..operation import Operation, Params, Result, Runtime, list_of, option
from ..reconcile.model import Want
from ..reconcile.run import RETURNS, Part, reconcile
from .namespace import Namespace
from .options import RELEASE, Spec, specs_of
from .release import Release

OPTIONS = {
    "releases": list_of("All the releases of this part. Only an empty list removes them all.", RELEASE),
    "binary_path": option("str", "Helm 3.17 or later, or Helm 4.", default="helm"),
}


def work(params: Params, runtime: Runtime) -> Result:
    specs, problems = specs_of(params["releases"] if params["state"] == "present" else [])
    if problems:
        raise GroundworkError(bulleted("The releases are not valid, and nothing was changed:", problems))
    try:
        with connected(params, runtime) as cluster:
            result = reconcile(_part(cluster, specs), params | {"wait": True}, runtime)
    except Unreachable as error:
        names = some_of(spec.key for spec in specs) or "the releases"
        raise GroundworkError(f"{error} Nothing was done about {names}.") from None
    if "resources" in result:
        facts = Release.outputs[1:]
        result["releases"] = {spec.key: {name: result["resources"][spec.key][name] for name in facts} for spec in specs}
    return result


def _part(cluster: Cluster, specs: list[Spec]) -> Part:
    catalog, scope = Catalog(cluster), scope_of(cluster.params["owner"], cluster.params["part"])
    used = dict.fromkeys(spec.namespace for spec in specs)
    release = Release(catalog, scope, specs)
    namespace = Namespace(catalog, scope, used, release.inventory.leaves)
    part = Part([namespace, release])
    asked_for = {spec.namespace for spec in specs if spec.given["create_namespace"]}
    ours = [name for name in used if namespace.is_ours(name) or (name in asked_for and name not in namespace.live)]
    part.wants += [Want(namespace, name, name) for name in ours]
    for spec in specs:
        after = (*spec.needs, spec.namespace) if spec.namespace in ours else spec.needs
        part.wants.append(Want(release, spec.key, spec.key, after=after))
        # A release that it needs, or an earlier part of a stack, may still make it.
        could_come = spec.needs or (cluster.params["phase"] == "plan" and not cluster.exists)
        if spec.namespace not in (*ours, *namespace.live) and not could_come:
            part.refusals.append(
                f"{scope.full_key(spec.key)}: its namespace does not exist, and create_namespace is false"
            )
    return part


OPERATION = Operation(
    "Manage a whole list of Helm releases",
    (
        "Releases that don't need each other are installed side by side. One is upgraded only when its chart, version"
        " or values differ, when it failed, or when its live objects were edited or deleted.",
        "Releases of this owner and part that are not listed are removed, in reverse order. Deleting a volume claim or"
        " a CRD in use needs O(allow_delete).",
        "A value may be C({groundwork_secret: NAMESPACE/NAME/KEY}), which is read from that Secret.",
        "Its keys are C(NAMESPACE/NAME), and C(NAMESPACE) for a namespace that it made.",
    ),
    COMMON_OPTIONS | OPTIONS,
    work,
    RETURNS | {"releases": option("dict", "The C(chart), C(version) and C(revision) of each.", returned="success")},
    {"required_if": [("state", "present", ("releases",))]},
)
