"""The option `ready`, which names what must hold before the next thing may start."""

from __future__ import annotations

from ..operation import Params, list_of, option

FORMS = ("crd", "webhook", "condition", "secret", "load_balancer", "fields", "workloads")
READY = list_of(
    f"What must hold for it to count as ready. Each entry has one of {', '.join(FORMS)}.",
    {
        "crd": option("str", "This CRD, such as widgets.example.org, is established."),
        "webhook": option("dict", "The admission webhooks answer a dry run of this object."),
        "condition": option("str", "The object of api_version, kind and name has this condition, such as Ready."),
        "status": option("str", "The condition's status.", default="True"),
        "api_version": option("str", "Of the object with the condition or the fields."),
        "kind": option("str", "Of the object with the condition or the fields."),
        "name": option("str", "Of the object with the condition or the fields."),
        "secret": option("str", "This Secret has data.", no_log=False),
        "keys": option("list", "The keys that the Secret must have filled.", elements="str", default=[], no_log=False),
        "load_balancer": option("str", "This Service has an address."),
        "fields": option("dict", "The object has these values at these paths, such as status.phase."),
        "workloads": option("str", "Its own workloads whose names fit this pattern, such as *csi*, are rolled out."),
        "namespace": option("str", "Where it is, if not in the release's namespace."),
    },
    default=[],
    mutually_exclusive=[FORMS],
    required_one_of=[FORMS],
    required_by=dict.fromkeys(("condition", "fields"), ("api_version", "kind", "name")),
)


def problems_in(conditions: list[Params]) -> list[str]:
    probes = [one["webhook"] for one in conditions if one["webhook"] is not None]
    # Ansible counts a key that is null or empty as given.
    empty = [one for one in conditions if all(one[form] in (None, "") for form in FORMS)]
    return [
        *("ready: a webhook's object needs apiVersion, kind and metadata.name" for one in probes if not is_object(one)),
        *(f"ready: an entry names nothing to wait for. Give it one of {', '.join(FORMS)}" for _ in empty),
    ]


def is_object(one: object) -> bool:
    if not isinstance(one, dict) or not isinstance(one.get("metadata"), dict):
        return False
    return all(
        text and isinstance(text, str) for text in (one.get("apiVersion"), one.get("kind"), one["metadata"].get("name"))
    )
