"""Stacks that the samples don't cover, each from an empty account to an empty account."""

import json

import pytest

from lab.aws import Fault
from tests.iam.policy import allow
from tests.integration.aws import account
from tests.integration.aws.account import named


@pytest.mark.day_two(9)
@pytest.mark.exhaustive
def test_a_private_cluster_with_no_way_out_has_every_table_on_its_gateway_endpoint(project, lab):
    project.set(
        cluster_api_mode="Private",
        default_public_access_cidrs=None,
        subnets={"private": ["192.168.0.0/19", "192.168.32.0/19", "192.168.64.0/19"]},
        subnet_azs={"private": ["use1-az1", "us-east-1c", "us-east-1c"], "public": []},
        vpc_private_endpoints={"s3": "gateway", "ecr.api": "Interface"},
        storage_type="HA",
        enable_efs_encryption=True,
        efs_throughput_mode="provisioned",
        efs_throughput_rate=100,
        create_jump_public_ip=False,
        enable_ebs_encryption=True,
        create_default_nodepool=False,
        node_pools={"own": {"vm_type": "m6in.xlarge", "metadata_http_tokens": "optional"}},
    )
    assert "nodes join only if vpc_private_endpoints also has ec2 = Interface, ecr.dkr" in project.check().text
    project.site()
    network = account.cluster(lab)["resourcesVpcConfig"]
    assert (network["endpointPublicAccess"], network["endpointPrivateAccess"]) == (False, True)
    assert [one for one in lab.holdings() if one.startswith(("nat-", "internet-", "address"))] == []
    tables = [one["RouteTableId"] for one in account.every(lab, "table") if account.tags(one)]
    assert named(lab, "endpoint", "demo-private-endpoint-s3")["RouteTableIds"] == tables != []
    gateway = named(lab, "endpoint", "demo-private-endpoint-s3")["VpcEndpointId"]
    lab.client("ec2").modify_vpc_endpoint(VpcEndpointId=gateway, RemoveRouteTableIds=tables[:1])
    assert len(project.site().plan) == 1
    assert named(lab, "endpoint", "demo-private-endpoint-s3")["RouteTableIds"] == tables
    assert len(named(lab, "endpoint", "demo-private-endpoint-ecr.api")["SubnetIds"]) == 2
    [efs] = lab.client("efs").describe_file_systems()["FileSystems"]
    assert (efs["NumberOfMountTargets"], efs["Encrypted"], efs["ProvisionedThroughputInMibps"]) == (2, True, 100)
    assert account.pools(lab).keys() == {"own"}
    template = account.template_of(lab, "own")
    assert (template["MetadataOptions"]["HttpTokens"], template["BlockDeviceMappings"][0]["Ebs"]["Encrypted"]) == (
        "optional",
        True,
    )
    project.assert_settled()
    project.destroy()
    assert lab.holdings() == []


@pytest.mark.day_two(6)
@pytest.mark.exhaustive
def test_ontap_in_two_zones_grows_in_place_and_refuses_to_move(project, lab):
    """With aws/aws-parallelcluster#4651 and hashicorp/terraform-provider-aws#23861."""
    subnets = {"private": ["192.168.0.0/18", "192.168.64.0/18"], "public": ["192.168.129.0/25"]}
    project.set(
        storage_type="ha",
        storage_type_backend="ontap",
        aws_fsx_ontap_deployment_type="multi_az_1",
        aws_fsx_ontap_svmadmin_password="Svm-passw0rd",
        subnets=subnets,
        grant_fsx_to_caller=True,
    )
    project.more_statements = [
        allow("Me", ["iam:AttachUserPolicy", "iam:DetachUserPolicy"], "arn:aws:iam::*:user/builder")
    ]
    project.check()
    project.site()
    fsx, outputs = lab.client("fsx"), project.outputs()
    [system] = fsx.describe_file_systems()["FileSystems"]
    [svm] = fsx.describe_storage_virtual_machines()["StorageVirtualMachines"]
    tables = {named(lab, "table", f"demo-{role}-us-east-1a")["RouteTableId"] for role in ("private", "public")}
    assert (len(system["SubnetIds"]), set(system["OntapConfiguration"]["RouteTableIds"])) == (2, tables)
    assert lab.password_of(system["FileSystemId"]) == outputs["aws_fsx_ontap_fsxadmin_password"]
    assert lab.password_of(svm["StorageVirtualMachineId"]) == "Svm-passw0rd"
    assert f"{svm['Endpoints']['Nfs']['DNSName']}:/ontap" in account.user_data(lab, "demo-jump-vm")
    project.assert_settled()

    project.set(aws_fsx_ontap_file_system_storage_capacity=2048, aws_fsx_ontap_fsxadmin_password="New-passw0rd")
    project.site()
    [grown] = fsx.describe_file_systems()["FileSystems"]
    [volume] = [one for one in fsx.describe_volumes()["Volumes"] if one["Name"] == "demo_ontap_vol"]
    assert (grown["FileSystemId"], grown["StorageCapacity"]) == (system["FileSystemId"], 2048)
    assert volume["OntapConfiguration"]["SizeInMegabytes"] == 2048 * 1024
    assert lab.password_of(system["FileSystemId"]) == "New-passw0rd"

    project.set(aws_fsx_ontap_deployment_type="SINGLE_AZ_1", aws_fsx_ontap_file_system_storage_capacity=2100)
    text = project.refused(allow_delete="storage/ontap/shared")
    assert "storage/ontap/shared: deployment_type: MULTI_AZ_1 -> SINGLE_AZ_1; subnets: subnet-" in text
    assert "by at least 10%: to 2253 or more" in text
    configuration = {
        "StorageVirtualMachineId": svm["StorageVirtualMachineId"],
        "SizeInMegabytes": 1024,
        "JunctionPath": "/pvc",
    }
    theirs = fsx.create_volume(VolumeType="ONTAP", Name="trident_pvc", OntapConfiguration=configuration)["Volume"]
    assert "it contains what groundwork does not manage: ONTAP volume trident_pvc" in project.destroy(fails=True).text
    assert lab.writes() == []
    fsx.delete_volume(VolumeId=theirs["VolumeId"], OntapConfiguration={"SkipFinalBackup": True})
    assert "would be deleted with its automatic backups" in project.destroy(fails=True).text
    assert lab.writes() == []
    project.destroy(allow_delete="storage/ontap/shared/volume")
    assert (account.leftovers(lab), len(lab.holdings())) == ([], 1)


def test_ontap_in_two_zones_and_the_nat_gateway_never_wait_for_each_other(project, lab):
    subnets = {"private": ["192.168.0.0/18", "192.168.64.0/18"], "public": ["192.168.129.0/25"]}
    project.set(
        storage_type="ha", storage_type_backend="ontap", aws_fsx_ontap_deployment_type="MULTI_AZ_1", subnets=subnets
    )
    lab.configure(time_scale=1)
    project.site(wait_timeout=3, fails=True)
    assert [one["State"] for one in lab.client("ec2").describe_nat_gateways()["NatGateways"]] == ["pending"]
    [system] = lab.client("fsx").describe_file_systems()["FileSystems"]
    assert len(system["OntapConfiguration"]["RouteTableIds"]) == 2

    lab.configure(time_scale=0)
    lab.skip(3600)
    project.site()
    private = named(lab, "table", "demo-private-us-east-1a")
    assert private["RouteTableId"] in system["OntapConfiguration"]["RouteTableIds"]
    assert [one["DestinationCidrBlock"] for one in private["Routes"] if "NatGatewayId" in one] == ["0.0.0.0/0"]

    lab.inject(Fault("DeleteFileSystem", status=403))
    stopped = project.destroy(fails=True, allow_delete="storage/ontap/shared/volume")
    assert "fsx:DeleteFileSystem" in stopped.text, stopped.output
    written = {one.operation for one in lab.writes()}
    assert ("DeleteNatGateway" in written, "DeleteRouteTable" in written) == (True, False)


@pytest.mark.exhaustive
@pytest.mark.parametrize("scenario", [1, 2])
def test_what_the_user_supplies_is_used_and_never_changed(project, lab, scenario):
    theirs = account.own_network(lab, "192.168.0.0/16")
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}
    iam, trust = lab.client("iam"), json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    role = iam.create_role(RoleName="their-nodes", AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    before = {kind: account.every(lab, kind) for kind in ("vpc", "subnet", "table", "group", "address")}
    held = lab.holdings()
    project.set(
        vpc_id=theirs["vpc"], nat_id=theirs["nat"], workers_iam_role_arn=role, storage_type="none", create_jump_vm=False
    )
    project.set(subnet_ids=theirs["subnets"] if scenario == 2 else None)
    project.site()

    outputs = project.outputs()
    assert (outputs["byo_network_scenario"], outputs["nat_ip"]) == (scenario, theirs["nat_ip"])
    assert account.pools(lab)["default"]["nodeRole"] == role
    assert named(lab, "subnet", "demo-control-plane-us-east-1b")["CidrBlock"] == "192.168.130.16/28"
    ours = [one for one in account.every(lab, "table") if account.tags(one)]
    routes = [one.get("NatGatewayId") for table in ours for one in table["Routes"] if one.get("NatGatewayId")]
    assert (len(ours), routes) == ((2, [theirs["nat"]]) if scenario == 1 else (0, []))
    project.hosts["cluster"] = {"aws_eks_prefix": "demo"}
    project.destroy()
    assert lab.holdings() == held
    assert {kind: account.every(lab, kind) for kind in before} == before
