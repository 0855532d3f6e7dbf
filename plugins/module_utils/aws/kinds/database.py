"""A PostgreSQL server on RDS."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from ...errors import GroundworkError
from ...reconcile.model import Actual, Change, Consequence, Desired, Fields, Impact, State
from ...waiting import NotYet
from .. import windows
from ..hidden import digest
from ..resource import coming, going
from ..store import Store, may_lose_backups, validate_backup
from ..tags import Tags, as_list
from . import database_snapshots as snapshots
from . import database_support
from .database_changes import (
    ARGUMENTS,
    CEILING,
    PLAIN,
    RETENTION,
    Modification,
    a_tenth_more,
    low_ceiling,
    major,
    pending,
)
from .database_groups import UNTIL_REBOOT, ParameterGroup, RdsResource, SubnetGroup
from .database_logs import ExportedLogs
from .database_offers import NEEDS, unfit_class, unfit_version, upgrade_target, version_numbers
from .secret import MAY_BE_PUBLISHED, PASSWORD_VERSION, PasswordHolder, Secret

# How the statuses begin that only its owner can end. It keeps its data, so it does not count as failed.
_STUCK = ("incompatible-", "inaccessible-")


def port_of(database: Fields) -> int | None:
    return database.get("Port") or database.get("Endpoint", {}).get("Port")


def _provisioned_iops(database: Fields) -> int | None:
    """RDS needs them again with a new size, and refuses them for gp3 below 400 GiB."""
    kind = database.get("StorageType", "")
    return (
        database.get("Iops")
        if kind.startswith("io") or (kind == "gp3" and database["AllocatedStorage"] >= 400)
        else None
    )


def _grown(size: int, asked: int) -> int:
    """RDS rounds a growth up to a tenth."""
    return max(asked, a_tenth_more(size)) if asked > size else size


class Database(RdsResource, PasswordHolder, Store):
    label = "database"
    safeguards = ("deletion_protection", "multi_az", "log_exports")
    fast = False
    usual_seconds: ClassVar[dict[str, int]] = {"create": 370, "delete": 240}
    listing = ("describe_db_instances", "DBInstances")
    id_field = name_field = "DBInstanceIdentifier"
    arn_field = "DBInstanceArn"
    status_field = "DBInstanceStatus"
    # Not those in which it serves as usual, for hours perhaps, such as backing-up and storage-optimization.
    busy = (
        *("creating", "modifying", "upgrading", "rebooting", "starting", "resetting-master-credentials"),
        *("maintenance", "renaming", "moving-to-vpc", "delete-precheck"),
    )
    failed = ("failed", "incompatible-create")
    uses = (SubnetGroup, ParameterGroup, Secret, ExportedLogs)
    data_at_risk = "its databases"
    fixed = ("encrypted", "kms_key", "login", "subnet_group")
    disturbed_by = ("instance_type", "version", "port", "parameter_group")
    shared = ("security_groups", "log_exports")
    create_only = ("secret", "apply_immediately", "allow_major_upgrade", "snapshot", "zones")
    at_creation: ClassVar[Fields] = {
        "instance_type": "db.m6idn.xlarge",
        "encrypted": True,
        "public": False,
        "multi_az": False,
        "deletion_protection": False,
        RETENTION: 7,
        **windows.USUAL,
    }
    password_input = "administrator_password"
    shown = ("version", "instance_type", "public", "encrypted", "snapshot")
    outputs = ("id", "address")

    def output(self, actual: Actual, name: str) -> Any:
        return actual.id if name == "id" else actual.data.get("Endpoint", {}).get("Address")

    def standing_for(self, key: str, name: str) -> Actual | None:
        """One that was restored from a failed server has its tags, and takes its place."""
        found = super().standing_for(key, name)
        restored = (one for one in self.managed() if one.usable and self.cloud.scope.key_of(one) == key)
        return next(restored, found) if found and not found.usable else found

    def initial(self, fields: Fields) -> Fields:
        return super().initial(fields) | windows.fitting(fields.get("backup_window"), fields.get("maintenance_window"))

    def state_tags(self, desired: Desired) -> Tags:
        name = desired.fields.get("snapshot")
        return super().state_tags(desired) | ({snapshots.RESTORED_FROM: snapshots.as_tag(name)} if name else {})

    def is_being_restored(self, actual: Actual) -> bool:
        """It has the snapshot's password and settings until one change gives it ours. No client can use it yet."""
        tags = self.tags_of(actual.data)
        return snapshots.RESTORED_FROM in tags and PASSWORD_VERSION not in tags

    def wait_until_ready(self, actual: Actual) -> Actual:
        settled = super().wait_until_ready(actual)
        if settled.status.startswith(_STUCK) and not self.output(settled, "address"):
            raise GroundworkError(f"{self.label} {actual.name} is {settled.status}, and has no address")
        return settled

    def groups_in_use(self) -> set[str]:
        managed = [one.data for one in self.managed()]
        return {one["DBSubnetGroup"]["DBSubnetGroupName"] for one in managed} | {
            group["DBParameterGroupName"] for one in managed for group in one["DBParameterGroups"]
        }

    def view(self, actual: Actual, desired: Desired) -> Fields:
        # A change that waits for the maintenance window is not asked for again.
        at_once = desired.fields["apply_immediately"] or self.is_being_restored(actual)
        data = actual.data | ({} if at_once else actual.data.get("PendingModifiedValues", {}))
        return (
            {name: data.get(field) for name, field in PLAIN.items()}
            | self.password_view(actual)
            | {
                "port": port_of(data) or desired.fields["port"],
                CEILING: data.get(PLAIN[CEILING], 0),
                "performance_insights": data.get(PLAIN["performance_insights"], False),
                "log_exports": data.get("EnabledCloudwatchLogsExports", []),
                "login": data["MasterUsername"],
                "encrypted": data["StorageEncrypted"],
                "kms_key": data.get("KmsKeyId"),
                "maintenance_window": data["PreferredMaintenanceWindow"].lower(),
                "security_groups": [
                    one["VpcSecurityGroupId"] for one in data["VpcSecurityGroups"] if one.get("Status") != "removing"
                ],
                "subnet_group": data["DBSubnetGroup"]["DBSubnetGroupName"],
                "parameter_group": data["DBParameterGroups"][0]["DBParameterGroupName"],
            }
        )

    def goal(self, actual: Actual, desired: Desired) -> Fields:
        """RDS itself upgrades the minor version, and rounds the storage up or grows it."""
        live, fields, goal = self.view(actual, desired), desired.fields, {}
        if self.is_being_restored(actual):
            fields = {CEILING: 0} | self.initial(fields)
            goal = {name: fields[name] for name in (*self.at_creation, CEILING)}
        version, size = fields["version"], max(live["storage_size"], fields["storage_size"])
        # RDS is told to stop with a ceiling at the size, and may show it so.
        if fields.get(CEILING) == 0 and live[CEILING] <= size == live["storage_size"]:
            goal[CEILING] = live[CEILING]
        is_later = version_numbers(live["version"]) >= version_numbers(version)
        stays = is_later and major(live["version"]) == major(version)
        return goal | {"version": live["version"] if stays else version, "storage_size": size}

    def _changed(self, actual: Actual, desired: Desired) -> tuple[Fields, dict[str, Any]]:
        fields, changed = super()._changed(actual, desired)
        return fields | ({"apply_immediately": True} if self.is_being_restored(actual) else {}), changed

    def notices(self, desired: Desired, actual: Actual | None) -> list[str]:
        data = actual.data if actual and actual.usable else {}
        is_charged = not data.get("EngineLifecycleSupport", "").endswith("-disabled")
        told = super().notices(desired, actual)
        told += database_support.notices(self.cloud, int(major(desired.fields["version"])), is_charged=is_charged)
        if not actual or actual.state is not State.READY:
            return told
        if data["PubliclyAccessible"] and "public" not in desired.fields:
            told.append("keeps its public address. Set public to false to take it away, or to true if it is needed")
        # Without those that this run applies or takes back.
        changed = self._changed(actual, desired)[1]
        left = {} if changed and desired.fields["apply_immediately"] else pending(data)
        if (waiting := Modification(data, {name: left[name] for name in left if name not in changed})).deferred:
            told.append(waiting.waiting + (", when it restarts" if waiting.restarting else ""))
        if data["DBParameterGroups"][0].get("ParameterApplyStatus") == "pending-reboot":
            told.append(f"a change of its parameters is {UNTIL_REBOOT}")
        return told

    def consequences(self, change: Change) -> list[Consequence]:
        if not change.desired:
            return []
        fields, actual = change.desired.fields, change.actual
        found = self._modification(change).consequences() if actual else []
        was_public = bool(actual and actual.data["PubliclyAccessible"])
        if fields.get("public") and not was_public:
            found.append(Consequence(Impact.EXPOSURE, "gets a public address"))
        if change.takes_over and was_public and fields.get("public", True) and "secret" not in fields:
            found.append(Consequence(Impact.EXPOSURE, f"has a public address, and {MAY_BE_PUBLISHED}"))
        return found

    def loss(self, change: Change) -> str:
        if not (actual := change.actual):
            return ""
        if change.action == "update":
            return "" if self.is_being_restored(actual) else self._modification(change).lost_backups
        if actual.state is State.FAILED:
            return (
                f"its status is {actual.status}. If it had data, restore it to a point in time from its automated"
                " backups, with aws rds restore-db-instance-to-point-in-time. Otherwise it would be deleted with its"
                " databases and no final snapshot, and its automated backups would be kept until they expire"
            )
        lost = " and its automated backups" * (
            self.cloud.params["state"] == "present" or may_lose_backups(self.cloud, actual)
        )
        return super().loss(change) + lost + ("" if self.cloud.params["final_snapshot"] else ", with no final snapshot")

    def validate(self, change: Change) -> list[str]:
        actual, found = change.actual, super().validate(change)
        if change.desired:
            found += self._not_restored(actual, change.desired) if actual else []
            is_new = not actual or self.is_being_restored(actual)
            live = self.view(actual, change.desired) if actual and not is_new else self.initial(change.desired.fields)
            both = live | change.desired.fields
            backup, maintenance = both.get("backup_window") or "", both.get("maintenance_window") or ""
            if windows.overlap(backup, maintenance):
                found.append(f"its backup_window {backup} and its maintenance_window {maintenance} must not overlap")
        elif actual and actual.state is State.FAILED and actual.data["DeletionProtection"]:
            found.append(
                f"its status is {actual.status}, and its deletion_protection is on. Switch that off in RDS first"
            )
        return found

    def _not_restored(self, actual: Actual, desired: Desired) -> list[str]:
        name, origin = desired.fields.get("snapshot"), self.tags_of(actual.data).get(snapshots.RESTORED_FROM)
        if not name or snapshots.as_tag(name) == origin:
            return []
        refusal = (
            f"it exists already{f', restored from {origin}' if origin else ''}, and snapshot_identifier is only for a"
            f" new server. Take that out, or restore {name} under another key, or set this server aside first"
        )
        # Told now, while the server that is to be set aside still serves.
        return [refusal, *self.validate_create(replace(desired, fields=self.initial(desired.fields)))]

    def validate_create(self, desired: Desired) -> list[str]:
        fields, size = desired.fields, desired.fields["storage_size"]
        if "snapshot" in fields:
            if problems := snapshots.problems(self.cloud, fields):
                return problems
            size = _grown(snapshots.described(self.cloud, fields["snapshot"])["AllocatedStorage"], size)
        unfit = unfit_version(self.cloud, fields["version"]) or unfit_class(self.cloud, fields)
        return unfit + low_ceiling(fields.get(CEILING), size)

    def validate_update(self, actual: Actual, desired: Fields, changed: Fields) -> list[str]:
        if changed and actual.status in ("stopped", "stopping"):
            return ["it is stopped, and RDS changes only a running one"]
        if "storage_size" in changed and actual.status == "storage-optimization":
            return ["RDS is still optimizing its storage after the last change, and takes no new size until then"]
        if "public" in changed and desired["public"] and "secret" not in desired:
            return [f"it {MAY_BE_PUBLISHED}. To make it public, give its {self.password_input} too"]
        data, found = actual.data, []
        if changed.keys() & {"storage_size", CEILING}:
            size = _grown(data["AllocatedStorage"], desired["storage_size"])
            found = low_ceiling(desired.get(CEILING, data.get(PLAIN[CEILING])), size)
        return found + self._not_on_offer(data, desired, changed)

    def _not_on_offer(self, data: Fields, desired: Fields, changed: Fields) -> list[str]:
        zones = [one["SubnetAvailabilityZone"]["Name"] for one in data["DBSubnetGroup"]["Subnets"]]
        live = {name: data.get(field) for name, field in PLAIN.items()} | {"encrypted": data["StorageEncrypted"]}
        fields: Fields = live | desired | {"zones": zones}
        standby = data.get("SecondaryAvailabilityZone") if fields["multi_az"] else None
        running_in = list(filter(None, [data.get("AvailabilityZone"), standby]))
        old, new = changed.get("version") or desired["version"], desired["version"]
        if old != new and not upgrade_target(self.cloud, old, new):
            return [f"RDS has no upgrade from PostgreSQL {old} to {new}"]
        if major(old) != major(new) and not desired["allow_major_upgrade"]:
            return [
                f"PostgreSQL {old} to {new} is a major upgrade, with downtime. Set allow_major_version_upgrade for it"
            ]
        asks_more = "instance_type" in changed or any(
            fields[name] and not changed[name] for name in changed.keys() & NEEDS
        )
        if major(old) == major(new) and not asks_more:
            return []
        # RDS holds a new class against the version that runs, too.
        before = unfit_class(self.cloud, fields | {"version": old}) if "instance_type" in changed else []
        return unfit_class(self.cloud, fields, running_in) or [
            f"{why}. Upgrade first, in a run of its own" for why in before
        ]

    def validate_delete(self, actual: Actual) -> list[str]:
        if actual.data["DeletionProtection"]:
            return ["its deletion_protection is on. To switch that off, first apply it with deletion_protection false"]
        if not self.cloud.params["final_snapshot"]:
            return validate_backup(self.cloud, actual, "with no final snapshot")
        if actual.status.startswith(("stop", *_STUCK)):
            return [f"it is {actual.status}, so RDS can take no final snapshot. Get it running, or ask for none"]
        return []

    def send_create(self, desired: Desired, tags: Tags, parent: Actual | None) -> Fields:
        fields = desired.fields
        either = {
            "DBInstanceIdentifier": desired.name,
            "Engine": "postgres",
            "Port": fields["port"],
            "VpcSecurityGroupIds": fields["security_groups"],
            "DBSubnetGroupName": fields["subnet_group"],
            "DBParameterGroupName": fields["parameter_group"],
            "EnableCloudwatchLogsExports": fields["log_exports"] or None,
            "AutoMinorVersionUpgrade": True,
        }
        if "snapshot" in fields:
            return self._restore(fields, tags, either)
        return self.call_once(
            "create_db_instance",
            MasterUsername=fields["login"],
            MasterUserPassword=self.password(fields),
            StorageEncrypted=fields["encrypted"],
            KmsKeyId=fields.get("kms_key"),
            Tags=as_list(tags),
            **either,
            **{field: fields.get(name) for name, field in ARGUMENTS.items()}
            | {PLAIN[CEILING]: fields.get(CEILING) or None},
        )["DBInstance"]

    def _restore(self, fields: Fields, tags: Tags, either: Fields) -> Fields:
        """It takes no password, so the server stays private until it has been given one."""
        at_once = ("instance_type", "multi_az", "deletion_protection", "iam_logins")
        return self.call_once(
            "restore_db_instance_from_db_snapshot",
            DBSnapshotIdentifier=fields["snapshot"],
            KmsKeyId=snapshots.new_key(self.cloud, fields),
            PubliclyAccessible=False,
            Tags=as_list({name: value for name, value in tags.items() if name != PASSWORD_VERSION}),
            **either,
            **{ARGUMENTS[name]: fields.get(name) for name in at_once},
        )["DBInstance"]

    def send_changes(self, actual: Actual, desired: Fields, changed: Fields) -> None:
        if changed.keys() & {"encrypted", "kms_key"}:
            raise GroundworkError("RDS restored it without the encryption that was asked for")
        arguments = {field: desired[name] for name, field in ARGUMENTS.items() if name in changed}
        if CEILING in changed and not desired[CEILING]:
            arguments[PLAIN[CEILING]] = _grown(actual.data["AllocatedStorage"], desired["storage_size"])
        if "log_exports" in changed:
            logs = desired["log_exports"], changed["log_exports"]
            arguments["CloudwatchLogsExportConfiguration"] = {
                "EnableLogTypes": coming(*logs),
                "DisableLogTypes": going(*logs),
            }
        if "security_groups" in changed:
            live = [one["VpcSecurityGroupId"] for one in actual.data["VpcSecurityGroups"]]
            foreign = [group for group in live if group not in changed["security_groups"]]
            arguments["VpcSecurityGroupIds"] = list(dict.fromkeys(desired["security_groups"] + foreign))
        if "storage_size" in changed:
            arguments["Iops"] = _provisioned_iops(actual.data)
        if "version" in changed:
            arguments["EngineVersion"] = upgrade_target(self.cloud, changed["version"], desired["version"])
        modification = Modification.asking(actual.data, desired, changed)
        self.call(
            "modify_db_instance",
            DBInstanceIdentifier=actual.id,
            DBPortNumber=desired["port"] if "port" in changed else None,
            MasterUserPassword=self.password(desired) if "password_version" in changed else None,
            DBParameterGroupName=desired["parameter_group"] if "parameter_group" in changed else None,
            AllowMajorVersionUpgrade="version" in changed and major(changed["version"]) != major(desired["version"]),
            ApplyImmediately=modification.at_once,
            **arguments,
        )

        def applied() -> None:
            # Its status stays "available" for a while after the call.
            data = self.wait_until_ready(actual).data
            if waiting := data.get("PendingModifiedValues"):
                raise NotYet(f"{', '.join(waiting)} pending")
            # After an upgrade that failed, it is available again as it was.
            if (now := data["EngineVersion"]) == changed.get("version"):
                raise GroundworkError(f"RDS did not upgrade it from PostgreSQL {now}. Its events and logs say why")

        def exporting() -> None:
            # RDS would make a log group again that is deleted while it still writes there.
            now = self.wait_until_ready(actual).data.get("EnabledCloudwatchLogsExports", [])
            if coming(desired["log_exports"], now) or set(going(*logs)) & set(now):
                raise NotYet("configuring-log-exports")

        if "log_exports" in changed:
            self.cloud.wait(f"the log exports of {actual.name}", exporting)
        if modification.at_once:
            self.cloud.wait(f"the change to {actual.name}", applied)
        elif modification.deferred:
            self.cloud.runtime.progress(f"{actual.key or actual.name}: {modification.waiting}")

    def send_delete(self, actual: Actual) -> None:
        # RDS can't take a snapshot of one that has failed, so its automated backups are all that is left of it.
        keep = self.cloud.params["final_snapshot"] and actual.usable
        if keep and actual.state is State.BUSY:
            raise NotYet(actual.status)
        name = f"final-{actual.id}-{digest(actual.data['DbiResourceId'])}"
        self.call(
            "delete_db_instance",
            DBInstanceIdentifier=actual.id,
            SkipFinalSnapshot=not keep,
            FinalDBSnapshotIdentifier=name if keep else None,
            DeleteAutomatedBackups=actual.usable and may_lose_backups(self.cloud, actual),
        )

    def _modification(self, change: Change) -> Modification:
        assert change.actual and change.desired
        return Modification.asking(change.actual.data, *self._changed(change.actual, change.desired))
