"""An IAM OpenID Connect provider, by which a cluster's service accounts assume roles."""

from __future__ import annotations

from ...reconcile.model import Fields, Found, Want
from ..iam import STS, IamResource
from ..tags import Tags, as_list


class OidcProvider(IamResource):
    label = "OIDC provider"
    noun = "open_id_connect_provider"
    argument = "OpenIDConnectProviderArn"
    id_field = "Arn"
    has_name_tag = True
    replaced_by = ("url",)
    # Of the cluster that is there. IAM has one provider for each, whatever its tags call it.
    issuer: str | None = None

    def name_of(self, data: Fields) -> str:
        is_the_clusters = self.issuer and data["Arn"].endswith(self.issuer.removeprefix("https:/"))
        return next(iter(self.wanted.values())) if is_the_clusters else super().name_of(data)

    def takes_the_name(self, found: Found, want: Want) -> bool:
        return self.view(found, want)["url"] == want.fields["url"]

    def listed(self, parent: Found | None) -> list[Fields | None]:
        arns = [one["Arn"] for one in self.items("list_open_id_connect_providers", "OpenIDConnectProviderList")]
        return self.fetch_each(arn for arn in arns if f".{self.cloud.region}." in arn)

    def fetch(self, found: Found) -> Fields | None:
        reply = self.get("get_open_id_connect_provider", OpenIDConnectProviderArn=found.id)
        return reply | {"Arn": found.id} if reply else None

    def view(self, have: Found, want: Want) -> Fields:
        return {
            "url": f"https://{have.data['Url'].removeprefix('https://')}",
            "clients": [client for client in have.data["ClientIDList"] if client == STS],
        }

    def send_create(self, want: Want, tags: Tags, parent: Found | None) -> Fields:
        reply = self.call_once(
            "create_open_id_connect_provider", Url=want.fields["url"], ClientIDList=[STS], Tags=as_list(tags)
        )
        return {"Arn": reply["OpenIDConnectProviderArn"], "Tags": tags}

    def send_changes(self, have: Found, wanted: Fields, changed: Fields) -> None:
        self.about(have)("add_client_id_to_open_id_connect_provider", ClientID=STS)

    def send_delete(self, found: Found) -> None:
        self.about(found)("delete_open_id_connect_provider")
