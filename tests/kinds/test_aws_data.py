"""Databases, file systems and VMs as modules used alone: what a new one gets, and what an existing one keeps."""

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.aws.hidden import digest
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds import secret
from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts import instances, postgres, storage

from lab.aws import REGION, ec2_catalogue, rds_engines
from lab.faults import Fault
from tests.eks import public_key
from tests.integration.aws import account


class Server:
    """The module aws_postgres with one server, whose options each call may add to."""

    def __init__(self, module):
        self.module, self.lab, self.rds = module, module.lab, module.lab.client("rds")
        network = account.own_network(self.lab)
        self.usual = {"key": "a", "name": "a", "instance_type": "db.m6i.large", "storage_size": 20, "login": "shop"}
        self.usual |= {"subnets": network["subnets"]["public"], "security_groups": network["groups"][:1]}

    def apply(self, options=None, **keys):
        return self.module(servers=[self.usual | keys], **options or {})

    def plan(self, options=None, **keys):
        return self.apply({"phase": "plan"} | (options or {}), **keys)

    @property
    def live(self):
        return self.rds.describe_db_instances(DBInstanceIdentifier="a")["DBInstances"][0]

    @property
    def backups(self):
        listed = self.rds.describe_db_instance_automated_backups()["DBInstanceAutomatedBackups"]
        return [one["Status"] for one in listed]

    def disown(self):
        marks = [name for name in account.tags(self.live) if name.startswith("groundwork")]
        self.rds.remove_tags_from_resource(ResourceName=self.live["DBInstanceArn"], TagKeys=marks)
        self.lab.client("secretsmanager").delete_secret(SecretId="a-password", ForceDeleteWithoutRecovery=True)


@pytest.fixture
def server(aws):
    return Server(aws(postgres.OPERATION))


def impacts(plan):
    return sorted(one["impact"] for change in plan["changes"] for one in change["consequences"])


def test_a_secret_that_was_deleted_is_told_as_lost_and_the_server_keeps_its_password(server):
    server.apply()
    password = server.lab.password_of("a")
    server.lab.client("secretsmanager").delete_secret(SecretId="a-password", ForceDeleteWithoutRecovery=True)
    [notice] = [one for one in server.apply()["notices"] if "password" in one]
    assert "has lost the secret" in notice and "Set administrator_password" in notice
    assert server.lab.password_of("a") == password
    assert not [one for one in server.apply(password="a-new-Passw0rd")["notices"] if "password" in one]
    assert server.lab.password_of("a") == "a-new-Passw0rd"


def test_each_change_to_a_server_has_its_consequences(server):
    server.apply()
    now = {"apply_immediately": True}
    for keys, expected in [
        ({"instance_type": "db.m6i.xlarge"}, ["pending", "restart"]),
        ({"instance_type": "db.m6i.xlarge"} | now, ["restart"]),
        ({"storage_size": 30, "multi_az": True}, ["pending"]),
        ({"storage_size": 30, "multi_az": True} | now, []),
        ({"version": "16.9"}, ["pending", "restart"]),
        ({"version": "17", "allow_major_upgrade": True}, ["restart"]),
        ({"port": 5433}, ["restart"]),
        ({"public": True}, ["exposure"]),
        ({"backup_retention_days": 14, "deletion_protection": True, "backup_window": "10:00-11:00"}, []),
        ({"backup_retention_days": 3}, ["data"]),
        ({"backup_retention_days": 0}, ["data", "pending", "restart"]),
        ({"parameters": {"max_connections": 50}}, ["pending"]),
        ({"parameters": {"work_mem": 4096}}, []),
    ]:
        plan = server.plan(**keys)
        assert plan["changes"] and impacts(plan) == expected, keys
        assert bool(plan["refusals"]) == ("data" in expected), keys


def test_a_pending_change_is_told_until_it_is_made_or_taken_back(server):
    larger = {"instance_type": "db.m6i.xlarge"}
    server.apply()
    server.apply(**larger)
    assert "pending until Mon 00:00 UTC, when it restarts" in server.plan(**larger)["notices"][0]
    taken_back = server.plan()
    assert (len(taken_back["changes"]), impacts(taken_back), taken_back["notices"]) == (1, [], [])

    larger |= {"apply_immediately": True, "parameters": {"max_connections": 50}}
    server.apply(**larger)
    assert server.plan(**larger)["notices"] == [
        "part/a: a change of its parameters is pending until somebody reboots the server"
    ]
    server.rds.reboot_db_instance(DBInstanceIdentifier="a")
    assert server.plan(**larger)["notices"] == []


def test_applying_at_once_does_not_switch_backups_off_for_somebody_else(server):
    server.apply()
    server.rds.modify_db_instance(DBInstanceIdentifier="a", BackupRetentionPeriod=0)
    [refusal] = server.plan(storage_size=30, apply_immediately=True)["refusals"]
    assert "would lose all its automated backups" in refusal


def test_a_window_that_meets_the_other_default_is_built_and_one_that_meets_the_live_window_is_refused(server):
    server.apply(maintenance_window="Sun:04:00-Sun:05:00")
    assert server.live["PreferredMaintenanceWindow"] == "sun:04:00-sun:05:00"
    assert "must not overlap" in server.plan(backup_window="04:30-05:30")["refusals"][0]
    with pytest.raises(Exception, match="30 minutes or more in UTC"):
        server.plan(backup_window="4:00-5:00")


def test_a_destroy_keeps_automated_backups_and_skips_the_snapshot_only_with_allow_delete(server):
    server.apply()
    [refusal] = server.module(state="absent", final_snapshot=False, phase="plan")["refusals"]
    assert refusal.endswith("no final snapshot. To allow that, list part/a in groundwork_allow_delete")
    server.module(state="absent", final_snapshot=False, allow_delete=["part/a"])
    assert (server.backups, server.rds.describe_db_snapshots()["DBSnapshots"]) == ([], [])

    server.apply()
    server.module(state="absent")
    assert (server.backups, len(server.rds.describe_db_snapshots()["DBSnapshots"])) == (["retained"], 1)


def test_a_server_restored_beside_a_failed_one_takes_its_place_as_it_is(server):
    server.apply(version="15")
    failed = server.live
    server.lab._aws["databases"]["a"]["DBInstanceStatus"] = "failed"
    same = {name: failed[name] for name in ("Engine", "EngineVersion", "DBInstanceClass", "AllocatedStorage")}
    server.rds.create_db_instance(
        DBInstanceIdentifier="restored",
        MasterUsername="shop",
        MasterUserPassword=server.lab.password_of("a"),
        DBSubnetGroupName="a",
        DBParameterGroupName="a-postgres15",
        VpcSecurityGroupIds=server.usual["security_groups"],
        Tags=failed["TagList"],
        **same,
    )
    result = server.apply({"allow_delete": ["part/a"]})
    assert [(one["action"], one["id"]) for one in result["changes"]] == [("delete", "a")]
    assert (result["resources"]["a"]["id"], sorted(server.backups)) == ("restored", ["active", "retained"])


def test_a_server_keeps_its_version_when_the_default_and_the_offer_move_on(server, monkeypatch):
    server.apply()
    monkeypatch.setattr(postgres, "DEFAULT_VERSION", "17")
    monkeypatch.delitem(rds_engines.VERSIONS, "16")
    assert server.plan()["changes"] == []


def test_the_end_of_support_is_told_without_the_right_to_ask_too(server):
    server.apply(version="13")
    server.lab.inject(Fault("DescribeDBMajorEngineVersions", status=403, code="AccessDenied"))
    [notice] = server.plan()["notices"]
    assert "PostgreSQL 13 reached its end of life in November 2025" in notice and "$0.10" in notice


def test_a_server_whose_password_may_be_known_stays_public_but_is_not_made_so(server):
    server.apply(public=True)
    server.disown()
    taken = server.apply({"adopt": True})
    assert (impacts(taken), server.live["PubliclyAccessible"]) == (["exposure"], True)
    assert "keeps its public address" in " ".join(taken["notices"])

    server.apply(public=False)
    assert "give its administrator_password too" in server.plan(public=True)["refusals"][0]
    assert server.plan(public=True, password="a-new-Passw0rd")["refusals"] == []


def test_a_published_password_is_pointed_out_also_once_it_has_left_the_options(server, monkeypatch):
    monkeypatch.setattr(secret, "PUBLISHED", (digest("well-known-1"),))
    told = ["part/a/password: holds a password that has been published. Give a new one in the inputs"]
    assert server.apply(password="well-known-1")["notices"] == server.plan()["notices"] == told
    assert server.plan(password="a-new-Passw0rd")["notices"] == []


def test_new_file_systems_show_their_encryption_and_an_old_one_stays_as_it_is(aws):
    module = aws(storage.OPERATION, efs=[], ontap=[])
    network = account.own_network(module.lab)
    common = {"key": "a", "name": "a", "security_groups": network["groups"][:1]}
    subnets = network["subnets"]["private"][:1]
    efs = common | {"subnets": subnets}
    ontap = efs | {"capacity": 1024, "throughput": 128, "svm_name": "svm", "volume_name": "volume"}
    lustre = common | {"subnet": subnets[0], "capacity": 1200, "throughput": 100}
    plan = module(efs=[efs], ontap=[ontap], lustre=[lustre], phase="plan")
    encrypted = [one["key"] for one in plan["changes"] if one["values"].get("encrypted")]
    assert sorted(encrypted) == ["part/efs/a", "part/lustre/a", "part/ontap/a"]

    module(efs=[efs | {"encrypted": False, "throughput_mode": "elastic"}], ontap=[ontap])
    assert module(efs=[efs], ontap=[ontap], phase="plan")["changes"] == []
    [refusal] = module(state="absent", final_backup=False, phase="plan")["refusals"]
    assert refusal.startswith("part/ontap/a/volume: would be deleted with no final backup")


def test_ontaps_automatic_backups_go_only_with_allow_delete(aws):
    module = aws(storage.OPERATION, efs=[], ontap=[])
    network = account.own_network(module.lab)
    ontap = {"key": "a", "name": "a", "capacity": 1024, "throughput": 128, "svm_name": "svm", "volume_name": "volume"}
    ontap |= {"subnets": network["subnets"]["private"][:1], "security_groups": network["groups"][:1]}
    id_ = module(ontap=[ontap])["resources"]["ontap/a"]["id"]

    destroy = {"state": "absent", "phase": "plan"}
    [refusal] = module(**destroy)["refusals"]
    assert refusal.startswith("part/ontap/a/volume: would be deleted with its automatic backups")
    allowed = module(**destroy, allow_delete=["part/ontap/a/volume"])
    assert allowed["refusals"] == [] and "its files and its automatic backups" in str(allowed["changes"])
    none = {"AutomaticBackupRetentionDays": 0}
    module.lab.client("fsx").update_file_system(FileSystemId=id_, OntapConfiguration=none)
    assert module(**destroy)["refusals"] == []


def test_lustres_backups_that_somebody_switched_on_stay_and_go_only_with_allow_delete(aws):
    module = aws(storage.OPERATION, efs=[], ontap=[])
    network = account.own_network(module.lab)
    lustre = {"key": "a", "name": "a", "capacity": 1200, "throughput": 100}
    lustre |= {"subnet": network["subnets"]["private"][0], "security_groups": network["groups"][:1]}
    group = network["groups"][0]
    within = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group}]}
    module.lab.client("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[within])
    id_ = module(lustre=[lustre])["resources"]["lustre/a"]["id"]
    backups = {"AutomaticBackupRetentionDays": 9}
    module.lab.client("fsx").update_file_system(FileSystemId=id_, LustreConfiguration=backups)
    assert module(lustre=[lustre], phase="plan")["changes"] == []
    assert impacts(module(lustre=[lustre | {"capacity": 2400}], phase="plan")) == ["restart"]

    destroy = {"lustre": [], "state": "absent", "phase": "plan"}
    assert "with its automatic backups" in module(**destroy)["refusals"][0]
    assert module(**destroy, allow_delete=["part/lustre/a"])["refusals"] == []


def test_a_vm_keeps_its_image_and_old_disks_and_what_is_made_beside_them_is_encrypted(aws, monkeypatch):
    module = aws(instances.OPERATION)
    lab, network = module.lab, account.own_network(module.lab)
    vm = {"key": "a", "name": "a", "type": "t3.medium", "public_key": public_key(), "zone": f"{REGION}a"}
    vm |= {"setup": {"login": "first"}}
    vm |= {"subnet": network["subnets"]["private"][0], "security_groups": network["groups"][:1]}
    root, first, second = {"size": 8}, {"size": 9, "device": "/dev/sdd"}, {"size": 10, "device": "/dev/sde"}
    plain = {"encrypted": False}
    module(instances=[vm | {"root_disk": root | plain, "disks": [first | plain], "deletion_protection": True}])

    monkeypatch.setitem(ec2_catalogue.IMAGES, "ami-0c2404c2404c24040", "20261201")
    ec2_catalogue.load_images(lab._aws)
    vm |= {"root_disk": root, "disks": [first]}
    assert module(instances=[vm], phase="plan")["changes"] == []

    module(instances=[vm | {"deletion_protection": False}])
    vm |= {"disks": [first, second], "setup": {"login": "other"}}
    module(instances=[vm], allow_delete=["part/a"])
    [new] = account.every(lab, "instance")
    attached = {one["Size"]: one["Encrypted"] for one in account.every(lab, "volume") if one["State"] == "in-use"}
    assert (new["ImageId"], attached) == ("ami-0c2404c2404c24040", {8: True, 9: False, 10: True})
    # As in an account that encrypts every volume.
    assert module(instances=[vm | {"root_disk": root | plain}], phase="plan")["changes"] == []


def test_ontap_pays_for_iops_only_while_its_throughput_needs_them(aws):
    module = aws(storage.OPERATION, efs=[])
    network, fsx = account.own_network(module.lab), module.lab.client("fsx")
    ontap = {"key": "a", "name": "a", "svm_name": "svm", "volume_name": "volume"}
    ontap |= {"subnets": network["subnets"]["private"][:1], "security_groups": network["groups"][:1]}

    def iops_with(capacity, throughput):
        told = module(ontap=[ontap | {"capacity": capacity, "throughput": throughput}])["notices"]
        [system] = fsx.describe_file_systems()["FileSystems"]
        iops = system["OntapConfiguration"]["DiskIopsConfiguration"].get("Iops")
        assert bool(told) == (iops == 160000)
        return iops

    steps = [(1024, 128), (5120, 4096), (6000, 4096), (7000, 2048), (7000, 4096), (60000, 4096), (60000, 2048)]
    assert [iops_with(*step) for step in steps] == [None, 160000, 160000, None, 160000, None, None]
    theirs = {"DiskIopsConfiguration": {"Mode": "USER_PROVISIONED", "Iops": 30000}}
    module(state="absent", allow_delete=["part/ontap/a/volume"])
    iops_with(1024, 512)
    fsx.update_file_system(
        FileSystemId=fsx.describe_file_systems()["FileSystems"][0]["FileSystemId"], OntapConfiguration=theirs
    )
    # FSx now takes no second call for some seconds.
    module.lab.configure(time_scale=0.0005)
    assert iops_with(2048, 1024) == 30000
