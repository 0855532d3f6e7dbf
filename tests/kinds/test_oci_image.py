"""An image from a file, which the module or its caller uploads."""

import json
import re
from urllib.parse import quote

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.oci.kinds import bucket
from ansible_collections.groundwork.platform.plugins.module_utils.oci.parts.image import OPERATION

from lab.oci import COMPARTMENT, ONE_AD_REGION, REGION, Fault
from tests.calling import execute
from tests.integration.tenancy import cluster_holdings
from tests.kinds.coverage import covers

BUCKET = "/n/example/b/images"
LATER = {"name": "later", "description": "Later"}
CONTENT = b"0123456789abcdefghijklmnopqrstuvwxyz"


@pytest.fixture
def call(lab, point_at):
    point_at(lab)

    def call(name="one", *, fails=False, runtime=None, **options):
        given = {"owner": "shop", "part": "image", "region": REGION, "compartment_id": COMPARTMENT, "name": "shop"}
        given |= {"source_object": {"bucket": "images", "name": name}} if name else {}
        result = execute(OPERATION, given | options, **runtime or {})
        assert result.get("failed", False) is fails, result
        return result

    return call


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Of eight parts, the last of them short."""
    monkeypatch.setattr(bucket, "PART_BYTES", 5)
    (path := tmp_path / "agent image.iso").write_bytes(CONTENT)
    return path


def held(lab, kind, field="name"):
    return [each[field] for each in lab.snapshot().get(kind, [])]


def sent(lab, operation):
    return [write for write in lab.writes() if write.operation == operation]


def content(lab, name="one", region=REGION):
    return lab.call("GET", f"{BUCKET}/o/groundwork%2F{name}", region=region)


def test_a_start_uploads_the_file_once_and_the_token_never_shows(lab, call, file):
    options = {"file": str(file), "region": ONE_AD_REGION}
    plan = call(**options, runtime={"check_mode": True})
    assert {"image/bucket", "image/file", "image/image"} <= {one["key"] for one in plan["changes"]}
    assert lab.writes() == []

    started = call(**options, wait=False)
    (request,) = sent(lab, "CreateImage")
    assert content(lab, region=ONE_AD_REGION) == CONTENT
    token = re.search(r"/p/([^/]+)/", request.body["imageSourceDetails"]["sourceUri"])[1]
    assert token not in json.dumps([started, call(**options)])
    assert "upload" not in plan | started
    assert (held(lab, "image", "lifecycleState"), len(sent(lab, "UploadPart"))) == (["AVAILABLE"], 8)

    assert not call(**options)["changed"]
    call(**options, state="absent")
    assert cluster_holdings(lab) == {}


def test_a_new_file_succeeds_the_old_one_and_its_request(lab, call, file):
    # The old name is a prefix of the new one, whose request must stay.
    call("v1", file=str(file))
    (old_image,) = held(lab, "image", "id")
    file.write_bytes(b"second")
    call("v10", file=str(file))
    assert held(lab, "object") == held(lab, "preauthenticated_request", "objectName") == ["groundwork/v10"]
    (new_image,) = held(lab, "image", "id")
    assert (new_image != old_image, content(lab, "v10")) == (True, b"second")


def test_lost_replies_leave_one_of_each(lab, call, file):
    writes = "CreateBucket CreateMultipartUpload UploadPart CommitMultipartUpload CreatePreauthenticatedRequest"
    for operation in writes.split():
        lab.inject(Fault(operation, lose_reply=True))
    call(file=str(file))
    assert [len(sent(lab, operation)) for operation in writes.split()] == [1, 1, 9, 1, 2]
    assert (content(lab), held(lab, "multipart_upload", "object")) == (CONTENT, [])
    assert held(lab, "preauthenticated_request", "objectName") == ["groundwork/one"]
    assert held(lab, "image", "lifecycleState") == ["AVAILABLE"]


def abandon(lab, call, file, name="one"):
    def exit_if_abandoned():
        if len(sent(lab, "UploadPart")) >= 2:
            raise SystemExit

    with pytest.raises(SystemExit):
        call(name, file=str(file), runtime={"exit_if_abandoned": exit_if_abandoned})
    assert 2 <= len(sent(lab, "UploadPart")) < 8


def test_an_abandoned_upload_stops_and_is_resumed(lab, call, file):
    abandon(lab, call, file)
    call(file=str(file))
    assert (content(lab), len(sent(lab, "UploadPart"))) == (CONTENT, 8)


@pytest.mark.parametrize("name", ["one", "two"])
def test_nothing_of_an_abandoned_upload_gets_into_another_file(lab, call, file, name):
    abandon(lab, call, file)
    file.write_bytes(b"new")
    call(name, file=str(file))
    assert (content(lab, name), held(lab, "multipart_upload", "object")) == (b"new", [])


def test_a_missing_or_empty_file_is_refused_before_any_write(lab, call, file):
    file.write_bytes(b"")
    for path in (file, file.with_name("absent.iso")):
        assert f"{path} is empty, or is not a file" in call(file=str(path), fails=True)["msg"]
    assert lab.writes() == []


def test_going_from_a_file_to_a_uri_needs_allow_delete_to_delete_the_bucket(lab, call, file):
    call(file=str(file))
    uri = "https://objectstorage.example.com/n/lab/b/images/o/agent.iso"
    assert "image/bucket" in call(None, source_uri=uri, fails=True)["msg"]
    call(None, source_uri=uri, allow_delete=["image/bucket"])
    assert not {"bucket", "object", "preauthenticated_request"} & lab.snapshot().keys()
    assert len(held(lab, "image", "id")) == 1


def test_a_start_needs_only_the_first_defined_tags(lab, call, file):
    options = {"file": str(file), "defined_tags": {"later": {"team": "shop"}}, "first_defined_tags": {}}
    call(**options, wait=False)
    assert ["later" in tags for tags in held(lab, "image", "definedTags")] == [False]
    assert "later" in json.dumps(call(**options, runtime={"check_mode": True})["changes"])


def test_a_later_start_leaves_the_buckets_defined_tags(lab, call, file):
    namespace = lab.call("POST", "/20160918/tagNamespaces", {"compartmentId": COMPARTMENT} | LATER)["id"]
    lab.call("POST", f"/20160918/tagNamespaces/{namespace}/tags", LATER | {"name": "team"})
    options = {"file": str(file), "defined_tags": {"later": {"team": "shop"}}, "first_defined_tags": {}}
    call(**options)
    assert call(**options, wait=False)["changes"] == []
    assert ["later" in tags for tags in held(lab, "bucket", "definedTags")] == [True]


def upload_by_hand(lab, call):
    place = call(wait=False)["upload"]
    lab.call("PUT", "/n/{namespace}/b/{bucket}/o/".format(**place) + quote(place["object"], safe=""), b"one")
    call()


def test_without_a_file_the_module_says_where_to_upload(lab, call):
    assert call(wait=False)["upload"] == {"namespace": "example", "bucket": "images", "object": "groundwork/one"}
    assert cluster_holdings(lab).keys() == {"bucket"}
    assert held(lab, "bucket", "publicAccessType") == ["NoPublicAccess"]
    assert "groundwork/one is not in the bucket" in call(fails=True)["msg"]

    upload_by_hand(lab, call)
    assert held(lab, "image", "lifecycleState") == ["AVAILABLE"]
    assert held(lab, "preauthenticated_request", "accessType") == ["ObjectRead"]
    again = call()
    assert (again["changed"], "upload" in again) == (False, False)


@covers(bucket.UploadedFile, actions="delete")
def test_a_destroy_deletes_what_the_caller_uploaded(lab, call):
    upload_by_hand(lab, call)
    call(state="absent")
    assert cluster_holdings(lab) == {}


def test_removal_clears_a_killed_upload_and_the_request_of_an_object_that_someone_deleted(lab, call):
    upload_by_hand(lab, call)
    lab.call("POST", f"{BUCKET}/u", {"object": "groundwork/two"})
    lab.call("DELETE", f"{BUCKET}/o/groundwork%2Fone")
    call(state="absent")
    assert cluster_holdings(lab) == {}


def test_removal_leaves_other_peoples_objects_and_so_the_bucket(lab, call):
    upload_by_hand(lab, call)
    lab.call("PUT", f"{BUCKET}/o/notes.txt", b"theirs")
    assert "BucketNotEmpty" in call(state="absent", fails=True)["msg"]
    assert cluster_holdings(lab).keys() == {"bucket", "object"}
    assert held(lab, "object") == ["notes.txt"]


@pytest.mark.parametrize(("mode", "disks"), [("PARAVIRTUALIZED", "PARAVIRTUALIZED"), ("NATIVE", None)])
def test_a_paravirtualized_image_says_so_of_its_disks_and_a_change_of_firmware_keeps_that(lab, call, file, mode, disks):
    for firmware in ("UEFI_64", "BIOS"):
        call(file=str(file), launch_mode=mode, firmware=firmware)
        defaults = {name: one["defaultValue"] for name, one in held(lab, "capability_schema", "schemaData")[0].items()}
        assert (defaults["Compute.Firmware"], defaults.get("Storage.BootVolumeType")) == (firmware, disks)
