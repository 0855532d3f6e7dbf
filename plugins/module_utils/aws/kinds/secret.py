"""A password in Secrets Manager, and the resources that are given it."""

from __future__ import annotations

import secrets
import string
from abc import ABC
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from ...reconcile.model import Actual, Desired, Fields
from ...reconcile.values import Ref
from ..cloud import Cloud
from ..hidden import Password, digest
from ..resource import Resource
from ..tags import Tags, as_list
from .kms_key import look_up_key

# A password can't be read back, so its holder has this tag with the version of the secret that it was last given.
PASSWORD_VERSION = "groundwork-password"
LENGTH = 32
OWN_KEY = "alias/aws/secretsmanager"
# The digests of the Terraform module's default passwords, for PostgreSQL and for ONTAP.
PUBLISHED = ("4be699f8", "defeb240")
MAY_BE_PUBLISHED = "may still have the Terraform module's default password, which anybody can look up"


class Secret(Resource):
    label = "secret"
    service = "secretsmanager"
    id_field = "ARN"
    name_field = "Name"
    has_name_tag = False
    outputs = ("id", "version")

    def __init__(self, cloud: Cloud, names: Callable[[], Iterable[str]]) -> None:
        """`names` gives the names to look for. The listing alone can be five minutes behind."""
        super().__init__(cloud)
        self._names = names

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        managed = [{"Key": "tag-value", "Values": [self.cloud.scope.owner]}]
        listed = self.items("list_secrets", "SecretList", Filters=managed, IncludePlannedDeletion=True)
        return self.fetch_each({*self._names(), *(one["Name"] for one in listed)})

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_secret", SecretId=actual.id) or None

    def details(self, actual: Actual) -> Fields:
        return {
            "password": None
            if actual.data.get("DeletedDate") or not self.output(actual, "version")
            else Password(password_in(self.cloud, actual.id))
        }

    def output(self, actual: Actual, name: str) -> Any:
        stages = actual.data.get("VersionIdsToStages", {})
        return actual.id if name == "id" else next((one for one in stages if "AWSCURRENT" in stages[one]), None)

    def outputs_changed_by(self, changed: set[str]) -> tuple[str, ...]:
        return ("version",) if "password" in changed else ()

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # Unlike other services, this one answers with the name that it was given. AWS's own key has none.
        named = actual.data.get("KmsKeyId") or OWN_KEY
        kms_key = named
        if desired.fields.get("kms_key", named) != named:
            kms_key = look_up_key(self.cloud, named)[0] or named
        return {"password": actual.data["password"], "kept": not actual.data.get("DeletedDate"), "kms_key": kms_key}

    def declare_for(
        self, key: str, name: str, given: str | None, holder: Actual | None, kms_key: str | None = None
    ) -> tuple[list[Desired], Fields]:
        """The secret, and its holder's fields. An old holder with no secret keeps its password, unless given one."""
        if holder and holder.usable and not (given or key in self.imports or self.standing_for(key, name)):
            return [], {}
        secret = self.declare(
            key, name, {"kept": True, "password": Password(given) if given else None, "kms_key": kms_key}
        )
        return [secret], {"secret": Ref(key), "password_version": Ref(key, "version")}

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        password = desired.fields.get("password") or (actual and actual.data.get("password"))
        is_known = password and digest(password.text) in PUBLISHED
        return ["holds a password that has been published. Give a new one in the inputs"] if is_known else []

    def is_confidential(self, desired: Desired) -> bool:
        return "password" in desired.fields

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        password = desired.fields["password"].text if "password" in desired.fields else _generated()
        self.cloud.secrets.add(password)
        kms_key = desired.fields.get("kms_key")
        return self.call(
            "create_secret", Name=desired.name, SecretString=password, KmsKeyId=kms_key, Tags=as_list(tags)
        )

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if "kept" in changed:
            self.call("restore_secret", SecretId=actual.id)
        if "kms_key" in changed:
            self.call("update_secret", SecretId=actual.id, KmsKeyId=desired["kms_key"])
        if "password" in changed:
            self.call("put_secret_value", SecretId=actual.id, SecretString=desired["password"].text)

    def send_tags(self, actual: Actual, tags: Tags) -> None:
        self.call("tag_resource", SecretId=actual.id, Tags=as_list(tags))

    def send_untag(self, actual: Actual, names: list[str]) -> None:
        self.call("untag_resource", SecretId=actual.id, TagKeys=names)

    def send_delete(self, actual: Actual) -> None:
        # Its holder is gone, and a secret that waits for its deletion would keep the name.
        self.call("delete_secret", SecretId=actual.id, ForceDeleteWithoutRecovery=True)


class PasswordHolder(Resource, ABC):
    """Its `view` includes `password_view`, and its `create_only` includes `secret`."""

    # The input for its password, if the Terraform module has a default for that.
    password_input: ClassVar[str] = ""

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        if not self.password_input or not actual or "secret" in desired.fields:
            return []
        if PASSWORD_VERSION in self.tags_of(actual.data):
            return [
                "has lost the secret that held its password, and keeps that password for its clients."
                f" Set {self.password_input} to that password, or to a new one"
            ]
        return [
            f"{MAY_BE_PUBLISHED}, since the inputs give none. Set {self.password_input} to a new one, and give that"
            " to its clients. If you have changed it already, set that one"
        ]

    def password_view(self, actual: Actual) -> Fields:
        return {"password_version": self.tags_of(actual.data).get(PASSWORD_VERSION)}

    def state_tags(self, desired: Desired) -> Tags:
        return {PASSWORD_VERSION: desired.fields["password_version"]} if "secret" in desired.fields else {}

    def password(self, fields: Fields) -> str:
        return password_in(self.cloud, fields["secret"], fields["password_version"])


def password_in(cloud: Cloud, secret: str, version: str | None = None) -> str:
    password = cloud.call("secretsmanager", "get_secret_value", SecretId=secret, VersionId=version).get(
        "SecretString", ""
    )
    cloud.secrets.add(password)
    return password


def _generated() -> str:
    # ONTAP needs a letter and a digit.
    sets = (string.ascii_letters, string.digits, *[string.ascii_letters + string.digits] * (LENGTH - 2))
    return "".join(map(secrets.choice, sets))
