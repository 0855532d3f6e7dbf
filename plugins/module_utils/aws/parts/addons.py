"""The managed add-ons of the eks_cluster module."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...errors import GroundworkError
from ...kube.texts import SHORTEST_MASKED
from ...operation import Params, list_of, option
from ...reconcile.model import Actual, Desired
from ...reconcile.parallel import side_by_side
from .. import addon_configuration
from ..cloud import Cloud
from ..kinds.addon import Addon
from ..kinds.node_group import NodeGroup
from ..kinds.pod_identity import AGENT, PodIdentity
from ..kinds.role import Role
from ..part import id_or_ref
from .cluster_options import ROLE

# Nodes don't get ready without these.
BEFORE_NODES = ("vpc-cni", "kube-proxy")
ADDON = {
    "name": option("str", "Its name in EKS, such as V(coredns).", required=True),
    "version": option("str", "Without it, EKS's default is installed, and kept for as long as it fits."),
    "configuration": option(
        "dict", "All of its configuration values. Without it, those that others set stay, and earlier ones of ours go."
    ),
    "role": option("str", ROLE),
    "pod_identity": option(
        "bool", "It gets that role by Pod Identity, whose agent is then installed, and not by IRSA.", default=False
    ),
    "service_account": option(
        "str", "The one that gets the role, as NAME or NAMESPACE/NAME. Without it, the one that EKS names."
    ),
    "before_nodes": option(
        "bool", "It is made and updated before the pools, as V(vpc-cni) and V(kube-proxy) always are.", default=False
    ),
    "overwrite": option("bool", "Settings that others gave it, or its unmanaged copy, may be reset.", default=False),
}
ADDON_OPTIONS = {"addons": list_of("Add-ons that EKS manages.", ADDON)}


class Addons:
    def __init__(self, cloud: Cloud, cluster_key: str, roles: Role) -> None:
        self.given, self.cluster_key = cloud.params, cluster_key
        self.addon = Addon(cloud, roles)
        self.identity = PodIdentity(cloud, self.addon)
        self.kinds = (self.addon, self.identity)

    def around(self, pools: list[Desired], kubernetes: str, cluster: Actual | None) -> list[Desired]:
        """What the pools consist of, and the add-ons, each of which comes before all nodes or after them."""
        self.addon.has_nodes = any(pool["min"] or pool["desired"] for pool in self.given["node_pools"])
        self.addon.cluster = cluster
        addons = self._with_the_agent()
        # Each asks EKS for its versions, which are then remembered.
        side_by_side(partial(self._version, one, kubernetes) for one in addons)
        early = [one for one in addons if one["before_nodes"] or one["name"] in BEFORE_NODES]
        if any(one["pod_identity"] for one in early):
            early += [one for one in addons if one["name"] == AGENT]
        first = tuple(f"addon/{one['name']}" for one in early)
        groups = tuple(one.key for one in pools if isinstance(one.kind, NodeGroup))
        return [
            *(replace(one, after=(*one.after, *first)) if one.key in groups else one for one in pools),
            *(self._addon(one, kubernetes, () if one in early else groups) for one in addons),
        ]

    def service_account(self, name: str, kubernetes: str) -> str:
        """The one that gets this add-on's role, as NAMESPACE/NAME."""
        given = next((one for one in self.given["addons"] if one["name"] == name), None)
        if not given:
            raise GroundworkError(f"a role is for the add-on {name}, which is not among addons.")
        catalog, account = self.addon.catalog, given["service_account"]
        if not account:
            version = self._version(given, kubernetes)
            if misfit := catalog.misfit(name, version, kubernetes):
                raise GroundworkError(f"managed_addons[{name}]: {misfit}")
            if len(named := catalog.service_accounts(name, version)) != 1:
                why = f"it has several: {', '.join(named)}" if named else "EKS names none"
                raise GroundworkError(f"managed_addons[{name}] needs a service_account for its role, since {why}.")
            (account,) = named
        return account if "/" in account else f"{catalog.namespace(name, kubernetes)}/{account}"

    def _with_the_agent(self) -> list[Params]:
        addons = self.given["addons"]
        is_needed = self.identity.desired_names or any(one["pod_identity"] for one in addons)
        lacks_agent = is_needed and all(one["name"] != AGENT for one in addons)
        agent = {name: spec.get("default") for name, spec in ADDON.items()} | {"name": AGENT}
        return [*addons, agent] if lacks_agent else addons

    def _version(self, given: Params, kubernetes: str) -> str:
        return given["version"] or next(iter(self.addon.catalog.fitting(given["name"], kubernetes)), "")

    def _addon(self, given: Params, kubernetes: str, after: tuple[str, ...]) -> Desired:
        name, values = given["name"], given["configuration"]
        secrets = addon_configuration.secrets_in(values)
        self.addon.cloud.secrets |= {one for one in secrets if len(one) >= SHORTEST_MASKED}
        role = given["role"] and id_or_ref("role", given["role"])
        identities = {}
        if given["pod_identity"]:
            if not role or name == AGENT:
                raise GroundworkError(f"addon/{name} has pod_identity, so it needs a role, and can't be the agent.")
            identities[self.service_account(name, kubernetes).partition("/")[2]], role = role, None
            after = (*after, f"addon/{AGENT}")
        # A managed role is known by its own tags.
        stated = {"configuration": values is not None, "role": isinstance(role, str)}
        fields = {
            "version": self._version(given, kubernetes),
            "pinned": bool(given["version"]),
            "kubernetes": kubernetes,
            "role": role or None,
            "pod_identity": identities,
            "configuration": None if values is None else addon_configuration.as_text(values),
            "stated": [field for field, is_stated in stated.items() if is_stated],
            "before_nodes": given["before_nodes"],
            "overwrite": given["overwrite"],
        }
        return self.addon.declare(f"addon/{name}", name, fields, parent=self.cluster_key, after=after)
