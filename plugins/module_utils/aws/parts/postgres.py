"""The aws_postgres module."""

from __future__ import annotations

import re

from ... import marks
from ...errors import GroundworkError
from ...operation import list_of, option
from ...reconcile.run import Part
from ...reconcile.values import Ref
from ..cloud import Cloud
from ..kinds.database import Database, major
from ..kinds.database_groups import ParameterGroup, SubnetGroup
from ..kinds.secret import Secret
from ..part import KEY, aws_operation, wants_nothing
from .encryption import key_arn, key_option

DEFAULT_VERSION = "15"
SERVER = {
    "key": KEY,
    "name": option("str", "Its identifier, in lower case.", required=True),
    "version": option(
        "str",
        f"A major version, or at least this minor one. Without it, a new server gets {DEFAULT_VERSION} and keeps it.",
    ),
    "allow_major_upgrade": option("bool", "Let a higher major version upgrade it, at once.", default=False),
    "apply_immediately": option("bool", "Don't leave changes to the maintenance window.", default=False),
    "instance_type": option("str", "Its class, such as V(db.m6idn.xlarge).", required=True),
    "storage_size": option("int", "At least this many GiB.", required=True),
    "encrypted": option("bool", "It can't be changed. Without it, a new one is encrypted only if it has a key."),
    "kms_key": key_option("its storage. It can't be changed."),
    "password_kms_key": key_option("its password's secret. Without it, the key is left as it is."),
    "login": option("str", "The administrator's name. It can't be changed.", required=True),
    "password": option(
        "str", "Without it, a new server gets a generated one, and an old one keeps its own.", no_log=True
    ),
    "port": option("int", "Its port. A change restarts it.", default=5432),
    "subnets": option("list", "The ids of subnets in at least two zones.", elements="str", required=True),
    "may_stay_in": option(
        "list", "Other subnets. A server can't move, so one that is in these stays.", elements="str", default=[]
    ),
    "security_groups": option("list", "The ids of its security groups.", elements="str", required=True),
    "public": option("bool", "Whether it has a public address.", default=False),
    "multi_az": option("bool", "Whether it has a standby in another zone.", default=False),
    "deletion_protection": option("bool", "Whether RDS refuses to delete it.", default=False),
    "backup_retention_days": option("int", "How long backups are kept.", default=7),
    "backup_window": option("str", "When they are made, in UTC.", default="03:00-06:00"),
    "maintenance_window": option("str", "When changes are made, in UTC.", default="Mon:00:00-Mon:03:00"),
    "parameters": option("dict", "All the parameters that are not to have their defaults.", default={}),
    "at_reboot": option(
        "list", "Parameters that wait for a reboot, beside the static ones.", elements="str", default=[]
    ),
}
OPTIONS = {
    "servers": list_of("All the servers of this part.", SERVER),
    "final_snapshot": option("bool", "Take the snapshot C(final-NAME-DIGEST) before deleting a server.", default=True),
}


def build(cloud: Cloud) -> Part:
    servers = [] if wants_nothing(cloud) else cloud.params["servers"]
    database = Database(cloud)
    subnets, parameters = SubnetGroup(cloud, database.groups_in_use), ParameterGroup(cloud, database.groups_in_use)

    def secret_names() -> list[str]:
        return [
            f"{name}-password" for name in (*(one["name"] for one in servers), *(one.name for one in database.ours()))
        ]

    secret = Secret(cloud, secret_names)
    part = Part([database, subnets, parameters, secret])
    for one in servers:
        key, name = one["key"], one["name"]
        live = database.standing_for(key, name)
        version = one["version"] or (major(live.data["EngineVersion"]) if live and live.usable else DEFAULT_VERSION)
        if not re.fullmatch(r"\d+(\.\d+)?", version):
            raise GroundworkError(f'The version of {name} is {version}. It must be like "16" or "16.4".')
        secrets, password = secret.want_for(
            f"{key}/password", f"{name}-password", one["password"], live, key_arn(cloud, one["password_kms_key"])
        )
        settings = {
            "family": f"postgres{major(version)}",
            "parameters": marks.tag_texts(one["parameters"]),
            "at_reboot": one["at_reboot"],
        }
        elsewhere = ("key", "name", "password", "password_kms_key", "subnets", "may_stay_in", "parameters", "at_reboot")
        fields = (
            {field: one[field] for field in SERVER if field not in elsewhere}
            | password
            | {
                "version": version,
                "kms_key": key_arn(cloud, one["kms_key"]),
                "maintenance_window": one["maintenance_window"].lower(),
                "subnet_group": Ref(f"{key}/subnets"),
                "parameter_group": Ref(f"{key}/parameters"),
            }
        )
        part.wants += [
            *secrets,
            subnets.want(f"{key}/subnets", name, {"subnets": one["subnets"], "may_stay_in": one["may_stay_in"]}),
            parameters.want(f"{key}/parameters", name, settings),
            database.want(key, name, fields),
        ]
    return part


OPERATION = aws_operation(
    "Manage PostgreSQL servers on RDS",
    (
        "Each has a subnet group, a parameter group, and its password in Secrets Manager as C(NAME-password). A new"
        " value of that secret becomes the server's password on the next call.",
        "A server is never replaced. Deleting one needs O(allow_delete).",
        "Its keys are C(KEY), C(KEY/subnets), C(KEY/parameters) and C(KEY/password).",
    ),
    OPTIONS,
    build,
    required=("servers",),
)
