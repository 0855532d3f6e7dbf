"""What IAM's resources share: one way to name and tag them, and to compare documents."""

from __future__ import annotations

import json
from abc import ABC
from functools import partial
from typing import Any, ClassVar

from ..reconcile.differences import Difference
from ..reconcile.model import Actual, Desired, Fields
from .resource import Resource
from .statements import differing
from .tags import Tags, as_list

STS = "sts.amazonaws.com"


def document_text(live: Fields, desired: str) -> str:
    """One that grants what is desired reads the same, so that it gets no new version."""
    return json.dumps(live) if differing("", live, json.loads(desired)) else desired


def by_statement(differences: list[Difference]) -> list[Difference]:
    found = []
    for one in differences:
        is_document = one.field in ("document", "trust")
        found += differing(one.field, json.loads(one.old), json.loads(one.new)) if is_document else [one]
    return found


class IamResource(Resource, ABC):
    service = "iam"
    has_name_tag = False
    deleted_by_id = True
    outputs = ("id", "arn")
    output_fields: ClassVar[dict[str, str]] = {"arn": "Arn"}
    # As the calls name it, and the argument that says which one.
    noun: ClassVar[str]
    argument: ClassVar[str]

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        return by_statement(super().compare(actual, desired))

    def about(self, actual: Actual) -> Any:
        return partial(self.call, **{self.argument: actual.id})

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.about(actual)(f"tag_{self.noun}", Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.about(actual)(f"untag_{self.noun}", TagKeys=names)
