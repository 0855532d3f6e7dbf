"""The helm_releases module."""

from __future__ import annotations

from dataclasses import replace

from ..errors import GroundworkError, bulleted, some_of
from ..handover import hand_over, taken
from ..kube.catalog import Catalog
from ..kube.cluster import Cluster, Unreachable, connected
from ..kube.labels import scope_of
from ..kube.options import COMMON_OPTIONS
from ..kube.secrets import decoded
from ..operation import Operation, Params, Result, Runtime, list_of, option
from ..passwords import require_bcrypt_for
from ..reconcile.model import Desired
from ..reconcile.run import RETURNS, Part, reconcile
from ..reconcile.values import UNKNOWN
from . import only, release_options, removed_apis
from .namespace import Namespace
from .namespace_labels import NamespaceLabels, key_for
from .options import RELEASE, Spec, hidden_values, key_of, specs_of
from .plain import write_chart
from .release import Release

IN_EVERY_CLUSTER = {"default", "kube-node-lease", "kube-public", "kube-system"}
OPTIONS = {
    "releases": list_of(
        "All the releases of this part, as a list, or as a mapping by NAME or NAMESPACE/NAME. Only an empty list"
        " removes them all.",
        RELEASE,
    ),
    "allow_replace_all": option(
        "bool",
        "A list that keeps none of the releases that it finds needs O(allow_delete) for each, unless it is empty."
        " V(true) lifts that, for a list that a program makes.",
        default=False,
    ),
    "coming_namespaces": option(
        "list", "Namespaces that an earlier task makes, so that a plan does not miss them.", elements="str", default=[]
    ),
    "release_options": release_options.OPTION,
    "upgrade": removed_apis.OPTION,
    "binary_path": option("str", "Helm 3.17 or later, or Helm 4.", default="helm"),
}


def work(params: Params, runtime: Runtime) -> Result:
    given = params["releases"] if params["state"] == "present" else []
    given, matched = release_options.applied(given, params["release_options"])
    specs, problems = specs_of([signed_in(one, runtime) for one in given])
    if problems:
        raise GroundworkError(bulleted("The releases are not valid, and nothing was changed:", problems))
    require_bcrypt_for([spec.values for spec in specs])
    try:
        with connected(params, runtime) as cluster:
            part, release = _part(cluster, _with_charts(cluster, specs))
            result = release.inventory.claim.noted_in(reconcile(part, params | {"wait": True}, runtime))
            result = removed_apis.with_upgrade_check(cluster, release, result)
    except Unreachable as error:
        names = some_of(spec.key for spec in specs) or "the releases"
        raise GroundworkError(f"{error} Nothing was done about {names}.") from None
    if "resources" in result:
        result["matched"] |= {"release_options": matched} if matched else {}
        facts = Release.outputs[1:]
        result["releases"] = {spec.key: {name: result["resources"][spec.key][name] for name in facts} for spec in specs}
        result["generated"] = {
            key: {path: hand_over(runtime, text) for path, text in made.items()}
            for key, made in release.generated.passwords.items()
        }
    return result


def signed_in(given: Params, runtime: Runtime) -> Params:
    token = given["basic_token"]
    if not token or token == UNKNOWN:
        return given
    try:
        username, password = decoded(taken(runtime, token) if isinstance(token, dict) else token).split(":", 1)
    except (ValueError, KeyError, TypeError):
        raise GroundworkError(f"{key_of(given)}: its basic_token is not the base64 of USERNAME:PASSWORD") from None
    return given | {"username": username, "password": password}


def _with_charts(cluster: Cluster, specs: list[Spec]) -> list[Spec]:
    chart = write_chart(cluster.folder / "objects") if any(spec.is_plain for spec in specs) else ""
    return [replace(spec, source=replace(spec.source, chart=chart)) if spec.is_plain else spec for spec in specs]


def _part(cluster: Cluster, specs: list[Spec]) -> tuple[Part, Release]:
    catalog, scope = Catalog(cluster), scope_of(cluster.params["owner"], cluster.params["part"])
    used = dict.fromkeys(spec.namespace for spec in specs)
    release = Release(catalog, scope, specs)
    namespace = Namespace(catalog, scope, used, release.inventory)
    labels = NamespaceLabels(cluster, scope, specs, release.inventory, namespace)
    part = Part([namespace, labels, release], target=cluster.target)
    asked_for = {spec.namespace for spec in specs if spec.given["create_namespace"]} - IN_EVERY_CLUSTER
    managed = [
        name for name in used if namespace.is_managed(name) or (name in asked_for and name not in namespace.live)
    ]
    part.declared += [Desired(namespace, name, name) for name in managed]
    labelling = [spec for spec in specs if spec.namespace_labels]
    for spec in specs:
        home = (spec.namespace,) if spec.namespace in managed else ()
        # If neither, a release that it needs has to make the namespace first.
        is_there = bool(home) or spec.namespace in namespace.live
        if spec.namespace_labels:
            part.declared.append(
                Desired(labels, key_for(spec.key), key_for(spec.key), after=home if is_there else spec.needs)
            )
        # A neighbour's labels come first too, since they may decide what its pods get.
        first = [one for one in labelling if one.namespace == spec.namespace and (is_there or one is spec)]
        after = (*spec.needs, *home, *(key for one in first if not labels.is_spared(key := key_for(one.key))))
        part.declared.append(Desired(release, spec.key, spec.key, after=after))
        # A release that it needs, or an earlier part of a stack, may still make it.
        could_come = spec.needs or (cluster.params["phase"] == "plan" and not cluster.exists)
        is_missing = spec.namespace not in (*managed, *namespace.live, *cluster.params["coming_namespaces"])
        if is_missing and not could_come and not cluster.params["only"]:
            part.refusals.append(
                f"{scope.full_key(spec.key)}: its namespace does not exist, and create_namespace is false"
            )
    part.refusals += only.obstacles(cluster, scope, specs, release.inventory, (*managed, *namespace.live))
    return part, release


OPERATION = Operation(
    "Manage a whole list of Helm releases",
    (
        "Releases that don't need each other are installed side by side. One is upgraded only when its chart, version"
        " or values differ, when it failed, or when its live objects were edited or deleted.",
        "Releases of this owner and part that are not listed are removed, in reverse order. Deleting a volume claim or"
        " a CRD in use needs O(allow_delete).",
        "A value may be C({groundwork_secret: NAMESPACE/NAME/KEY}), which is read from that Secret.",
        "C({groundwork_generate: LENGTH}) is a password that is made once, and then read back from the release."
        " C({groundwork_htpasswd: USER, of: DOTTED.PATH}) is the line C(USER:HASH) for the password at that path of the"
        " values. Its bcrypt hash is kept while it fits.",
        "An entry with O(releases[].objects) is a release too, of a chart that holds just those objects.",
        "Its keys are C(NAMESPACE/NAME), C(NAMESPACE/NAME:labels) for an entry's labels on its namespace, and"
        " C(NAMESPACE) for a namespace that it made.",
    ),
    COMMON_OPTIONS | OPTIONS,
    work,
    RETURNS
    | {
        "releases": option(
            "dict", "The C(chart), C(version) and C(revision) of each.", returned="success", exempt=True
        ),
        "generated": option(
            "dict", "By release and path, a reference to each generated password.", returned="success", exempt=True
        ),
    },
    {"required_if": [("state", "present", ("releases",))]},
    more_secrets=hidden_values,
)
