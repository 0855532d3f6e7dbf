"""An add-on that EKS manages."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import partial

from ... import ownership
from ...errors import GroundworkError, abridged
from ...reconcile.differences import Difference
from ...reconcile.model import Actual, Change, Consequence, Desired, EarlyStart, Fields, Impact, State
from ...reconcile.parallel import side_by_side
from ...reconcile.values import UNKNOWN
from .. import addon_configuration as configuration
from .. import addon_objects
from ..addon_catalog import AddonCatalog
from ..cloud import Cloud
from ..errors import AwsError
from ..kubeconfig import reached
from ..tags import Tags
from .in_cluster import InCluster
from .role import Role

# No cluster works without these. When one is no longer desired, it keeps running and only EKS lets go of it.
ESSENTIAL = ("vpc-cni", "coredns", "kube-proxy")
CONFLICT = "ConfigurationConflict"
WRITTEN = ("version", "role", "configuration", "pod_identity")
# Which fields the inputs state, and which associations carry the owner's tag.
BOOKKEEPING = ("stated", "tagged")


class Addon(InCluster):
    label = "add-on"
    importable = False
    early_start = EarlyStart.NEVER
    id_field = name_field = "addonName"
    arn_field = "addonArn"
    has_name_tag = False
    details_are_for_comparing = True
    uses = (Role,)
    busy = (*InCluster.busy, "not healthy yet")
    shown = ("version", "role", "pod_identity")
    shared = ("stated", "pod_identity")
    create_only = ("kubernetes", "pinned", "overwrite", "before_nodes")

    def __init__(self, cloud: Cloud, roles: Role) -> None:
        super().__init__(cloud)
        self.catalog, self._roles = AddonCatalog(cloud), roles
        # One that was just written must get healthy. Otherwise the run does not wait for its health.
        self._awaited: set[str] = set()
        self.has_nodes = True
        self.cluster: Actual | None = None

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        assert parent
        return self.fetch_each(self.items("list_addons", "addons", clusterName=parent.id), parent)

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_addon", **self.which(actual)).get("addon")

    def details(self, actual: Actual) -> Fields:
        ask = partial(self.get, "describe_pod_identity_association", clusterName=self.which(actual)["clusterName"])
        ids = (arn.rpartition("/")[2] for arn in actual.data.get("podIdentityAssociations") or [])
        found = (reply.get("association") for reply in side_by_side(partial(ask, associationId=one) for one in ids))
        return {"associations": {one["serviceAccount"]: one for one in found if one}}

    def status_of(self, data: Fields) -> str:
        awaited = self.has_nodes and data["addonName"] in self._awaited
        return "not healthy yet" if awaited and data["status"] == "DEGRADED" else data["status"]

    def trouble(self, data: Fields) -> str:
        said = super().trouble(data)
        return f"{said}. Nothing was reset. {_way_out(data['addonName'])}" if CONFLICT in said else said

    def view(self, actual: Actual, desired: Desired) -> Fields:
        associations = actual.data.get("associations", {})
        return {
            "version": actual.data["addonVersion"],
            "role": actual.data.get("serviceAccountRoleArn") or None,
            "configuration": _configuration_of(actual),
            "pod_identity": {name: one["roleArn"] for name, one in associations.items()},
            "stated": [name for name in ("configuration", "role") if _is_marked(actual, name)],
            "tagged": [name for name in desired.fields["pod_identity"] if self._is_tagged(associations.get(name, {}))],
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        """What the inputs no longer state goes, if they once did. What others set stays."""
        fields, role = desired.fields, actual.data.get("serviceAccountRoleArn")
        goal: Fields = {"tagged": list(fields["pod_identity"])}
        if self._keeps_its_version(actual, fields):
            goal["version"] = actual.data["addonVersion"]
        if "configuration" not in fields and _is_marked(actual, "configuration"):
            goal["configuration"] = configuration.EMPTY
        is_ours = _is_marked(actual, "role") or role in (one.data["Arn"] for one in self._roles.managed())
        if "role" not in fields and (is_ours or fields["pod_identity"]):
            goal["role"] = None
        return goal

    def compare(self, actual: Actual, desired: Desired) -> list[Difference]:
        found = []
        for one in super().compare(actual, desired):
            if one.field == "configuration":
                found += configuration.differing(one.old, one.new)
            else:
                found.append(replace(one, minor=True) if one.field in BOOKKEEPING else one)
        return found

    def is_confidential(self, desired: Desired) -> bool:
        return bool(configuration.secrets_in(json.loads(desired.fields.get("configuration", configuration.EMPTY))))

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        fields = desired.fields
        if actual or "role" in fields or fields["pod_identity"]:
            return []
        offer = self.catalog.fitting(desired.name, fields["kubernetes"]).get(fields["version"], {})
        lacks = "EKS says that it needs IAM permissions. It is given no role, so it has at most those of the nodes"
        return [lacks] if offer.get("requiresIamPermissions") else []

    def consequences(self, change: Change) -> list[Consequence]:
        if not change.desired:
            return [] if change.name in ESSENTIAL else [Consequence(Impact.OUTAGE, "is removed with its pods")]
        found = []
        if change.action == "create" and change.name in ESSENTIAL and self.cluster:
            found.append("takes the place of the unmanaged one, and restarts its pods")
        elif change.action == "update" and _written(change):
            found.append("restarts its pods")
        if change.desired.fields["overwrite"] and (found or change.action == "create"):
            edits, unseen = self._edits(change)
            found += [f"may reset {edit}" for edit in edits]
            found += [f"may reset what was changed by hand, which could not be seen: {unseen}"] if unseen else []
        return [Consequence(Impact.RESTART, text) for text in found]

    def validate(self, change: Change) -> list[str]:
        written = _written(change)
        if not change.desired or not written:
            return super().validate(change) + self._unseen_settings(change)
        name, fields, actual = change.name, change.desired.fields, change.actual
        fields = fields | self.goal(actual, change.desired) if actual else fields
        if "version" in written and (misfit := self.catalog.misfit(name, fields["version"], fields["kubernetes"])):
            return [misfit]
        errors = []
        values = fields.get("configuration") or (_configuration_of(actual) if actual else configuration.EMPTY)
        if values != configuration.EMPTY and written & {"version", "configuration"}:
            errors += self._violations(change, fields, values)
        if not actual:
            change.details |= {one.field: one.new for one in configuration.differing(configuration.EMPTY, values)}
        if self.is_planning:
            errors += self._unfit_roles(change, fields, written) + self._unseen_settings(change)
            errors += self._unseen_edits(change, written)
        return errors + super().validate(change)

    def loss(self, change: Change) -> str:
        actual = change.actual if change.action == "delete" and change.name in ESSENTIAL else None
        if actual and actual.usable and any(map(actual.data.get, ("serviceAccountRoleArn", "podIdentityAssociations"))):
            return "would keep running without its IAM role. First take the role off its service account in kube-system"
        return ""

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        assert parent
        fields = desired.fields
        if not fields["before_nodes"]:
            self._awaited.add(desired.name)
        return self.call(
            "create_addon",
            clusterName=parent.id,
            addonName=desired.name,
            addonVersion=fields["version"],
            serviceAccountRoleArn=fields.get("role"),
            configurationValues=fields.get("configuration"),
            podIdentityAssociations=_associations(fields["pod_identity"]) or None,
            # Even the untouched copies that a cluster starts with can conflict. The plan has looked for edits in them.
            resolveConflicts="OVERWRITE" if fields["overwrite"] or desired.name in ESSENTIAL else "NONE",
            tags=tags,
        )["addon"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if changed.keys() & set(WRITTEN):
            self._awaited.add(actual.id)
            which = self.which(actual)
            live = {name: one["roleArn"] for name, one in actual.data["associations"].items()}
            others = ownership.select(live, lambda name: name not in changed.get("pod_identity", live))
            reply = self.call(
                "update_addon",
                addonVersion=desired["version"],
                # An update that names no role takes it away.
                serviceAccountRoleArn=desired.get("role", actual.data.get("serviceAccountRoleArn")) or None,
                configurationValues=desired["configuration"] if "configuration" in changed else None,
                podIdentityAssociations=(
                    _associations(others | desired["pod_identity"]) if "pod_identity" in changed else None
                ),
                resolveConflicts="OVERWRITE" if desired["overwrite"] else "PRESERVE",
                **which,
            )
            self.follow(reply, f"the update of {actual.id}", name=which["clusterName"], addonName=actual.id)
        if desired["pod_identity"]:
            self._tag_associations(self.wait_until_ready(actual), desired["pod_identity"])

    def send_delete(self, actual: Actual) -> None:
        # After a conflict, the objects are still those of somebody's own copy.
        never_took_over = actual.state is State.FAILED and CONFLICT in self.trouble(actual.data)
        self.call("delete_addon", preserve=actual.id in ESSENTIAL or never_took_over, **self.which(actual))

    def _keeps_its_version(self, actual: Actual, desired: Fields) -> bool:
        live, kubernetes = actual.data["addonVersion"], desired["kubernetes"]
        # EKS lets kube-proxy fall behind, up to the skew that blocks a later upgrade.
        if desired["pinned"] or (actual.id == "kube-proxy" and not live.startswith(f"v{kubernetes}.")):
            return False
        upgrading = actual.parent and actual.parent.data["version"] != kubernetes
        # That EKS has withdrawn a version is no reason to restart what runs.
        return live in self.catalog.fitting(actual.id, kubernetes) or (
            not upgrading and self.catalog.is_withdrawn(actual.id, live)
        )

    def _violations(self, change: Change, fields: Fields, values: str) -> list[str]:
        try:
            found = configuration.violations(values, self.catalog.schema(change.name, fields["version"]))
        except GroundworkError as error:
            # Settings of others need no new right or package of the caller. EKS checks them too.
            if "configuration" in fields or (isinstance(error, AwsError) and not error.is_denial):
                raise
            change.add_notes(f"its configuration was not checked: {error}")
            return []
        return [f"managed_addons[{change.name}] at {fields['version']}: {one}" for one in found]

    def _is_tagged(self, association: Fields) -> bool:
        return self.tags_of(association).get(ownership.OWNER) == self.cloud.scope.owner

    def _tag_associations(self, actual: Actual, names: Fields) -> None:
        """EKS deletes them with the caller's rights, which may hold only for what carries the owner's tag."""
        for name, one in actual.data["associations"].items():
            if name in names and not self._is_tagged(one):
                tags = {ownership.OWNER: self.cloud.scope.owner}
                self.call("tag_resource", resourceArn=one["associationArn"], tags=tags)

    def _unfit_roles(self, change: Change, fields: Fields, written: set[str]) -> list[str]:
        errors = []
        identities = fields["pod_identity"] if "pod_identity" in written else {}
        ours = {one.data["Arn"] for one in self._roles.managed()} | {"", UNKNOWN}
        for arn in {(fields.get("role") or "") if "role" in written else "", *identities.values()} - ours:
            role = self._roles.look_up(arn.rpartition("/")[2])
            if not role or role.data["Arn"] != arn:
                errors.append(f"this account has no role {arn}")
            elif identities and "pods.eks.amazonaws.com" not in json.dumps(role.data["AssumeRolePolicyDocument"]):
                errors.append(f"the role {arn} does not trust pods.eks.amazonaws.com, as Pod Identity needs")
        for name in identities:
            taken = self.catalog.service_accounts(change.name, fields["version"])
            if name not in taken:
                whom = f"only to {', '.join(taken)}" if taken else "to no service account. Use the method irsa"
                errors.append(f"at {fields['version']}, EKS gives a Pod Identity {whom}")
            elif self.cluster:
                namespace = self.catalog.namespace(change.name, fields["kubernetes"])
                where = {"clusterName": self.cluster.id, "namespace": namespace, "serviceAccount": name}
                errors += [
                    f"{namespace}/{name} has a Pod Identity association, {one['associationId']}, and an add-on can't"
                    " take one over. Delete it first"
                    for one in self.items("list_pod_identity_associations", "associations", **where)
                    if not one.get("ownerArn")
                ]
        return errors

    def _unseen_settings(self, change: Change) -> list[str]:
        """The first configuration that the inputs give takes the place of whatever others gave EKS."""
        actual, desired = change.actual, change.desired
        if not (actual and desired) or desired.fields["overwrite"] or _is_marked(actual, "configuration"):
            return []
        settings = (one for one in change.differences if one.path[0] == "configuration")
        if not (lost := [f"{one.field} = {one.old}" for one in settings if one.old is not None]):
            return []
        return [
            f"it has settings that the inputs would change or remove: {abridged(lost, 20)}. Copy them to"
            f" managed_addons[{change.name}].configuration, or set overwrite: true there"
        ]

    def _unseen_edits(self, change: Change, written: set[str]) -> list[str]:
        assert change.desired
        if change.desired.fields["overwrite"] or (change.actual and "configuration" not in written):
            return []
        edits, unseen = self._edits(change)
        if change.actual:
            kept = f"keeps, even against its configuration, {'; '.join(edits)}" if edits else ""
            change.add_notes(kept)
            return []
        if edits:
            found = f"it would take the place of a copy with settings of its own, and may reset {'; '.join(edits)}"
            return [f"{found}. {_way_out(change.name)}"]
        # EKS itself stops at a conflict in any other.
        if unseen and change.name in ESSENTIAL:
            found = f"it would take the place of a copy whose settings could not be seen: {unseen.rstrip('.')}"
            return [f"{found}. Run without this add-on until the caller can reach the cluster. {_way_out(change.name)}"]
        return []

    def _edits(self, change: Change) -> tuple[list[str], str]:
        """What people changed in its objects, and why that could not be seen, if so."""
        cluster = self.cluster
        if not cluster or cluster.status == "CREATING" or change.name not in addon_objects.OBJECTS:
            return [], ""
        # After a failed create too, what EKS wrote came from the inputs.
        is_managed = change.actual or any(one.id == change.name for one in self.managed(cluster))
        try:
            with reached(self.cloud, cluster, "plan") as api:
                return addon_objects.edits(api, change.name, None if is_managed else cluster.data["createdAt"]), ""
        except GroundworkError as error:
            return [], "" if self._is_unfinished(cluster) else str(error)

    def _is_unfinished(self, cluster: Actual) -> bool:
        """Its build stopped before anybody was let in, so nobody has changed anything."""
        return bool(self.cloud.scope.key_of(cluster)) and all(
            ":role/aws-service-role/" in arn
            for arn in self.items("list_access_entries", "accessEntries", clusterName=cluster.id)
        )


def _written(change: Change) -> set[str]:
    """The fields that EKS is sent."""
    return {one.path[0] for one in change.differences} & set(WRITTEN) if change.actual else set(WRITTEN)


def _configuration_of(actual: Actual) -> str:
    return configuration.as_text(configuration.parsed(actual.data.get("configurationValues") or configuration.EMPTY))


def _is_marked(actual: Actual, field: str) -> bool:
    return ownership.entry_mark("stated", field) in ownership.entry_marks(actual.data.get("tags") or {})


def _associations(roles: Fields) -> list[Fields]:
    return [{"serviceAccount": name, "roleArn": arn} for name, arn in roles.items()]


def _way_out(name: str) -> str:
    return f"To go on, put what should stay in managed_addons[{name}].configuration, and set overwrite: true there"
