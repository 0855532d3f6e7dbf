"""The inputs of the aws_eks stack. Each is a variable named aws_eks_NAME, or NAME in a tfvars file."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, Field, Secret, SecretStr, computed_field

from . import checks
from .inputs.account import Identity
from .inputs.addons import Addons
from .inputs.cluster import Cluster
from .inputs.network import Network
from .inputs.postgres import Postgres
from .inputs.storage import Storage
from .inputs.values import Tags

__all__ = ["Identity", "Settings"]

DEFAULT_TAGS = {"project_name": "viya"}


# The last base's inputs come first in the reference.
class Settings(Addons, Postgres, Storage, Cluster, Network, Identity):
    tags: Annotated[Tags, AfterValidator(lambda tags: tags or DEFAULT_TAGS)] = Field(
        DEFAULT_TAGS, description="Tags for everything. A change replaces the nodes, a third at a time."
    )

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def scenario(self) -> int:
        """How much of the network the user brought, from 0 to 3."""
        if not self.vpc_id or not self.subnet_ids.get("private"):
            return 1 if self.vpc_id else 0
        return 3 if self.security_group_id or self.cluster_security_group_id or self.workers_security_group_id else 2

    @property
    def secrets(self) -> Secret[dict[str, Any]]:
        """Those that the parts are given. The lookup secret_input reads them in the task that uses them."""

        def revealed(passwords: dict[str, SecretStr | None]) -> dict[str, str]:
            return {name: password.get_secret_value() for name, password in passwords.items() if password}

        ontap = {"password": self.aws_fsx_ontap_fsxadmin_password, "svm_password": self.aws_fsx_ontap_svmadmin_password}
        secrets = {
            "postgres": revealed({key: server.administrator_password for key, server in self.servers.items()}),
            "ontap": revealed(ontap),
            "charts": self.addon_charts.get_secret_value(),
        }
        return Secret({part: given for part, given in secrets.items() if given})

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def has_secrets(self) -> bool:
        return bool(self.secrets.get_secret_value())

    @property
    def api_public_cidrs(self) -> list[str]:
        return self.public_cidrs(self.cluster_endpoint_public_access_cidrs) if self.cluster_api_mode == "public" else []

    def node_role_name(self, pool: str) -> str:
        return f"{self.prefix}-{pool}-eks-node-group"

    def server_name(self, key: str) -> str:
        return f"{self.prefix}-{key}-pgsql".lower()

    def problems(self) -> list[str]:
        return super().problems() + checks.problems(self)

    def warnings(self) -> list[str]:
        return list(checks.warnings(self))
