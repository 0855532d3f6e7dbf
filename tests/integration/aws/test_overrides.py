"""Holding, forgetting and importing on AWS."""

import json
import re

import pytest

from tests.iam.policy import for_imported
from tests.integration.aws.account import cluster, database, every, named, pools, tags


def secret(lab):
    return lab.client("secretsmanager").get_secret_value(SecretId="demo-old-pgsql-password")


@pytest.mark.exhaustive
def test_a_database_is_forgotten_and_imported_under_another_key_while_a_pool_is_held(built):
    lab, servers = built.lab, {"default": {"kms_key_id": "alias/data"}}
    group = pools(lab)["default"]["nodegroupName"]
    built.set(kubernetes_version="1.32")
    assert built.check(hold="cluster/control_plane,addons/*").plan == ["= cluster/control_plane"]
    built.set(kubernetes_version="1.31")
    assert "Add network/* to groundwork_forget" in built.destroy(forget="postgres/*", fails=True).text

    built.hosts["cluster"]["groundwork_hold"] = ["cluster/pool/default"]
    built.set(postgres_servers=servers | {"old": {}}, default_nodepool_vm_type="m6i.4xlarge")
    assert "= cluster/pool/default" in built.site().plan
    assert pools(lab)["default"]["nodegroupName"] == group

    built.set(postgres_servers=servers)
    message = built.refused(forget="postgres/old")
    assert "postgres/old/password: postgres/old is to be forgotten, and may need it" in message
    built.site(forget="postgres/old*")
    live, password = database(lab, "old"), secret(lab)["SecretString"]
    assert [name for name in tags(live) if "groundwork" in name] == []

    ids = {
        "": live["DBInstanceIdentifier"],
        "/password": secret(lab)["ARN"],
        "/subnets": live["DBSubnetGroup"]["DBSubnetGroupName"],
        "/parameters": live["DBParameterGroups"][0]["DBParameterGroupName"],
    }
    built.set(postgres_servers=servers | {"reports": {}})
    built.hosts["cluster"]["groundwork_import"] = {f"postgres/reports{part}": id_ for part, id_ in ids.items()}
    built.site()
    assert [one for one in built.written() if one.startswith(("Create", "Delete"))] == []
    assert built.outputs()["postgres_servers"]["reports"]["password"] == secret(lab)["SecretString"] == password
    assert tags(database(lab, "old"))["groundwork-key"] == "postgres/reports"
    built.assert_settled()


@pytest.mark.exhaustive
def test_a_forgotten_stack_keeps_all_but_the_ownership_tags_and_comes_back_with_a_role_of_another_name(built):
    lab, iam = built.lab, built.lab.client("iam")
    before, vpc = lab.holdings(), named(lab, "vpc", "demo-vpc")["VpcId"]
    built.destroy(forget="*")
    assert lab.holdings() == before
    described = [every(lab, kind) for kind in ("vpc", "subnet", "table", "group")]
    described += [named(lab, kind, f"demo-jump-{name}") for kind, name in (("instance", "vm"), ("volume", "root-vol"))]
    assert (
        re.findall(r".{0,80}groundwork-.{40}", json.dumps([described, cluster(lab), database(lab)], default=str)) == []
    )

    lab.client("ec2").create_tags(Resources=[vpc], Tags=[{"Key": "Name", "Value": "made by hand"}])
    built.hosts["cluster"]["groundwork_import"] = {"network/vpc": vpc}
    built.site(adopt=True)
    assert (lab.holdings(), named(lab, "vpc", "demo-vpc")["VpcId"]) == (before, vpc)
    built.assert_settled()

    trust = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}
    iam.create_role(
        RoleName="legacy", AssumeRolePolicyDocument=json.dumps({"Version": "2012-10-17", "Statement": [trust]})
    )
    built.more_statements = for_imported("arn:aws:iam::*:role/legacy")
    built.set(
        node_pools={
            "more": {"vm_type": "m6i.large", "cpu_type": "AL2023_x86_64_STANDARD", "min_nodes": 1, "max_nodes": 1}
        }
    )
    key = next(line[2:] for line in built.check().plan if line.startswith("+ cluster/role/"))
    built.hosts["cluster"]["groundwork_import"] = {key: "legacy"}
    built.site()
    assert pools(lab)["more"]["nodeRole"].endswith("/legacy")
    built.assert_settled()
    built.destroy()
    assert "role legacy" not in lab.holdings()


@pytest.mark.exhaustive
def test_an_imported_database_is_found_without_its_entry(built):
    lab, rds = built.lab, built.lab.client("rds")
    subnets = [one["SubnetIdentifier"] for one in database(lab)["DBSubnetGroup"]["Subnets"]]
    rds.create_db_subnet_group(DBSubnetGroupName="legacy", DBSubnetGroupDescription="theirs", SubnetIds=subnets)
    rds.create_db_parameter_group(DBParameterGroupName="legacy", DBParameterGroupFamily="postgres15", Description="x")
    size = {"DBInstanceClass": "db.m6idn.xlarge", "AllocatedStorage": 128}
    login = {"MasterUsername": "pgadmin", "MasterUserPassword": "their-password"}
    rds.create_db_instance(
        DBInstanceIdentifier="legacy",
        Engine="postgres",
        EngineVersion="15",
        DBSubnetGroupName="legacy",
        DBParameterGroupName="legacy",
        **size,
        **login,
    )
    names = ("db:legacy", "pg:legacy", "subgrp:legacy", "snapshot:final-legacy-*")
    built.more_statements = for_imported(
        *(f"arn:aws:rds:*:*:{name}" for name in names), "arn:aws:secretsmanager:*:*:secret:legacy-password-*"
    )
    built.set(postgres_servers={"default": {"kms_key_id": "alias/data"}, "old": {}})
    built.site(**{"import": "postgres/old=legacy,postgres/old/subnets=legacy,postgres/old/parameters=legacy"})
    assert [line for line in built.check().plan if "postgres" in line] == []

    # The destroy comes back for the groups when the database, which led to them, is gone.
    built.destroy()
    assert rds.describe_db_subnet_groups()["DBSubnetGroups"] == []
