"""An EKS control plane."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from ... import ownership
from ...errors import GroundworkError
from ...prerequisites import too_old_for
from ...reconcile.lessening import is_beyond
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact
from ...reconcile.parallel import side_by_side
from .. import insights, support
from ..cloud import Cloud
from ..ec2 import disown_companion, is_everybody, retag_companion
from ..eks import EksResource
from ..errors import AwsError
from ..tags import Tags, as_mapping, managed_tags
from ..versions import minor, unfit_skew
from .log_group import LogGroup
from .role import Role
from .security_group import ALL, Rule, added_rules

LOG_TYPES = ("api", "audit", "authenticator", "controllerManager", "scheduler")
# A cluster only ever moves to the right, a step at a time.
AUTHENTICATION_MODES = ("CONFIG_MAP", "API_AND_CONFIG_MAP", "API")
USUAL_MODE = "API_AND_CONFIG_MAP"
_TYPE = "cluster_support_type"
PROTECTED = (
    "its deletion protection is on. To switch that off, first run site.yml with"
    " aws_eks_cluster_deletion_protection: false"
    " (for the module, cluster.deletion_protection)"
)


class Cluster(EksResource):
    label = "cluster"
    safeguards = ("deletion_protection", "log_types")
    id_field = name_field = "name"
    arn_field = "arn"
    has_name_tag = False
    usual_seconds: ClassVar[dict[str, int]] = {"create": 550, "delete": 230}
    uses = (Role, LogGroup)
    data_at_risk = "everything that runs in it"
    fixed = ("name", "role", "vpc", "service_cidr")
    disturbed_by = ("version",)
    create_only = ("self_managed_addons", "zones", "force_upgrade_to")
    shown = ("version", "public_cidrs", "secrets_kms_key", "deletion_protection", "support_type")
    outputs = ("id", "arn", "endpoint", "certificate_authority", "issuer", "security_group")

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud)
        # What lives only inside these needs no deletion of its own.
        self.going: set[str] = set()

    def listed(self, parent: Actual | None) -> list[Fields | None]:
        return self.fetch_each(filter(self.could_be_managed, self.items("list_clusters", "clusters")))

    def fetch(self, actual: Actual) -> Fields | None:
        return self.get("describe_cluster", name=actual.id).get("cluster")

    def details(self, actual: Actual) -> Fields:
        id_ = self.output(actual, "security_group")
        groups = self.cloud.items("ec2", "describe_security_groups", "SecurityGroups", GroupIds=[id_]) if id_ else []
        return {"own_group": next(iter(groups), {})}

    def output(self, actual: Actual, name: str) -> Any:
        data = actual.data
        return {
            "id": actual.id,
            "certificate_authority": data.get("certificateAuthority", {}).get("data"),
            "issuer": data.get("identity", {}).get("oidc", {}).get("issuer"),
            "security_group": data.get("resourcesVpcConfig", {}).get("clusterSecurityGroupId"),
            "service_cidr": data.get("kubernetesNetworkConfig", {}).get("serviceIpv4Cidr"),
        }.get(name, data.get(name))

    def view(self, actual: Actual, desired: Desired) -> Fields:
        data, network = actual.data, actual.data["resourcesVpcConfig"]
        logging = data.get("logging", {}).get("clusterLogging", [])
        return {
            "name": data["name"],
            "version": data["version"],
            "role": data["roleArn"],
            "vpc": network.get("vpcId"),
            "service_cidr": data.get("kubernetesNetworkConfig", {}).get(
                "serviceIpv4Cidr", desired.fields.get("service_cidr")
            ),
            "subnets": network["subnetIds"],
            "security_groups": network.get("securityGroupIds", []),
            "private_access": network["endpointPrivateAccess"],
            # EKS keeps the old list once public access is off.
            "public_cidrs": network["publicAccessCidrs"] if is_public(actual) else [],
            "authentication_mode": data.get("accessConfig", {}).get("authenticationMode", "CONFIG_MAP"),
            "log_types": [name for setup in logging if setup["enabled"] for name in setup["types"]],
            "secrets_kms_key": next((one["provider"]["keyArn"] for one in data.get("encryptionConfig") or []), None),
            "deletion_protection": data.get("deletionProtection", False),
            "support_type": _support_type(actual),
            "own_group_tags": managed_tags(as_mapping(data["own_group"].get("Tags")), desired.fields["own_group_tags"]),
        }

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        """A stricter mode than the default stays, unless one is named. Access entries need more than CONFIG_MAP."""
        live = self.view(actual, desired)["authentication_mode"]
        return {"authentication_mode": desired.fields.get("authentication_mode", live if live == "API" else USUAL_MODE)}

    def offers(self) -> dict[str, Fields]:
        """What EKS says of each Kubernetes version."""
        listed = self.offered("describe_cluster_versions", "clusterVersions")
        return {one["clusterVersion"]: one for one in listed}

    def additions(self, desired: Desired, actual: Actual) -> list[str]:
        """To the security group that EKS made, whose members may reach each other."""
        group = actual.data["own_group"]
        within = [Rule(ALL, (), group.get("GroupId", ""), direction) for direction in ("ingress", "egress")]
        return [f"its own security group allows {rule}" for rule in added_rules(group, within)]

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        found = self._support_notices(desired, actual)
        if actual and _is_next(actual, desired.fields["version"]):
            errors, warnings = self._insights(actual, desired.fields["version"])
            forced = errors if _is_forced(desired.fields) else []
            found += [*(f"force_upgrade_to overrides {one}" for one in forced), *warnings]
        return found

    def _support_notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        try:
            offers = self.offers()
        except AwsError as error:
            return [f"its version's support could not be checked: {error}"]
        extends = (desired.fields.get("support_type") or (actual and _support_type(actual))) != "STANDARD"
        # A desired version that is not on offer is refused.
        versions = ({actual.data["version"]} if actual else set()) | ({desired.fields["version"]} & offers.keys())
        return list(filter(None, (support.notice(one, offers.get(one), extends=extends) for one in sorted(versions))))

    def consequences(self, change: Change) -> list[Consequence]:
        if not change.desired:
            return []
        before = self.view(change.actual, change.desired) if change.actual else {}
        cidrs, version = change.desired.fields["public_cidrs"], change.desired.fields["version"]
        found = []
        if before and cidrs and not before["public_cidrs"]:
            text = f"gives the private Kubernetes API a public address, open to {', '.join(cidrs)}"
            found.append(Consequence(Impact.EXPOSURE, text))
        elif opened := [one for one in cidrs if is_everybody(one) and one not in before.get("public_cidrs", [])]:
            found.append(Consequence(Impact.EXPOSURE, f"opens the Kubernetes API to {', '.join(opened)}"))
        elif before and (more := [one for one in cidrs if is_beyond(one, before["public_cidrs"])]):
            found.append(Consequence(Impact.PROTECTION, f"lets {', '.join(more)} reach the Kubernetes API"))
        if before and before["public_cidrs"] and not cidrs:
            found.append(Consequence(Impact.OUTAGE, "takes the Kubernetes API off the internet"))
        if before and before["version"] != version:
            found.append(Consequence(Impact.RESTART, f"restarts its API servers on {version}, which can't be undone"))
        return found

    def validate_create(self, desired: Desired) -> list[str]:
        fields = desired.fields
        errors = self._not_on_offer(fields["version"]) + _lack_of_protection(fields)
        if fields.get("support_type") == "STANDARD" and self._is_extended(fields["version"]):
            errors.append(f"Kubernetes {fields['version']} has left standard support, so {_TYPE} can't be STANDARD")
        return errors

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        errors = self._validate_upgrade(actual, desired["version"]) if "version" in changed else []
        if "version" in changed and not errors and not _is_forced(desired) and self.is_planning:
            found, _ = self._insights(actual, desired["version"])
            errors += [f"{one} {insights.way_out(desired['version'])}" for one in found]
        if "support_type" in changed and self._is_extended(desired["version"]):
            errors.append(f"{_TYPE} can't change while Kubernetes {desired['version']} is in extended support")
        if "deletion_protection" in changed:
            errors += _lack_of_protection(desired)
        if "subnets" in changed and "zones" in desired:
            subnets = self.cloud.items("ec2", "describe_subnets", "Subnets", SubnetIds=changed["subnets"])
            if (zones := sorted({one["AvailabilityZone"] for one in subnets})) != sorted(set(desired["zones"])):
                errors.append(f"its subnets must stay in just these zones: {', '.join(zones)}")
        if key := changed.get("secrets_kms_key"):
            errors.append(f"its Secrets are encrypted with {key}, which can't be changed. Put the input back")
        old, new = changed.get("authentication_mode"), desired["authentication_mode"]
        if old and AUTHENTICATION_MODES.index(new) - AUTHENTICATION_MODES.index(old) != 1:
            order = ", then ".join(AUTHENTICATION_MODES)
            errors.append(f"its authentication mode can't go from {old} to {new}. The order is {order}")
        return errors

    def validate_delete(self, actual: Actual) -> list[str]:
        owner = self.cloud.scope.owner
        others = [
            one["nodegroupName"]
            for one in self.node_groups(actual)
            if one.get("tags", {}).get(ownership.OWNER) != owner
        ]
        others += self.items("list_fargate_profiles", "fargateProfileNames", clusterName=actual.id)
        errors = [PROTECTED] if actual.data.get("deletionProtection") else []
        if others:
            errors.append(
                f"it has node groups or Fargate profiles that groundwork does not manage: {', '.join(others)}"
            )
        return errors

    def node_groups(self, cluster: Actual) -> list[Fields]:
        def describe(name: str) -> Fields | None:
            return self.get("describe_nodegroup", clusterName=cluster.id, nodegroupName=name).get("nodegroup")

        names = self.items("list_nodegroups", "nodegroups", clusterName=cluster.id)
        return list(filter(None, side_by_side(partial(describe, name) for name in names)))

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        fields = desired.fields
        return self.call(
            "create_cluster",
            name=desired.name,
            version=fields["version"],
            roleArn=fields["role"],
            resourcesVpcConfig=_placement(fields) | _endpoints(fields),
            kubernetesNetworkConfig={"ipFamily": "ipv4", "serviceIpv4Cidr": fields.get("service_cidr")},
            logging=_logging(fields),
            accessConfig={
                "authenticationMode": fields.get("authentication_mode", USUAL_MODE),
                "bootstrapClusterCreatorAdminPermissions": False,
            },
            bootstrapSelfManagedAddons=fields["self_managed_addons"],
            encryptionConfig=_encryption(fields),
            deletionProtection=fields.get("deletion_protection"),
            upgradePolicy={"supportType": fields["support_type"]} if "support_type" in fields else None,
            tags=tags,
        )["cluster"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        # EKS takes one kind of change in a call, and one call at a time.
        configurations: dict[tuple[str, ...], Fields] = {
            ("private_access", "public_cidrs"): {"resourcesVpcConfig": _endpoints(desired)},
            ("subnets", "security_groups"): {"resourcesVpcConfig": _placement(desired)},
            ("log_types",): {"logging": _logging(desired)},
            ("authentication_mode",): {"accessConfig": {"authenticationMode": desired["authentication_mode"]}},
            ("deletion_protection",): {"deletionProtection": desired.get("deletion_protection")},
        }
        for fields, configuration in configurations.items():
            if names := [name for name in fields if name in changed]:
                reply = self.call("update_cluster_config", name=actual.id, **configuration)
                self.follow(reply, f"the change to {' and '.join(names)} of {actual.id}", name=actual.id)
        if "secrets_kms_key" in changed:
            reply = self.call(
                "associate_encryption_config", clusterName=actual.id, encryptionConfig=_encryption(desired)
            )
            self.follow(reply, f"the encryption of the Secrets of {actual.id}", name=actual.id)
        if "version" in changed:
            self._upgrade(actual, desired)
        # After the upgrade, which may be what brings it back into standard support.
        if "support_type" in changed:
            policy = {"supportType": desired["support_type"]}
            reply = self.call("update_cluster_config", name=actual.id, upgradePolicy=policy)
            self.follow(reply, f"the change to support_type of {actual.id}", name=actual.id)
        if "own_group_tags" in changed and (group := actual.data["own_group"]):
            retag_companion(self.cloud, group, group["GroupId"], desired["own_group_tags"])

    def disown(self, actual: Actual) -> None:
        disown_companion(self.cloud, actual.data.get("own_group") or {}, "GroupId")
        super().disown(actual)

    def prepare_deletion(self, actual: Actual) -> None:
        self.going.add(actual.id)

    def send_delete(self, actual: Actual) -> None:
        self.call("delete_cluster", name=actual.id)

    def _upgrade(self, actual: Actual, desired: Fields) -> None:
        version = desired["version"]
        try:
            reply = self.call(
                "update_cluster_version", name=actual.id, version=version, force=_is_forced(desired) or None
            )
        except AwsError as error:
            # Other errors of this code pass with time.
            if error.code == "InvalidStateException" and "readiness" in str(error):
                raise GroundworkError(f"{error} {insights.way_out(version)}") from None
            raise
        self.follow(reply, f"the upgrade of {actual.id} to {version}", name=actual.id)

    def _insights(self, actual: Actual, version: str) -> tuple[list[str], list[str]]:
        return self.cloud.remember((self, "insights"), partial(insights.findings, self.cloud, actual.id, version))

    def _is_extended(self, version: str) -> bool:
        return self.offers().get(version, {}).get("versionStatus") == "EXTENDED_SUPPORT"

    def _not_on_offer(self, version: str) -> list[str]:
        offered = sorted(
            (name for name, one in self.offers().items() if one.get("versionStatus") != "UNSUPPORTED"), key=minor
        )
        if version in offered:
            return []
        return [f"EKS does not offer Kubernetes {version}. Set kubernetes_version to one of {', '.join(offered)}"]

    def _validate_upgrade(self, actual: Actual, version: str) -> list[str]:
        now = actual.data["version"]
        if minor(version) < minor(now):
            return [f"it runs Kubernetes {now}, and can't go back to {version}"]
        if minor(version) > minor(now) + 1:
            return [f"Kubernetes {now} can't go straight to {version}. Upgrade to 1.{minor(now) + 1} first"]
        return self._not_on_offer(version) + [
            f"node group {group['nodegroupName']}: {reason}. Bring it to {now} in a run before the upgrade"
            for group in self.node_groups(actual)
            if (reason := unfit_skew(group["version"], version))
        ]


def is_public(cluster: Actual) -> bool:
    return cluster.data["resourcesVpcConfig"]["endpointPublicAccess"]


def _support_type(cluster: Actual) -> str:
    return cluster.data.get("upgradePolicy", {}).get("supportType", "EXTENDED")


def _is_next(cluster: Actual, version: str) -> bool:
    return minor(version) == minor(cluster.data["version"]) + 1


def _is_forced(desired: Fields) -> bool:
    return desired.get("force_upgrade_to") == desired["version"]


def _placement(fields: Fields) -> Fields:
    return {"subnetIds": fields["subnets"], "securityGroupIds": fields["security_groups"]}


def _endpoints(fields: Fields) -> Fields:
    # An empty list would mean everybody, so it is never sent with public access on.
    cidrs = fields["public_cidrs"]
    return {"endpointPrivateAccess": True, "endpointPublicAccess": bool(cidrs), "publicAccessCidrs": cidrs or None}


def _encryption(fields: Fields) -> list[Fields] | None:
    key = fields.get("secrets_kms_key")
    return [{"resources": ["secrets"], "provider": {"keyArn": key}}] if key else None


def _logging(fields: Fields) -> Fields:
    kept = fields.get("log_types", [])
    by_switch = {on: [name for name in LOG_TYPES if (name in kept) is on] for on in (True, False)}
    return {"clusterLogging": [{"enabled": on, "types": names} for on, names in by_switch.items() if names]}


def _lack_of_protection(desired: Fields) -> list[str]:
    asked = desired.get("deletion_protection") is not None
    return too_old_for("deletion_protection", "boto3", "1.40.3", part="botocore") if asked else []
