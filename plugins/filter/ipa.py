"""Names the functions that work out what each part of the ipa stack wants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils.actions import native
from ..plugin_utils.filters import stated
from ..plugin_utils.ipa import argocd, aws, git, objects, outputs, policies, releases, remarks, vault
from ..plugin_utils.ipa.facts import Facts
from ..plugin_utils.ipa.settings import Identity, Settings

Wanted = Callable[..., dict[str, Any]]

FILTERS: dict[str, Wanted] = {
    "ipa_remarks": remarks.remarks,
    "ipa_vault_secrets": vault.secrets,
    "ipa_backups": aws.backups,
    "ipa_storage": aws.storage,
    "ipa_edge": aws.edge,
    "ipa_policies": policies.policies,
    "ipa_objects": objects.objects,
    "ipa_vault_auth": vault.auth,
    "ipa_releases": releases.releases,
    "ipa_files": git.files,
    "ipa_deployment": argocd.deployment,
    "ipa_results": outputs.outputs,
    "ipa_secret_results": outputs.secret_outputs,
}
# A destroy wants nothing, but must know where to look.
ON_DESTROY: dict[str, Wanted] = {
    "ipa_vault_secrets": vault.kept_secrets,
    "ipa_vault_auth": vault.auth_name,
    "ipa_edge": aws.edge_names,
}
# To Helm and to whoever reads the outputs, null means something.
WITH_NULLS = ("ipa_releases", "ipa_results")


def _filter(name: str) -> Wanted:
    def apply(given: Any, facts: Any, *more: Any) -> dict[str, Any]:
        values = native(given)
        if not values.keys() >= Settings.model_fields.keys():
            return ON_DESTROY[name](Identity.restored(values)) if name in ON_DESTROY else {}
        settings = Settings.restored(values)
        wanted = FILTERS[name](settings, Facts(settings, native(facts)), *map(native, more))
        return wanted if name in WITH_NULLS else stated(wanted)

    return apply


class FilterModule:
    def filters(self) -> dict[str, Wanted]:
        return {name: _filter(name) for name in FILTERS}
