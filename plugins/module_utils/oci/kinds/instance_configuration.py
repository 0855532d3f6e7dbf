"""Instance configurations. What they launch can't be changed, so a change makes a successor."""

from __future__ import annotations

from dataclasses import replace

from ... import marks
from ...reconcile.differences import Difference, differences
from ...reconcile.model import Change, Fields, Found, Want
from ..availability_domains import AvailabilityDomains
from ..cloud import Cloud
from ..defined_tags import flat_tags, nested_tags, respell
from ..resource import TAG_FIELDS, Resource
from ..shapes import size_problems

# On a configuration that was taken over although its nodes would not get all of our defined tags.
LACKS = "groundwork-lacks"


class InstanceConfiguration(Resource):
    label = "instance configuration"
    service = "pools"
    noun = "instance_configuration"
    replaced_by = ("shape", "shapeConfig", "sourceDetails", "createVnicDetails", "nodeTags")
    shown = ("shape",)
    listed_in_brief = True
    quick = True

    def __init__(self, cloud: Cloud, domains: AvailabilityDomains) -> None:
        super().__init__(cloud)
        self._domains = domains

    def view(self, have: Found, want: Want) -> Fields:
        launch = _launch(have)
        return {name: launch.get(name) for name in self.replaced_by} | {"nodeTags": want.fields["nodeTags"]}

    def compare(self, have: Found, want: Want) -> list[Difference]:
        want = self._as_taken_over(have, want)
        # Whole, so that a tag which left the inputs is noticed. Nobody else can have added one.
        launch, wanted = _launch(have), want.fields["nodeTags"]
        defined = respell(flat_tags(launch.get("definedTags")), wanted["definedTags"])
        live = {"freeformTags": launch.get("freeformTags") or {}, "definedTags": defined}
        return super().compare(have, want) + differences(live, wanted, ("nodeTags",))

    def objections(self, change: Change) -> list[str]:
        found = super().objections(change)
        if change.action == "create" and change.want and (size := change.want.fields.get("shapeConfig")):
            found += size_problems(self.cloud, change.want.fields["shape"], size)
        return found

    def update(self, have: Found, want: Want) -> Found:
        return super().update(have, self._as_taken_over(have, want))

    def _as_taken_over(self, have: Found, want: Want) -> Want:
        """Taking over never replaces, so such a configuration does without the tags in may_lack until its successor."""
        if have.owner and LACKS not in (have.data.get("freeformTags") or {}):
            return want
        live = {name.casefold() for name in flat_tags(_launch(have).get("definedTags"))}
        lacking = {name.casefold() for name in self.cloud.params["may_lack"]} - live
        if not lacking:
            return want
        tags = want.fields["nodeTags"]
        kept = marks.select(tags["definedTags"], lambda name: name.casefold() not in lacking)
        marked = want.fields["freeformTags"] | {LACKS: " ".join(sorted(lacking))}
        return replace(want, fields=want.fields | {"nodeTags": tags | {"definedTags": kept}, "freeformTags": marked})

    def body(self, fields: Fields, have: Found | None) -> Fields:
        if have:
            return fields
        launch = {name: fields.pop(name) for name in self.replaced_by if name in fields}
        freeform, defined = map(launch.pop("nodeTags").get, TAG_FIELDS)
        launch |= {
            "compartmentId": self.cloud.compartment,
            # The pool's placement overrides it.
            "availabilityDomain": self._domains.name(1),
            "freeformTags": freeform,
            "definedTags": nested_tags(defined),
        }
        return fields | {"source": "NONE", "instanceDetails": {"instanceType": "compute", "launchDetails": launch}}


def _launch(have: Found) -> Fields:
    return (have.data.get("instanceDetails") or {}).get("launchDetails") or {}
