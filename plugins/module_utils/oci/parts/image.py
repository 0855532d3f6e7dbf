"""The oci_image module."""

from __future__ import annotations

from ...errors import GroundworkError
from ...operation import Result, option
from ...reconcile.model import Want
from ...reconcile.run import Part
from ...reconcile.values import UNKNOWN
from ..cloud import Cloud
from ..errors import Refused
from ..kinds.bucket import PREFIX, Bucket, UploadedFile
from ..kinds.image import CapabilitySchema, Image, source_digest
from ..part import oci_operation, wants_nothing

SOURCES = ("source_uri", "source_object", "image_id")
OPTIONS = {
    "name": option("str", "The image's display name."),
    "source_uri": option("str", "An Object Storage URL to import from. A change imports a new image.", no_log=True),
    "source_object": option(
        "dict",
        "Import from a file that you upload. A call with O(wait=false) makes the bucket and returns C(upload), with"
        " the C(namespace), C(bucket) and C(object) to write to. The next call makes a pre-authenticated request"
        " and starts the import.",
        options={
            "bucket": option("str", "The name of a bucket of ours.", required=True),
            "name": option("str", "A name that changes whenever the file's content does.", required=True),
        },
    ),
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
}


def build(cloud: Cloud) -> Part:
    params, upload = cloud.params, cloud.params["source_object"]
    bucket = Bucket(cloud)
    file = UploadedFile(bucket)

    def source_uri() -> str:
        return file.secret_uri(upload["bucket"], PREFIX + upload["name"]) if upload else params["source_uri"]

    image, schema = Image(cloud, source_uri), CapabilitySchema(cloud)
    part = Part([bucket, file, image, schema])
    if wants_nothing(cloud):
        return part
    if params["image_id"]:
        return _use_existing(part, image)
    if upload:
        name = PREFIX + upload["name"]
        part.wants += [bucket.want("bucket", upload["bucket"], {}), Want(file, "file", name, parent="bucket")]
    fields = {
        "source": source_digest(upload["name"] if upload else params["source_uri"]),
        "launchMode": params["launch_mode"],
        "shapes": sorted(set(params["shapes"])),
    }
    part.wants += [
        image.want("image", params["name"], fields, after=("file",) if upload else ()),
        schema.want("capabilities", params["name"], {"firmware": params["firmware"]}, parent="image"),
    ]
    return part


def _use_existing(part: Part, kind: Image) -> Part:
    image_id = kind.cloud.params["image_id"]
    try:
        image = kind.as_found(kind.cloud.call("compute", "get_image", image_id).data, None)
    except Refused as error:
        raise GroundworkError(f"Can't read the existing image {image_id}. {error}") from None
    if image.status != "AVAILABLE":
        part.refusals.append(f"the existing image {image_id} is {image.status}, not AVAILABLE")
    elif missing := sorted(set(kind.cloud.params["shapes"]) - set(kind.details(image)["shapes"])):
        part.refusals.append(
            f"the existing image {image_id} is not compatible with {', '.join(missing)}. It is not ours to change:"
            " add the shape with `oci compute image-shape-compatibility-entry add`"
        )
    part.brought.append(image)
    part.wants.append(Want(kind, "image", image.name, existing_id=image.id))
    return part


def with_upload(cloud: Cloud, result: Result) -> Result:
    resources, given = result.get("resources", {}), cloud.params["source_object"]
    if "file" not in resources or resources["file"]["id"] != UNKNOWN:
        return result
    place = {"namespace": resources["bucket"]["namespace"], "bucket": given["bucket"], "object": PREFIX + given["name"]}
    return result | {"upload": place}


OPERATION = oci_operation(
    "Import an OCI custom image, with its shapes and firmware",
    (
        "An import takes about ten minutes. Start it with O(wait=false), do other work, and call again to finish.",
        "Defined tags that do not exist yet can be left out of the first call. The second adds them.",
        "Its keys are C(image), C(capabilities), C(bucket) and C(file).",
    ),
    OPTIONS,
    build,
    finish=with_upload,
    returns={"upload": option("dict", "Where O(source_object) must be written.", returned="while it is missing")},
    required_if=[("state", "present", ("name",)), ("state", "present", SOURCES, True)],
    mutually_exclusive=[SOURCES],
)
