"""The bucket through which a local image file reaches OCI, and that file in it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from ...errors import GroundworkError
from ...reconcile.differences import Difference
from ...reconcile.model import Fields, Found, Kind, Want
from ..errors import Refused
from ..resource import Resource

SERVICE = "object_storage"
# In a bucket of ours, the objects below this prefix are ours.
PREFIX = "groundwork/"
REQUEST_NAME = "groundwork-import"
REQUEST_LIFETIME = timedelta(hours=6)


class Bucket(Resource):
    label = "bucket"
    service = SERVICE
    noun = "bucket"
    name_field = "name"
    editable = ()
    replaced_by = ("name",)
    holds = "the uploaded image file"
    outputs = ("id", "namespace")

    @cached_property
    def namespace(self) -> str:
        return self.cloud.call(SERVICE, "get_namespace").data

    def listing(self, parent: Found | None) -> list[Fields]:
        try:
            return self.cloud.pages(SERVICE, "list_buckets", self.namespace, self.cloud.compartment, fields=["tags"])
        except Refused as error:
            # Those who import by URI need no right to buckets, and without that right we made none.
            if error.status == 404 and not self.cloud.params["source_object"]:
                return []
            raise

    def as_found(self, data: Fields, parent: Found | None) -> Found:
        # A listing has no ids.
        return super().as_found(data | {"id": data["name"]}, parent)

    def address(self, found: Found) -> tuple[str, ...]:
        return self.namespace, found.name

    def send_create(self, body: Fields, parent: Found | None) -> Fields:
        def attempt() -> Fields:
            made = [bucket for bucket in self.listing(None) if bucket.get("freeformTags") == body["freeformTags"]]
            made = [bucket for bucket in made if bucket["name"] == body["name"]]
            return made[0] if made else self.cloud.once(SERVICE, "create_bucket", self.namespace, body).data

        return self.cloud.retrying(attempt)

    def send_delete(self, found: Found) -> Any:
        # What a killed upload leaves behind.
        for upload in self.cloud.pages(SERVICE, "list_multipart_uploads", *self.address(found)):
            if upload["object"].startswith(PREFIX):
                self.cloud.once(
                    SERVICE, "abort_multipart_upload", *self.address(found), upload["object"], upload["uploadId"]
                )
        # A request outlives an object that someone else deleted, and holds the bucket.
        self.withdraw_requests(found.name)
        return super().send_delete(found)

    def withdraw_requests(self, bucket: str, name: str | None = None) -> None:
        """Delete our pre-authenticated requests for one object, or for all."""
        place = self.namespace, bucket
        for request in self.cloud.pages(SERVICE, "list_preauthenticated_requests", *place, object_name_prefix=PREFIX):
            if request["name"] == REQUEST_NAME and name in (None, request["objectName"]):
                self.cloud.call_unless_gone(SERVICE, "delete_preauthenticated_request", *place, request["id"])


class UploadedFile(Kind):
    """The oracle.oci collection uploads it, between two calls of the module."""

    label = "object"
    parent = Bucket
    replaced_by = ("name",)
    startable = False

    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self.cloud = bucket.cloud

    def find(self, parent: Found | None) -> list[Found]:
        assert parent
        names: list[str] = []
        start: Fields = {}
        while True:
            page = self.cloud.call(SERVICE, "list_objects", *self._bucket.address(parent), prefix=PREFIX, **start).data
            names += [one["name"] for one in page["objects"]]
            if not page.get("nextStartWith"):
                break
            start = {"start": page["nextStartWith"]}
        scope = self.cloud.scope
        return [
            Found(self, f"{parent.name}/{name}", name, scope.owner, scope.full_key("file"), {}, parent)
            for name in names
        ]

    def compare(self, have: Found, want: Want) -> list[Difference]:
        return [] if have.name == want.name else [Difference(("name",), have.name, want.name)]

    def create(self, want: Want, parent: Found | None) -> Found:
        raise GroundworkError(
            f"{want.name} is not in the bucket. Upload it between a call with wait=false and this one"
        )

    def update(self, have: Found, want: Want) -> Found:
        raise AssertionError("a change of its one field replaces it")

    def delete(self, found: Found) -> None:
        assert found.parent
        self._bucket.withdraw_requests(found.parent.name, found.name)
        self.cloud.call_unless_gone(SERVICE, "delete_object", *self._bucket.address(found.parent), found.name)

    def secret_uri(self, bucket: str, name: str) -> str:
        """A new pre-authenticated request. It is made here, where it is used, so that no result ever holds it."""
        expires = datetime.now(UTC) + REQUEST_LIFETIME
        body = {"name": REQUEST_NAME, "objectName": name, "accessType": "ObjectRead", "timeExpires": expires}

        def attempt() -> Any:
            self._bucket.withdraw_requests(bucket, name)
            return self.cloud.once(SERVICE, "create_preauthenticated_request", self._bucket.namespace, bucket, body)

        response = self.cloud.retrying(attempt)
        return response.data.get("fullPath") or urljoin(response.request.url, response.data["accessUri"])
