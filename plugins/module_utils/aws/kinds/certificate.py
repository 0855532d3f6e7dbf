"""A public ACM certificate. It is ready once it names its validation record, which then waits for it to be issued."""

from __future__ import annotations

import uuid
from typing import Any, ClassVar

from ...errors import GroundworkError
from ...reconcile.model import Change, Fields, Found, Want
from ...waiting import NotYet
from ..cloud import LAG_SECONDS
from ..indexed import Indexed
from ..tags import Tags, as_list
from .records import Caa, Validation

ISSUED, PENDING = "ISSUED", "PENDING_VALIDATION"
MAX_DOMAIN = 64


class Certificate(Indexed):
    label = "certificate"
    service = "acm"
    id_field = "CertificateArn"
    name_field = "DomainName"
    arn_prefix = "certificate/"
    busy = ("preparing its validation record",)
    failed = ("failed", "validation_timed_out")
    uses = (Caa, Validation)
    # One that has expired or was revoked may be in use, so its successor must come first.
    replaced_by = ("domain", "valid")
    output_fields: ClassVar[dict[str, str]] = {"arn": "CertificateArn"}
    second_look_seconds = 10

    def named_ids(self) -> list[str]:
        listed = self._summaries() if self.wanted else []
        return [one["CertificateArn"] for one in listed if one["DomainName"] in self.wanted.values()]

    def possible_twins(self) -> list[str]:
        return self.named_ids()

    def all_ids(self) -> list[str]:
        return [one["CertificateArn"] for one in self._summaries()]

    def fetch(self, found: Found) -> Fields | None:
        described = self._described(found.id)
        return described and described | {
            "Tags": self.get("list_tags_for_certificate", CertificateArn=found.id).get("Tags", [])
        }

    def objection_to_using(self, brought: Found) -> str:
        return "" if brought.status == ISSUED else f"is {brought.status}, and must be {ISSUED}"

    def status_of(self, data: Fields) -> str:
        return self.busy[0] if data["Status"] == PENDING and _by_dns(data) and not _record(data) else data["Status"]

    def trouble(self, data: Fields) -> str:
        return data.get("FailureReason", "")

    def output(self, found: Found, name: str) -> Any:
        if name in ("record", "value"):
            text = _record(found.data).get("Name" if name == "record" else "Value")
            return text and text.removesuffix(".").lower()
        return super().output(found, name)

    def takes_the_name(self, found: Found, want: Want) -> bool:
        """A domain may have any number of certificates, so another matters only if it could be taken over."""
        data = found.data
        alike = data["Type"] == "AMAZON_ISSUED" and _by_dns(data) and len(data.get("SubjectAlternativeNames", [])) < 2
        return self.cloud.params["adopt"] and not found.owner and alike and _is_valid(data)

    def view(self, have: Found, want: Want) -> Fields:
        return {"domain": have.name, "valid": _is_valid(have.data)}

    def objections_to_creating(self, want: Want) -> list[str]:
        return [f"{want.name} is longer than ACM's {MAX_DOMAIN} characters"] if len(want.name) > MAX_DOMAIN else []

    def loss(self, change: Change) -> str:
        users = change.have.data.get("InUseBy") if change.have and change.action == "delete" else None
        return f"would be deleted while {', '.join(users)} uses it" if users else ""

    def create(self, want: Want, parent: Found | None) -> Found:
        found = super().create(want, parent)

        def listed() -> None:
            if found.id not in self.all_ids():
                raise NotYet("ACM does not list it")

        # Or the next call of the module would ask for a second one.
        self.cloud.wait(f"{self.label} {want.name}", listed, LAG_SECONDS)
        return found

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        # A token stands for its certificate for an hour, even for one that has failed, so each request has its own.
        reply = self.call(
            "request_certificate",
            DomainName=want.name,
            ValidationMethod="DNS",
            IdempotencyToken=uuid.uuid4().hex,
            Tags=as_list(tags),
        )
        return reply | {"DomainName": want.name, "Status": PENDING, "Tags": tags}

    def send_tags(self, have: Found, tags: Tags) -> None:
        self.call("add_tags_to_certificate", CertificateArn=have.id, Tags=as_list(tags))

    def send_untag(self, have: Found, names: list[str]) -> None:
        self.call("remove_tags_from_certificate", CertificateArn=have.id, Tags=[{"Key": name} for name in names])

    def send_delete(self, found: Found) -> None:
        if users := found.data.get("InUseBy"):
            raise NotYet(f"{', '.join(users)} uses it")
        self.call("delete_certificate", CertificateArn=found.id)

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
