"""An EKS Pod Identity association, which gives a service account's pods a role."""

from __future__ import annotations

from ...reconcile.model import Fields, Found, Want
from ..cloud import Cloud
from ..tags import Tags
from .addon import Addon
from .in_cluster import InCluster
from .role import Role

AGENT = "eks-pod-identity-agent"


class PodIdentity(InCluster):
    label = "pod identity"
    quick = True
    importable = False
    id_field = "associationId"
    arn_field = "associationArn"
    has_name_tag = False
    uses = (Role, Addon)

    def __init__(self, cloud: Cloud, addons: Addon) -> None:
        super().__init__(cloud)
        self._addons = addons

    def listed(self, parent: Found | None) -> list[Fields | None]:
        assert parent
        # Ours come after the agent and go before it, so a cluster without it costs no call.
        has_agent = any(one.id == AGENT for one in self._addons.ours(parent))
        if parent.status == "CREATING" or not (self.wanted or has_agent):
            return []
        listed = self.items("list_pod_identity_associations", "associations", clusterName=parent.id)
        return self.fetch_each((one["associationId"] for one in listed), parent)

    def fetch(self, found: Found) -> Fields | None:
        return self.get("describe_pod_identity_association", **self.which(found)).get("association")

    def name_of(self, data: Fields) -> str:
        return f"{data['namespace']}/{data['serviceAccount']}"

    def view(self, have: Found, want: Want) -> Fields:
        # The role's trust policy asks for the session's tags.
        return {"role": have.data["roleArn"], "session_tags": not have.data.get("disableSessionTags")}

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        assert parent
        namespace, name = want.name.split("/")
        return self.call(
            "create_pod_identity_association",
            clusterName=parent.id,
            namespace=namespace,
            serviceAccount=name,
            roleArn=want.fields["role"],
            tags=tags,
        )["association"]

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        self.call(
            "update_pod_identity_association", roleArn=wanted["role"], disableSessionTags=False, **self.which(have)
        )

    def send_delete(self, found: Found) -> None:
        self.call("delete_pod_identity_association", **self.which(found))
