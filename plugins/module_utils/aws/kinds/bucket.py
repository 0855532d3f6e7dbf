"""An S3 bucket that is encrypted with KMS and closed to the public."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from ...errors import GroundworkError
from ...prerequisites import too_old_for
from ...reconcile.model import Actual, Desired, Fields
from ...reconcile.parallel import side_by_side
from ...reconcile.values import UNKNOWN
from ..errors import AwsError, Cause
from ..indexed import Indexed
from ..store import validate_backup
from ..tags import Tags, as_list, as_mapping
from .kms_key import KmsKey

BLOCKS = ("BlockPublicAcls", "IgnorePublicAcls", "BlockPublicPolicy", "RestrictPublicBuckets")
_NAME = re.compile(r"(?!.*\.\.|(\d+\.){3}\d+$|xn--|sthree-)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")


class Bucket(Indexed):
    label = "bucket"
    service = "s3"
    id_field = "Name"
    uses = (KmsKey,)
    data_at_risk = "its objects"
    replaced_by = ("name",)
    fixed = ("region",)
    shown = ("encryption",)

    def about(self, actual: Actual) -> Any:
        # Names are global, so one that was given up may be anybody's.
        return partial(self.call, Bucket=actual.id, ExpectedBucketOwner=self.cloud.caller.account)

    def id_in(self, arn: str) -> str:
        return arn.split(":", 5)[5]

    def named_ids(self) -> list[str]:
        return []

    def all_ids(self) -> list[str]:
        page = {"PageSize": 10000}
        return self.items("list_buckets", "Buckets[].Name", BucketRegion=self.cloud.region, PaginationConfig=page)

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        found = super().listed(parent)
        # A desired name may be another account's, which `validate_create` then says.
        names = set(filter(_NAME.fullmatch, self.desired_names.values())) - {one["Name"] for one in found if one}
        return found + self.search(names)

    def fetch(self, actual: Actual) -> Fields | None:
        try:
            return {"Name": actual.id, "Tags": as_mapping(self.about(actual)("get_bucket_tagging")["TagSet"])}
        except AwsError as error:
            if not error.is_absence:
                raise
            return {"Name": actual.id, "Tags": {}} if error.code == "NoSuchTagSet" else None

    def look_up(self, given: str) -> Actual | None:
        head = self.get("head_bucket", Bucket=given)
        return self.as_actual({"Name": given, "region": head.get("BucketRegion")}, None) if head else None

    def why_unusable(self, actual: Actual) -> str:
        region = actual.data["region"] or self.cloud.region
        return "" if region == self.cloud.region else f"is in {region}, not in {self.cloud.region}"

    def details(self, actual: Actual) -> Fields:
        reads = ("get_bucket_encryption", "head_bucket", "get_public_access_block")
        encryption, head, access = side_by_side(partial(self.get, one, Bucket=actual.id) for one in reads)
        return {
            "region": head.get("BucketRegion", self.cloud.region),
            "rule": next(iter(encryption.get("ServerSideEncryptionConfiguration", {}).get("Rules", [])), {}),
            "blocks": access.get("PublicAccessBlockConfiguration", {}),
        }

    def name_of(self, data: Fields) -> str:
        return data["Name"]

    def output(self, actual: Actual, name: str) -> Any:
        return (
            actual.id if name == "id" or actual.id == UNKNOWN else f"arn:{self.cloud.caller.partition}:s3:::{actual.id}"
        )

    def view(self, actual: Actual, desired: Desired) -> Fields:
        rule = actual.data["rule"]
        default = rule.get("ApplyServerSideEncryptionByDefault", {})
        return {
            "name": actual.name,
            "region": actual.data["region"],
            "encryption": default.get("SSEAlgorithm"),
            "kms_key": default.get("KMSMasterKeyID"),
            "bucket_key": rule.get("BucketKeyEnabled", False),
            "public_access_blocked": all(map(actual.data["blocks"].get, BLOCKS)),
        }

    def validate_create(self, desired: Desired) -> list[str]:
        if old := too_old_for("making it with its tags", "boto3", "1.39.2", part="botocore"):
            return old
        if UNKNOWN in desired.name:
            return []
        if not _NAME.fullmatch(desired.name):
            return [f'"{desired.name}" must be 3 to 63 lower-case letters, digits, dots and dashes, as S3 names are']
        try:
            taken = bool(self.look_up(desired.name))
        except AwsError as error:
            if not error.is_denial:
                raise
            taken = True
        return [f"another account has the name {desired.name}, or the caller may not read that bucket"] if taken else []

    def validate_delete(self, actual: Actual) -> list[str]:
        if self.cloud.scope.key_of(actual) not in [f"bucket/{key}" for key in self.cloud.params["backups"]]:
            return []
        has_objects = any(map(self.about(actual)("list_object_versions", MaxKeys=1).get, ("Versions", "DeleteMarkers")))
        return validate_backup(self.cloud, actual, "with the backups in it") if has_objects else []

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        # S3 refuses the name of its first region.
        place = None if self.cloud.region == "us-east-1" else self.cloud.region
        configuration = {"LocationConstraint": place, "Tags": as_list(tags)}
        self.call_once("create_bucket", Bucket=desired.name, CreateBucketConfiguration=configuration)
        return {"Name": desired.name, "Tags": tags}

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if "public_access_blocked" in changed:
            self.about(actual)("put_public_access_block", PublicAccessBlockConfiguration=dict.fromkeys(BLOCKS, True))
        if changed.keys() & {"encryption", "kms_key", "bucket_key"}:
            default = {"SSEAlgorithm": desired["encryption"], "KMSMasterKeyID": desired.get("kms_key")}
            rule = actual.data["rule"] | {"ApplyServerSideEncryptionByDefault": default, "BucketKeyEnabled": True}
            self.about(actual)("put_bucket_encryption", ServerSideEncryptionConfiguration={"Rules": [rule]})

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self._put_tags(actual, actual.data["Tags"] | tags, "tag_resource", Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        left = {name: value for name, value in actual.data["Tags"].items() if name not in names}
        self._put_tags(actual, left, "untag_resource", TagKeys=names)

    def send_delete(self, actual: Actual) -> None:
        while self._abort_uploads(actual):
            pass
        while self._delete_objects(actual):
            self.cloud.runtime.progress(f"emptying bucket {actual.name}")
        self.about(actual)("delete_bucket")

    def _put_tags(self, actual: Actual, tags: Tags, operation: str, **change: Any) -> None:
        """S3 takes only the whole set, and none once the bucket has ABAC. S3 Control can't tag in every partition."""
        try:
            self.about(actual)("put_bucket_tagging", Tagging={"TagSet": as_list(tags)})
        except AwsError as first:
            if first.cause is not Cause.REFUSED:
                raise
            which = {"AccountId": self.cloud.caller.account, "ResourceArn": self.output(actual, "arn")}
            try:
                self.cloud.call("s3control", operation, **which, **change)
            except AwsError as second:
                raise GroundworkError(f"{first}. Then {second}") if second.cause is Cause.REFUSED else second from None
        actual.data["Tags"] = tags

    def _abort_uploads(self, actual: Actual) -> bool:
        """One page of them. Says whether there are more."""
        page = self.about(actual)("list_multipart_uploads")
        for one in page.get("Uploads", []):
            self.about(actual)("abort_multipart_upload", Key=one["Key"], UploadId=one["UploadId"])
        return page.get("IsTruncated", False)

    def _delete_objects(self, actual: Actual) -> bool:
        """One page of them. Says whether there are more."""
        page = self.about(actual)("list_object_versions")
        listed = (*page.get("Versions", []), *page.get("DeleteMarkers", []))
        if objects := [{"Key": one["Key"], "VersionId": one["VersionId"]} for one in listed]:
            reply = self.about(actual)("delete_objects", Delete={"Objects": objects, "Quiet": True})
            # S3's own failures pass, and what they leave is listed again.
            if kept := [one for one in reply.get("Errors", []) if one["Code"] not in ("InternalError", "SlowDown")]:
                raise GroundworkError(f"S3 keeps {kept[0]['Key']}: {kept[0]['Code']}: {kept[0].get('Message', '')}")
        return page.get("IsTruncated", False)
