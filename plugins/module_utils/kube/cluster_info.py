"""The kube_cluster_info module."""

from __future__ import annotations

from functools import partial

from ..errors import GroundworkError
from ..operation import Operation, Params, Result, Runtime, option
from ..reconcile.parallel import side_by_side
from .catalog import CRDS, Catalog, annotations_of
from .changed_paths import value_at
from .cluster import Cluster, Object, connected
from .conditions import is_object
from .labels import labels
from .listings import OF_HELM, read_all
from .options import COMMON_OPTIONS

# How each cloud begins a node's providerID.
CLOUDS = {"aws://": "aws", "azure://": "azure", "gce://": "gcp", "oci://": "oci", "ocid1.": "oci"}
OPTIONS = {
    "part": option("str", "Ignored, so that C(module_defaults) can give it to the whole group."),
    "resources": option(
        "list", "Custom resources to ask for, such as certificates.cert-manager.io.", elements="str", default=[]
    ),
    "objects": option("dict", "Objects to look for, each by its apiVersion, kind and metadata.", default={}),
}


def look(params: Params, runtime: Runtime) -> Result:
    asked = params["objects"]
    if invalid := [name for name, one in asked.items() if not is_object(one)]:
        raise GroundworkError(f"objects[{invalid[0]}] needs apiVersion, kind and metadata.name.")
    with connected(params, runtime) as cluster:
        catalog = Catalog(cluster)
        defined = side_by_side(partial(_is_defined, cluster, name) for name in params["resources"])
        # What is asked for in numbers is nearly always a chart's.
        live = read_all(catalog, list(asked.values()), OF_HELM)
        facts = {
            "exists": cluster.exists,
            "cloud": _cloud(cluster),
            "openshift": bool(cluster.get("/apis/security.openshift.io")),
            "resources": [name for name, is_there in zip(params["resources"], defined, strict=True) if is_there],
            "objects": {name: one and _told(one) for name, one in zip(asked, live, strict=True)},
        }
    return {"changed": False, "facts": facts}


def _is_defined(cluster: Cluster, name: str) -> bool:
    return bool(cluster.items(CRDS, metadata_only=True, fieldSelector=f"metadata.name={name}"))


def _cloud(cluster: Cluster) -> str | None:
    nodes = cluster.call("GET", "/api/v1/nodes", limit=5)["items"] if cluster.exists else []
    ids = [node["spec"].get("providerID", "") for node in nodes]
    return next((cloud for start, cloud in CLOUDS.items() for one in ids if one.startswith(start)), None)


def _told(one: Object) -> Object:
    # kubectl keeps a copy of the whole object there, a Secret's data too.
    notes = {
        name: text for name, text in annotations_of(one).items() if not name.endswith("last-applied-configuration")
    }
    return {
        "labels": labels(one),
        "annotations": notes,
        "status": one.get("status") or {},
        "type": value_at(one, ("spec", "type")),
    }


OPERATION = Operation(
    "Look up what kind of cluster this is, and whether it has some kinds and objects",
    ("Only reads. Of an object, only its labels, annotations, status and a Service's type are told.",),
    COMMON_OPTIONS | OPTIONS,
    look,
    {
        "facts": option(
            "dict",
            "Whether it C(exists), its C(cloud), whether it is C(openshift), those C(resources) that it has, and"
            " each of the C(objects), or null.",
            returned="success",
            exempt=True,
        )
    },
)
