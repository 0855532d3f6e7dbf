"""The oci_image module."""

from __future__ import annotations

import os
from pathlib import Path

from ...errors import GroundworkError
from ...operation import Params, Result, option
from ...reconcile.model import Desired
from ...reconcile.run import Part
from ...reconcile.values import UNKNOWN
from ..cloud import Cloud
from ..errors import Refused
from ..kinds.bucket import PREFIX, Bucket, LocalFile, UploadedFile
from ..kinds.image import SECOND, CapabilitySchema, Image, source_digest
from ..part import FIRST_TAGS, is_destroy, oci_operation

SOURCES = ("source_uri", "source_object", "image_id")
OPTIONS = {
    "name": option("str", "The image's display name."),
    "source_uri": option("str", "An Object Storage URL to import from. A change imports a new image.", no_log=True),
    "source_object": option(
        "dict",
        "Import from an object, through a pre-authenticated request. Without O(file), you upload it. A call with"
        " O(wait=false) then makes the bucket and returns C(upload), with the C(namespace), C(bucket) and C(object)"
        " to write to, and the next call starts the import.",
        options={
            "bucket": option("str", "The name of a managed bucket.", required=True),
            "name": option("str", "A name that changes whenever the file's content does.", required=True),
        },
    ),
    "file": option(
        "path",
        "A file to upload as O(source_object) if that is missing, also with O(wait=false). An upload that was"
        " interrupted is resumed.",
    ),
    **FIRST_TAGS,
    "image_id": option("str", "An existing image. It is checked to support O(shapes), and never changed."),
    "source_image_type": option("str", "The file's format.", choices=["QCOW2", "VMDK"], default="QCOW2"),
    "launch_mode": option(
        "str",
        "How instances are launched.",
        choices=["PARAVIRTUALIZED", "NATIVE", "EMULATED"],
        default="PARAVIRTUALIZED",
    ),
    "shapes": option("list", "Shapes that must be able to run the image.", elements="str", default=[]),
    "firmware": option("str", "The firmware that it boots with.", choices=["UEFI_64", "BIOS"], default="UEFI_64"),
    "enabled": option("bool", "V(false) means no image, and needs no source.", default=True),
    "second": option(
        "dict",
        "One more image, of the same format, launch mode and firmware.",
        options={
            "name": option("str", "Its display name.", required=True),
            "image_id": option("str", "An existing image, in place of O(second_source_uri)."),
            "shapes": option("list", "Shapes that must be able to run it.", elements="str", default=[]),
        },
    ),
    "second_source_uri": option("str", "The Object Storage URL that O(second) is imported from.", no_log=True),
}


def build(cloud: Cloud) -> Part:
    params, upload = cloud.params, cloud.params["source_object"]
    bucket = Bucket(cloud)
    file = (LocalFile if params["file"] else UploadedFile)(bucket)

    def source_uri(digest: str) -> str:
        if params["second_source_uri"] and digest == source_digest(params["second_source_uri"]):
            return params["second_source_uri"]
        return file.secret_uri(upload["bucket"], PREFIX + upload["name"]) if upload else params["source_uri"]

    def import_as(key: str, schema_key: str, given: Params, source: str, after: tuple[str, ...] = ()) -> None:
        shapes = sorted(set(given["shapes"]))
        fields = {"source": source_digest(source), "launchMode": params["launch_mode"], "shapes": shapes}
        part.declared += [
            image.declare(key, given["name"], fields, after=after),
            schema.declare(schema_key, given["name"], {"firmware": params["firmware"]}, parent=key),
        ]

    image, schema = Image(cloud, source_uri), CapabilitySchema(cloud)
    part = Part([bucket, file, image, schema])
    if is_destroy(cloud) or not params["enabled"]:
        return part
    if params["image_id"]:
        _use_existing(part, image, "image", params)
    elif upload:
        name, path = PREFIX + upload["name"], params["file"]
        if path and not (Path(path).is_file() and os.access(path, os.R_OK) and Path(path).stat().st_size):
            raise GroundworkError(f"{path} is empty, or is not a file that can be read.")
        part.declared += [bucket.declare("bucket", upload["bucket"], {}), Desired(file, "file", name, parent="bucket")]
        import_as("image", "capabilities", params, upload["name"], after=("file",))
    elif params["source_uri"]:
        import_as("image", "capabilities", params, params["source_uri"])
    else:
        raise GroundworkError(f"state is present but any of the following are missing: {', '.join(SOURCES)}")
    if second := params["second"]:
        if bool(second["image_id"]) == bool(params["second_source_uri"]):
            raise GroundworkError("second needs either its image_id or second_source_uri.")
        if second["image_id"]:
            _use_existing(part, image, SECOND, second)
        else:
            import_as(SECOND, "second_capabilities", second, params["second_source_uri"])
    return part


def _use_existing(part: Part, kind: Image, key: str, given: Params) -> None:
    image_id = given["image_id"]
    try:
        image = kind.as_actual(kind.cloud.call("compute", "get_image", image_id).data, None)
    except Refused as error:
        raise GroundworkError(f"Can't read the existing image {image_id}. {error}") from None
    if image.status != "AVAILABLE":
        part.refusals.append(f"the existing image {image_id} is {image.status}, not AVAILABLE")
    elif missing := sorted(set(given["shapes"]) - set(kind.details(image)["shapes"])):
        part.refusals.append(
            f"the existing image {image_id} is not compatible with {', '.join(missing)}. groundwork does not manage it:"
            " add the shape with `oci compute image-shape-compatibility-entry add`"
        )
    part.existing.append(image)
    part.declared.append(Desired(kind, key, image.name, existing_id=image.id))


def with_upload(cloud: Cloud, result: Result) -> Result:
    resources, given = result.get("resources", {}), cloud.params["source_object"]
    if cloud.params["file"] or "file" not in resources or resources["file"]["id"] != UNKNOWN:
        return result
    place = {"namespace": resources["bucket"]["namespace"], "bucket": given["bucket"], "object": PREFIX + given["name"]}
    return result | {"upload": place}


OPERATION = oci_operation(
    "Import an OCI custom image, with its shapes and firmware",
    (
        "An import takes about ten minutes. Start it with O(wait=false), do other work, and call again to finish.",
        "Defined tags that do not exist yet can be left out of O(first_defined_tags). The second call adds them.",
        "Its keys are C(image), C(capabilities), C(second_image), C(second_capabilities), C(bucket) and C(file).",
    ),
    OPTIONS,
    build,
    finish=with_upload,
    returns={
        "upload": option(
            "dict",
            "Where O(source_object) must be written.",
            returned="while it is missing, without O(file)",
            exempt=True,
        )
    },
    required_if=[("state", "present", ("name",))],
    required_by={"file": ("source_object",)},
    mutually_exclusive=[SOURCES],
)
