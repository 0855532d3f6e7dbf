"""A VPC's flow log, with the role and the log group that are made for it."""

from __future__ import annotations

from abc import ABC
from functools import partial
from typing import Any
from uuid import uuid4

from ...reconcile.differences import Difference, differences
from ...reconcile.model import Actual, Desired, Fields, Kind
from ..ec2 import Ec2Resource, tagged
from ..errors import AwsError, Cause, if_allowed
from ..resource import Resource
from ..tags import Tags, as_mapping
from .endpoint import check_items
from .log_group import LogGroup
from .policy import Policy
from .role import Role
from .vpc import Vpc

MARK = "groundwork-flow-log"
KEY = "flow_log/mark"
FLOW_LOGS = "/aws/vpc-flow-log/"
DELIVERY = "delivery.logs.amazonaws.com"


class FlowLogMark(Kind):
    """A tag on the VPC that holds the others' name. They are looked for only if it is there, or they are desired."""

    label = "flow log's mark"
    parent = Vpc
    fast = True
    fixed = ("name",)

    def __init__(self, vpcs: Vpc) -> None:
        self._vpcs, self.cloud = vpcs, vpcs.cloud

    def names(self) -> set[str]:
        return {mark.name for vpc in self._vpcs.managed() for mark in self.find(vpc)}

    def find(self, parent: Actual | None) -> list[Actual]:
        assert parent
        name = as_mapping(parent.data.get("Tags")).get(MARK)
        return [self._on(parent, name)] if name else []

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        return differences({"name": actual.name}, {"name": desired.name})

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        assert parent
        self.cloud.patiently(f"AWS to tag {parent.id}", partial(self._vpcs.send_tags, parent, {MARK: desired.name}))
        return self._on(parent, desired.name)

    def delete(self, actual: Actual) -> None:
        assert actual.parent
        self.cloud.patiently(f"AWS to untag {actual.parent.id}", partial(self._vpcs.send_untag, actual.parent, [MARK]))

    def disown(self, actual: Actual) -> None:
        self.delete(actual)

    def _on(self, vpc: Actual, name: str) -> Actual:
        return Actual(self, f"{vpc.id}/{MARK}", name, vpc.owner, self.cloud.scope.full_key(KEY), {}, vpc)


class Marked(Resource, ABC):
    importable = False

    def __init__(self, marks: FlowLogMark) -> None:
        super().__init__(marks.cloud)
        self._marks = marks

    def id_for(self, name: str) -> str:
        return name

    def listed(self, parent: Actual | None) -> list[Any]:
        names = {name.removeprefix(FLOW_LOGS) for name in self.desired_names.values()} | self._marks.names()
        return self.fetch_each(map(self.id_for, sorted(names)))


class FlowLogGroup(Marked, LogGroup):
    uses = (FlowLogMark,)

    def id_for(self, name: str) -> str:
        return FLOW_LOGS + name


class FlowLogPolicy(Marked, Policy):
    uses = (FlowLogMark,)

    def id_for(self, name: str) -> str:
        return f"arn:{self.cloud.caller.partition}:iam::{self.cloud.caller.account}:policy/{name}"


class FlowLogRole(Marked, Role):
    uses = (FlowLogMark, FlowLogPolicy)  # type: ignore[assignment]


class FlowLog(Ec2Resource):
    """Its destination is a log group's name, or a bucket's ARN."""

    label = "flow log"
    protection_lost = "the network's traffic is no longer logged"
    listing = ("describe_flow_logs", "FlowLogs")
    filters_argument = "Filter"
    id_field = "FlowLogId"
    uses = (Vpc, FlowLogMark, FlowLogRole, FlowLogGroup)
    replaced_by = ("destination",)
    create_only = ("role", "is_brought")
    shown = ("destination",)

    def __init__(self, marks: FlowLogMark) -> None:
        super().__init__(marks.cloud)
        self._marks = marks

    def listed(self, parent: Actual | None) -> list[Fields]:
        return super().listed(parent) if self.desired_names or self._marks.names() else []

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data = actual.data
        return {"vpc": data["ResourceId"], "destination": data.get("LogGroupName") or data["LogDestination"]}

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        error = actual and actual.data.get("DeliverLogsErrorMessage")
        return [f"AWS can't deliver it to {desired.fields['destination']}: {error}"] if error else []

    def validate_create(self, desired: Desired) -> list[str]:
        to = desired.fields["destination"]
        if desired.fields["is_brought"] and not self._exists(to):
            return [f"its destination {to} does not exist"]
        policy = self._policy(to) if is_bucket(to) else ""
        overwritten = f"AWS would overwrite the policy of {to}, or refuse. First let {DELIVERY} write there"
        return [overwritten] if policy and DELIVERY not in policy else []

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        fields, to = desired.fields, desired.fields["destination"]
        to_group = {"LogGroupName": to, "DeliverLogsPermissionArn": fields.get("role")}
        try:
            reply = self.call(
                "create_flow_logs",
                ResourceType="VPC",
                ResourceIds=[fields["vpc"]],
                TrafficType="ALL",
                TagSpecifications=tagged(vpc_flow_log=tags),
                ClientToken=str(uuid4()),
                **({"LogDestinationType": "s3", "LogDestination": to} if is_bucket(to) else to_group),
            )
        except AwsError as error:
            # EC2 does not know a new role yet.
            error.cause = Cause.MISSING if "Unable to assume" in str(error) else error.cause
            raise
        check_items("ec2:CreateFlowLogs", reply)
        return {"FlowLogId": reply["FlowLogIds"][0]}

    def send_delete(self, actual: Actual) -> None:
        check_items("ec2:DeleteFlowLogs", self.call("delete_flow_logs", FlowLogIds=[actual.id]))

    def _exists(self, destination: str) -> bool:
        if not is_bucket(destination):
            names = "logGroups[].logGroupName"
            return destination in self.cloud.items("logs", "describe_log_groups", names, logGroupNamePrefix=destination)
        # Logs often go to another account's bucket.
        return if_allowed(partial(self._of_bucket, "get_bucket_location", destination)) != {}

    def _policy(self, destination: str) -> str:
        """EC2 writes its own only in the caller's account, and only for a caller who may read the present one."""
        owner = self.cloud.caller.account
        reply = if_allowed(partial(self._of_bucket, "get_bucket_policy", destination, ExpectedBucketOwner=owner))
        return (reply or {}).get("Policy", "")

    def _of_bucket(self, operation: str, arn: str, **arguments: str) -> Fields:
        return self.cloud.get("s3", operation, Bucket=arn.split(":", 5)[5].split("/")[0], **arguments)


def is_bucket(destination: str) -> bool:
    return destination.startswith("arn:")
