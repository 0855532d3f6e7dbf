"""A public ACM certificate. It is ready once it names its validation record, which then waits for it to be issued."""

from __future__ import annotations

import uuid
from typing import Any, ClassVar

from ...errors import GroundworkError
from ...reconcile.model import Actual, Change, Desired, Fields
from ...waiting import NotYet
from ..cloud import LAG_SECONDS
from ..indexed import Indexed
from ..tags import Tags, as_list
from .records import Caa, Validation

ISSUED, PENDING = "ISSUED", "PENDING_VALIDATION"
MAX_DOMAIN = 64


class Certificate(Indexed):
    label = "certificate"
    service_lost = "its names can no longer be served with it"
    service = "acm"
    id_field = "CertificateArn"
    name_field = "DomainName"
    arn_prefix = "certificate/"
    busy = ("preparing its validation record",)
    failed = ("failed", "validation_timed_out")
    uses = (Caa, Validation)
    # One that has expired or was revoked may be in use, so its replacement must come first.
    replaced_by = ("domain", "valid")
    output_fields: ClassVar[dict[str, str]] = {"arn": "CertificateArn"}
    second_look_seconds = 10

    def named_ids(self) -> list[str]:
        listed = self._summaries() if self.desired_names else []
        return [one["CertificateArn"] for one in listed if one["DomainName"] in self.desired_names.values()]

    def possible_duplicates(self) -> list[str]:
        return self.named_ids()

    def all_ids(self) -> list[str]:
        return [one["CertificateArn"] for one in self._summaries()]

    def fetch(self, actual: Actual) -> Fields | None:
        described = self._described(actual.id)
        return described and described | {
            "Tags": self.get("list_tags_for_certificate", CertificateArn=actual.id).get("Tags", [])
        }

    def why_unusable(self, existing: Actual) -> str:
        return "" if existing.status == ISSUED else f"is {existing.status}, and must be {ISSUED}"

    def status_of(self, data: Fields) -> str:
        return self.busy[0] if data["Status"] == PENDING and _by_dns(data) and not _record(data) else data["Status"]

    def trouble(self, data: Fields) -> str:
        return data.get("FailureReason", "")

    def output(self, actual: Actual, name: str) -> Any:
        if name in ("record", "value"):
            text = _record(actual.data).get("Name" if name == "record" else "Value")
            return text and text.removesuffix(".").lower()
        return super().output(actual, name)

    def takes_the_name(self, actual: Actual, desired: Desired) -> bool:
        """A domain may have any number of certificates, so another matters only if it could be taken over."""
        data = actual.data
        alike = data["Type"] == "AMAZON_ISSUED" and _by_dns(data) and len(data.get("SubjectAlternativeNames", [])) < 2
        return self.cloud.params["adopt"] and not actual.owner and alike and _is_valid(data)

    def view(self, actual: Actual, desired: Desired) -> Fields:
        return {"domain": actual.name, "valid": _is_valid(actual.data)}

    def validate_create(self, desired: Desired) -> list[str]:
        return (
            [f"{desired.name} is longer than ACM's {MAX_DOMAIN} characters"] if len(desired.name) > MAX_DOMAIN else []
        )

    def loss(self, change: Change) -> str:
        users = change.actual.data.get("InUseBy") if change.actual and change.action == "delete" else None
        return f"would be deleted while {', '.join(users)} uses it" if users else ""

    def create(self, desired: Desired, parent: Actual | None) -> Actual:
        found = super().create(desired, parent)

        def listed() -> None:
            if found.id not in self.all_ids():
                raise NotYet("ACM does not list it")

        # Or the next call of the module would ask for a second one.
        self.cloud.wait(f"{self.label} {desired.name}", listed, LAG_SECONDS)
        return found

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        # A token stands for its certificate for an hour, even for one that has failed, so each request has its own.
        reply = self.call(
            "request_certificate",
            DomainName=desired.name,
            ValidationMethod="DNS",
            IdempotencyToken=uuid.uuid4().hex,
            Tags=as_list(tags),
        )
        return reply | {"DomainName": desired.name, "Status": PENDING, "Tags": tags}

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.call("add_tags_to_certificate", CertificateArn=actual.id, Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.call("remove_tags_from_certificate", CertificateArn=actual.id, Tags=[{"Key": name} for name in names])

    def send_delete(self, actual: Actual) -> None:
        if users := actual.data.get("InUseBy"):
            raise NotYet(f"{', '.join(users)} uses it")
        self.call("delete_certificate", CertificateArn=actual.id)

    def status(self, arn: str) -> str:
        return (self._described(arn) or {}).get("Status", "missing")

    def wait_until_issued(self, arn: str, hint: str) -> None:
        def issued() -> None:
            data = self._described(arn) or {"Status": "missing"}
            if data["Status"] == PENDING:
                raise NotYet(f"{PENDING}. {hint}")
            if data["Status"] != ISSUED:
                raise GroundworkError(": ".join(filter(None, [f"{arn} is {data['Status']}", self.trouble(data)])))

        self.cloud.wait("ACM to issue the certificate", issued)

    def _described(self, arn: str) -> Fields | None:
        return self.get("describe_certificate", CertificateArn=arn).get("Certificate")

    def _summaries(self) -> list[Fields]:
        # ACM otherwise lists only some types of key.
        every_type = {"keyTypes": self.cloud.choices(self.service, "KeyAlgorithm")}
        return self.items("list_certificates", "CertificateSummaryList", Includes=every_type)


def _validation(data: Fields) -> Fields:
    return next(iter(data.get("DomainValidationOptions", [])), {})


def _record(data: Fields) -> Fields:
    return _validation(data).get("ResourceRecord", {})


def _by_dns(data: Fields) -> bool:
    # A new one says nothing of its validation at first.
    return _validation(data).get("ValidationMethod", "DNS") == "DNS"


def _is_valid(data: Fields) -> bool:
    return data["Status"] in (ISSUED, PENDING)
