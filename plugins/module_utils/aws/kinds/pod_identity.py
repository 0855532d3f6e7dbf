"""An EKS Pod Identity association, which gives a service account's pods a role."""

from __future__ import annotations

from ...reconcile.model import Actual, Desired, Fields
from ..cloud import Cloud
from ..tags import Tags
from .addon import Addon
from .in_cluster import InCluster
from .role import Role

AGENT = "eks-pod-identity-agent"


class PodIdentity(InCluster):
    label = "pod identity"
    service_lost = "the pods of its service account lose their role"
    fast = True
    importable = False
    id_field = "associationId"
    arn_field = "associationArn"
    has_name_tag = False
    uses = (Role, Addon)

    def __init__(self, cloud: Cloud, addons: Addon) -> None:
        super().__init__(cloud)
        self._addons = addons

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        assert parent
        # Managed ones come after the agent and go before it, so a cluster without it costs no call.
        has_agent = any(one.id == AGENT for one in self._addons.managed(parent))
        if parent.status == "CREATING" or not (self.desired_names or has_agent):
            return []
        listed = self.items("list_pod_identity_associations", "associations", clusterName=parent.id)
        # An add-on answers for its own, unless one is in the way.
        listed = [one for one in listed if not one.get("ownerArn") or self.name_of(one) in self.desired_names.values()]
        return self.fetch_each((one["associationId"] for one in listed), parent)

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_pod_identity_association", **self.which(actual)).get("association")

    def name_of(self, data: Fields) -> str:
        return f"{data['namespace']}/{data['serviceAccount']}"

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # The role's trust policy asks for the session's tags.
        return {"role": actual.data["roleArn"], "session_tags": not actual.data.get("disableSessionTags")}

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        assert parent
        namespace, name = desired.name.split("/")
        return self.call(
            "create_pod_identity_association",
            clusterName=parent.id,
            namespace=namespace,
            serviceAccount=name,
            roleArn=desired.fields["role"],
            tags=tags,
        )["association"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        self.call(
            "update_pod_identity_association", roleArn=desired["role"], disableSessionTags=False, **self.which(actual)
        )

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_pod_identity_association", **self.which(actual))
