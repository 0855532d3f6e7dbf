"""A lease as an EC2 launch template: its name is unique, it costs nothing, and its id is never used again."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..lease import Denied, Entries, Reading, Store, name_for
from ..operation import Params, Runtime
from ..ownership import tag_texts
from ..reconcile.model import Fields
from .cloud import Cloud, filters
from .ec2 import tagged
from .errors import AwsError, Cause
from .tags import as_list, as_mapping


class Template(Store):
    rights = "ec2:DescribeLaunchTemplates, ec2:CreateLaunchTemplate, ec2:CreateTags and ec2:DeleteLaunchTemplate"
    compares_and_swaps = False

    def __init__(self, cloud: Cloud) -> None:
        self._cloud, self._name = cloud, name_for(cloud.params["owner"])
        self.place = f"the launch template {self._name} in {cloud.region}"

    def read(self) -> Reading:
        reply = self._call("describe_launch_templates", Filters=filters({"launch-template-name": self._name}))
        for one in reply["LaunchTemplates"]:
            return Reading(self.date, one["LaunchTemplateId"], as_mapping(one.get("Tags")))
        return Reading(self.date)

    def create(self, entries: Entries) -> str | None:
        reply = self._call(
            "create_launch_template",
            Cause.REPEATED,
            LaunchTemplateName=self._name,
            # Nothing is launched from it, but it may not be empty.
            LaunchTemplateData={"MetadataOptions": {"HttpTokens": "required"}},
            TagSpecifications=tagged(launch_template=tag_texts(self._cloud.params["tags"]) | entries),
        )
        return reply["LaunchTemplate"]["LaunchTemplateId"] if reply else None

    def renew(self, version: str, entries: Entries) -> str | None:
        return version if self._call("create_tags", Cause.MISSING, Resources=[version], Tags=as_list(entries)) else None

    def delete(self, version: str) -> bool:
        return bool(self._call("delete_launch_template", Cause.MISSING, LaunchTemplateId=version))

    def _call(self, operation: str, expected: Cause | None = None, **arguments: Any) -> Fields:
        """Empty after the expected error."""
        try:
            reply = self._cloud.call("ec2", operation, **arguments)
        except AwsError as error:
            if error.cause is expected:
                return {}
            raise Denied(str(error)) if error.is_denial else error from None
        self.date = reply["ResponseMetadata"]["HTTPHeaders"]["date"]
        return reply


def store(params: Params, runtime: Runtime) -> Store:
    return Template(Cloud(params, replace(runtime, replies=None)))
