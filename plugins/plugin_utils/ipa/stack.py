"""What the role's references don't say."""

from __future__ import annotations

from typing import Any

from ...module_utils.handover import taken
from ...module_utils.operation import Params, Result, Runtime
from ..graph.hooks import StackHooks
from ..graph.order import Order
from ..libraries import AWS, VAULT
from ..plans.shared_folder import sharing


class Hooks(StackHooks):
    @staticmethod
    def libraries(settings: Any) -> list[str]:
        def is_on(name: str) -> bool:
            return bool(getattr(settings, name, False))

        hashes = (is_on("argo_enabled") and is_on("runtime_scanner_enabled")) or is_on("local_registry_enabled")
        return ["kubernetes", *(AWS if is_on("uses_aws") else ()), *VAULT, *(["bcrypt"] if hashes else [])]

    def order(self) -> Order:
        return Order(
            write_after={
                "ipa_releases": ["ipa_policies", "ipa_objects", "ipa_vault"],
                # Argo CD sees the commit only once the releases are ready.
                "ipa_git": ["ipa_releases"],
                "ipa_argocd": ["ipa_releases"],
            },
            delete_after={
                # A controller may need its policy to let go of the certificate and the web ACL.
                "ipa_edge": ["ipa_releases"],
                "ipa_policies": ["ipa_edge"],
                # A password lasts as long as the data that it opens.
                "ipa_secrets": ["ipa_storage", "ipa_backups"],
            },
            # While Argo CD watches, a removal from Git is a change to sync.
            in_one_go=["ipa_git"] if getattr(self.settings, "argo_enabled", False) else [],
            read_early={"ipa_backups": {}, "ipa_edge": {}},
            stands_on={"ipa/git": [], "ipa/storage": ["ipa/backups", "aws_eks/network"]},
        )

    def remarks(self, plans: list[Result], runtime: Runtime) -> Result:
        return {"refusals": sharing("ipa", self.inputs, self.value("ipa_git"))}

    def secret_outputs(self, runtime: Runtime, *, is_planned: bool) -> Params:
        return {name: taken(runtime, one) for name, one in self.value("ipa_secret_outputs").items()}
