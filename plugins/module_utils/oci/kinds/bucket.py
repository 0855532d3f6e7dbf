"""The bucket through which a local image file reaches OCI, and that file in it."""

from __future__ import annotations

import base64
import hashlib
import math
from datetime import UTC, datetime, timedelta
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from ...errors import GroundworkError
from ...reconcile.differences import Difference
from ...reconcile.model import Actual, Desired, EarlyStart, Fields, Kind
from ...reconcile.parallel import in_order
from ..errors import Refused
from ..resource import Resource

SERVICE = "object_storage"
# In a managed bucket, the objects below this prefix are managed too.
PREFIX = "groundwork/"
REQUEST_NAME = "groundwork-import"
REQUEST_LIFETIME = timedelta(hours=6)
# An object may have 10,000 parts. Those that are under way are held in memory.
PART_BYTES = 32 * 1024 * 1024
PARTS_AT_ONCE = 4


class Bucket(Resource):
    label = "bucket"
    service = SERVICE
    noun = "bucket"
    name_field = "name"
    editable = ()
    replaced_by = ("name",)
    data_at_risk = "the uploaded image file"
    outputs = ("id", "namespace")
    fast = True

    @cached_property
    def namespace(self) -> str:
        return self.cloud.call(SERVICE, "get_namespace").data

    def listing(self, parent: Actual | None) -> list[Fields]:
        try:
            return self.cloud.pages(SERVICE, "list_buckets", self.namespace, self.cloud.compartment, fields=["tags"])
        except Refused as error:
            # Those who import by URI need no right to buckets, and without that right none was made.
            if error.status == 404 and not self.cloud.params["source_object"]:
                return []
            raise

    def as_actual(self, data: Fields, parent: Actual | None) -> Actual:
        # A listing has no ids.
        return super().as_actual(data | {"id": data["name"]}, parent)

    def address(self, actual: Actual) -> tuple[str, ...]:
        return self.namespace, actual.name

    def send_create(self, body: Fields, parent: Actual | None) -> Fields:
        def attempt() -> Fields:
            made = [bucket for bucket in self.listing(None) if bucket.get("freeformTags") == body["freeformTags"]]
            made = [bucket for bucket in made if bucket["name"] == body["name"]]
            return made[0] if made else self.cloud.once(SERVICE, "create_bucket", self.namespace, body).data

        return self.cloud.retrying(attempt)

    def send_delete(self, actual: Actual) -> Any:
        self.clear_uploads(actual)
        # A request outlives an object that someone else deleted, and holds the bucket.
        self.withdraw_requests(actual.name)
        return super().send_delete(actual)

    def clear_uploads(self, actual: Actual, but: str | None = None) -> str | None:
        """Abort what killed uploads left. One for the object `but` is kept, and its id returned."""
        place, kept = self.address(actual), None
        for upload in self.cloud.pages(SERVICE, "list_multipart_uploads", *place):
            if upload["object"] == but and not kept:
                kept = upload["uploadId"]
            elif upload["object"].startswith(PREFIX):
                self.cloud.call_unless_gone(
                    SERVICE, "abort_multipart_upload", *place, upload["object"], upload["uploadId"]
                )
        return kept

    def withdraw_requests(self, bucket: str, name: str | None = None) -> None:
        """Delete groundwork's pre-authenticated requests for one object, or for all."""
        place = self.namespace, bucket
        for request in self.cloud.pages(SERVICE, "list_preauthenticated_requests", *place, object_name_prefix=PREFIX):
            if request["name"] == REQUEST_NAME and name in (None, request["objectName"]):
                self.cloud.call_unless_gone(SERVICE, "delete_preauthenticated_request", *place, request["id"])


class UploadedFile(Kind):
    """The caller uploads it, between two calls of the module."""

    label = "object"
    parent = Bucket
    replaced_by = ("name",)
    early_start = EarlyStart.NEVER

    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self.cloud = bucket.cloud

    def find(self, parent: Actual | None) -> list[Actual]:
        assert parent
        names: list[str] = []
        start: Fields = {}
        while True:
            page = self.cloud.call(SERVICE, "list_objects", *self._bucket.address(parent), prefix=PREFIX, **start).data
            names += [one["name"] for one in page["objects"]]
            if not page.get("nextStartWith"):
                break
            start = {"start": page["nextStartWith"]}
        return [self._found(parent, name) for name in names]

    def _found(self, bucket: Actual, name: str) -> Actual:
        scope = self.cloud.scope
        return Actual(self, f"{bucket.name}/{name}", name, scope.owner, scope.full_key("file"), {}, bucket)

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        return [] if actual.name == desired.name else [Difference(("name",), actual.name, desired.name)]

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        raise GroundworkError(
            f"{desired.name} is not in the bucket. Upload it between a call with wait=false and this one"
        )

    def update(self, actual: Actual, desired: Desired) -> Actual:
        raise AssertionError("a change of its one field replaces it")

    def delete(self, actual: Actual) -> None:
        assert actual.parent
        self._bucket.withdraw_requests(actual.parent.name, actual.name)
        self.cloud.call_unless_gone(SERVICE, "delete_object", *self._bucket.address(actual.parent), actual.name)

    def secret_uri(self, bucket: str, name: str) -> str:
        """A new pre-authenticated request. It is made here, where it is used, so that no result ever holds it."""
        expires = datetime.now(UTC) + REQUEST_LIFETIME
        body = {"name": REQUEST_NAME, "objectName": name, "accessType": "ObjectRead", "timeExpires": expires}

        def attempt() -> Any:
            self._bucket.withdraw_requests(bucket, name)
            return self.cloud.once(SERVICE, "create_preauthenticated_request", self._bucket.namespace, bucket, body)

        response = self.cloud.retrying(attempt)
        return response.data.get("fullPath") or urljoin(response.request.url, response.data["accessUri"])


class LocalFile(UploadedFile):
    """groundwork uploads it.

    The SDK's UploadManager would bypass the pacing, retries and check for an abandoned run.
    """

    early_start = EarlyStart.WHEN_READY
    fast = True

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        assert parent
        cloud, bucket = self.cloud, self._bucket.address(parent)

        def begin() -> str:
            begun = self._bucket.clear_uploads(parent, but=desired.name)
            return (
                begun
                or cloud.once(SERVICE, "create_multipart_upload", *bucket, {"object": desired.name}).data["uploadId"]
            )

        def is_stored() -> bool:
            return any(one.name == desired.name for one in self.find(parent))

        upload = (*bucket, desired.name, cloud.retrying(begin))
        body = self._send_parts(Path(cloud.params["file"]), upload)
        # A commit ends the upload, so after a lost reply it can't be sent again.
        cloud.retrying(lambda: is_stored() or cloud.once(SERVICE, "commit_multipart_upload", *upload, body))
        return self._found(parent, desired.name)

    def _send_parts(self, path: Path, upload: tuple[str, ...]) -> Fields:
        """Those that an earlier run has not sent. Returns the body of the commit."""
        cloud, etags = self.cloud, {}
        sent = {one["partNumber"]: one for one in cloud.pages(SERVICE, "list_multipart_upload_parts", *upload)}
        numbers = range(1, math.ceil(path.stat().st_size / PART_BYTES) + 1)

        def send(number: int) -> None:
            with path.open("rb") as file:
                file.seek((number - 1) * PART_BYTES)
                content = file.read(PART_BYTES)
            md5 = base64.b64encode(hashlib.md5(content, usedforsecurity=False).digest()).decode()
            if sent.get(number, {}).get("md5") == md5:
                etags[number] = sent[number]["etag"]
                return
            # As a stream, so that the time-out holds for each block and not for the whole part.
            reply = cloud.retrying(
                lambda: cloud.once(SERVICE, "upload_part", *upload, number, BytesIO(content), content_md5=md5)
            )
            etags[number] = reply.headers["etag"]
            cloud.runtime.progress(f"uploaded {len(etags)} of {len(numbers)} parts of {path.name}")

        # In a few chains, so that a failure holds back the rest of its chain.
        needs = {number: [number - PARTS_AT_ONCE] if number > PARTS_AT_ONCE else [] for number in numbers}
        for error in in_order(needs, send).values():
            raise error
        return {
            "partsToCommit": [{"partNum": number, "etag": etags[number]} for number in numbers],
            "partsToExclude": sorted(sent.keys() - etags.keys()),
        }
