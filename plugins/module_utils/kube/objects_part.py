"""The kube_objects module."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..errors import GroundworkError, bulleted
from ..operation import Operation, Params, Result, Runtime, list_of, option
from ..passwords import GENERATE, HTPASSWD, require_bcrypt_for
from ..reconcile.model import Desired
from ..reconcile.run import RETURNS, Part, reconcile
from ..reconcile.values import leaves
from ..waiting import NotYet, Waiter
from .catalog import CRD, Catalog, annotations_of, group_of, key_of, kind_defined_by, title
from .cluster import Object, connected
from .conditions import READY, is_object, problems_in
from .diagnosis import explained
from .go_yaml import check_size
from .labels import scope_of
from .objects import WEBHOOKS, KubeObject
from .options import COMMON_OPTIONS
from .readiness import check_all, rolled_out
from .secrets import REFERENCE
from .storage_classes import with_shared_class
from .stuck_pods import StuckPods
from .terms import ACCOUNT_OF_TOKEN

OPTIONS = {
    "objects": option(
        "list",
        f"All the objects of this part. A value of a Secret's C(stringData) may be C({{{GENERATE}: LENGTH}}), which"
        f" is made once, or C({{{HTPASSWD}: USER, password: TEXT}}), a line with its bcrypt hash."
        f" Any value may be C({{{REFERENCE}: NAMESPACE/NAME/KEY}}), which is read from that Secret.",
        elements="dict",
    ),
    "wait_for_workloads": option(
        "bool", "Wait until Deployments, StatefulSets and DaemonSets are rolled out and Jobs complete.", default=True
    ),
    "ready": READY,
}
MORE_OPTIONS = {
    "requires": list_of(
        "Other people's objects that must be there. Each that is missing is a refusal.",
        {
            "object": option("dict", "Its apiVersion, kind and metadata.", required=True),
            "hint": option("str", "What to do if it is missing.", default=""),
        },
        default=[],
    ),
    "shared_storage_class": option(
        "str",
        "A listed storage class that the cluster may already have. Then only its mark as the default is managed."
        " Either way, it is not the default while another class is, and it keeps the parameters that it was made with.",
    ),
}


Build = Callable[[Catalog, list[Object]], Part]


def part_of(kind: KubeObject, objects: list[Object]) -> Part:
    first = _first_come(objects)
    return Part([kind], [Desired(kind, key_of(one), key_of(one), after=_needs(one, objects, first)) for one in objects])


def converge(part: Part, params: Params, runtime: Runtime) -> Result:
    """For a part whose first kind is a KubeObject."""
    kind = part.kinds[0]
    assert isinstance(kind, KubeObject)
    return kind.claim.noted_in(reconcile(part, params | {"wait": True}, runtime))


def _plain(catalog: Catalog, objects: list[Object]) -> Part:
    params = catalog.cluster.params
    scope = scope_of(params["owner"], params["part"])
    objects, default = with_shared_class(catalog.cluster, scope, params["shared_storage_class"], objects)
    part = part_of(KubeObject(catalog, scope, objects), objects)
    required = params["requires"] if params["state"] == "present" and catalog.cluster.exists else []
    refusals = [
        f"{params['part']}: {title(one['object'])} does not exist. {one['hint']}".strip()
        for one in required
        if not catalog.live(one["object"], "default")
    ]
    return Part(
        [*part.kinds, *default],
        part.declared + [desired for one in default for desired in one.declare_all([])],
        [],
        refusals,
    )


def work(params: Params, runtime: Runtime, build: Build = _plain) -> Result:
    given = params["objects"] if params["state"] == "present" else []
    check_size("objects", given)
    problems = [
        f"objects[{n}] needs apiVersion, kind and metadata.name" for n, one in enumerate(given) if not is_object(one)
    ]
    problems += [
        "requires: an object needs apiVersion, kind and metadata.name"
        for one in params.get("requires", [])
        if not is_object(one["object"])
    ]
    problems += [
        f"{title(one)}: {field} must be a mapping"
        for one in filter(is_object, given)
        for field in ("data", "stringData")
        if one["kind"] == "Secret" and not isinstance(one.get(field) or {}, dict)
    ]
    if problems := problems + problems_in(params["ready"]):
        raise GroundworkError(bulleted("The objects are not valid:", problems))
    require_bcrypt_for(given)
    with connected(params, runtime) as cluster:
        catalog = Catalog(cluster)
        objects = [_placed(catalog, one, given) for one in given]
        part = replace(build(catalog, objects), target=cluster.target)
        result = converge(part, params, runtime)
        result["server"] = cluster.server
        writes = params["phase"] in ("all", "apply") and not (runtime.check_mode or params["only"])
        if given and writes and not result.get("failed"):
            held = {entry["name"] for entry in result["held"]}
            changed = {entry["name"] for entry in result["changes"]}
            stuck = StuckPods(cluster, [one for one in objects if key_of(one) in changed - held], "default")
            return result | _wait(catalog, [one for one in objects if key_of(one) not in held], stuck, params, runtime)
        return result


def _placed(catalog: Catalog, one: Object, objects: list[Object]) -> Object:
    """With a namespace if and only if its kind has one, since that is part of its key."""
    kind = catalog.kind(one["apiVersion"], one["kind"])
    metadata = dict(one["metadata"])
    if kind is None:
        defined = (kind_defined_by(crd) for crd in objects if crd["kind"] == CRD and "spec" in crd)
        kind = next((each for each in defined if each.kind == one["kind"]), None)
    if kind and not kind.namespaced:
        metadata.pop("namespace", None)
    elif kind and not metadata.get("namespace"):
        raise GroundworkError(f"{title(one)} needs metadata.namespace.")
    return one | {"metadata": metadata}


def _first_come(objects: list[Object]) -> dict[tuple[str, ...], str]:
    """The keys of the namespaces, CRDs, Secrets and service accounts, by the way in which other objects name them."""
    first: dict[tuple[str, ...], str] = {}
    for one in objects:
        if one["kind"] == CRD:
            spec = one.get("spec") or {}
            first[CRD, spec.get("group", ""), spec.get("names", {}).get("kind")] = key_of(one)
        elif one["kind"] in ("Namespace", "Secret", "ServiceAccount"):
            first[one["kind"], one["metadata"].get("namespace", ""), one["metadata"]["name"]] = key_of(one)
    return first


def _needs(one: Object, objects: list[Object], first: dict[tuple[str, ...], str]) -> tuple[str, ...]:
    if one["kind"] in WEBHOOKS:
        # Last, or a webhook whose server is not up yet would refuse the rest.
        return tuple(key_of(other) for other in objects if other["kind"] not in WEBHOOKS)
    named: list[tuple[str, ...]] = [
        ("Namespace", "", one["metadata"].get("namespace")),
        # Kubernetes deletes a token's Secret whose account is not there.
        ("ServiceAccount", one["metadata"].get("namespace"), annotations_of(one).get(ACCOUNT_OF_TOKEN, "")),
        (CRD, group_of(one["apiVersion"]), one["kind"]),
    ]
    named += [
        ("Secret", *leaf.split("/")[:2]) for leaf in leaves(one) if isinstance(leaf, str) and leaf.count("/") == 2
    ]
    return tuple({first[name] for name in named if name in first} - {key_of(one)})


def _wait(catalog: Catalog, objects: list[Object], stuck: StuckPods, params: Params, runtime: Runtime) -> Result:
    waited_for = params["wait_for_workloads"]
    workloads = [one for one in objects if group_of(one["apiVersion"]) in ("apps", "batch")]
    pending = list(workloads) if waited_for else []

    def probe() -> None:
        while pending:
            live = catalog.live(pending[-1])
            if live is None and pending[-1]["kind"] != "Job":
                raise NotYet(f"{title(pending[-1])} is gone")
            if live:
                rolled_out(live)
            pending.pop()
        check_all(catalog, params["ready"], "default", objects)

    try:
        with explained(catalog.cluster, workloads, "default"):
            Waiter(params["wait_timeout"], runtime.progress).until("the objects to be ready", stuck.during(probe))
    except GroundworkError as error:
        return {"failed": True, "msg": str(error)}
    return {}


OPERATION = Operation(
    "Manage a set of Kubernetes objects by server-side apply",
    (
        "Namespaces and CRDs go first, and webhook configurations last. The diff is the server's own dry run, with"
        " Secrets masked.",
        "Objects of this owner and part that are not listed are deleted, custom resources first. A volume claim, a"
        " generated secret, and a CRD or namespace in use need O(allow_delete).",
        "Its keys are C(KIND.GROUP/NAMESPACE/NAME), without the group or namespace where there is none.",
    ),
    COMMON_OPTIONS | OPTIONS | MORE_OPTIONS,
    work,
    RETURNS | {"server": option("str", "The API server's URL.", returned="success", exempt=True)},
    {"required_if": [("state", "present", ("objects",))]},
)
