"""The AWS lab behaves as docs/lab.md says."""

import base64
import contextlib
import json
import ssl
from http.client import HTTPSConnection
from types import SimpleNamespace

import boto3
import pytest
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.credentials import Credentials
from botocore.exceptions import ClientError, ConnectionClosedError
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from tests.lab.aws import REGION, WRITES, AwsLab, Fault
from tests.lab.aws.control_planes import stop_idle

ADMIN = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
TAGS = [{"Key": "stack", "Value": "ours"}]
OURS = [{"Name": "tag:stack", "Values": ["ours"]}]
SESSION = boto3.Session()


@pytest.fixture(scope="module", autouse=True)
def api_servers():
    yield
    stop_idle()


@pytest.fixture(autouse=True)
def _no_metadata(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture
def lab(tmp_path):
    with AwsLab(tmp_path, api_servers=False) as lab:
        yield lab


def keys(env):
    return env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"], env.get("AWS_SESSION_TOKEN")


def client(env, service):
    config = Config(retries={"total_max_attempts": 1}, proxies={})
    return SESSION.client(service, REGION, None, False, None, env["AWS_ENDPOINT_URL"], *keys(env), config)


@contextlib.contextmanager
def refused(code, text=""):
    with pytest.raises(ClientError) as caught:
        yield
    assert caught.value.response["Error"]["Code"] == code, caught.value
    assert text in str(caught.value)


def tagged(kind):
    return {"TagSpecifications": [{"ResourceType": kind, "Tags": TAGS}]}


def network(lab):
    ec2 = lab.client("ec2")
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16", **tagged("vpc"))["Vpc"]["VpcId"]
    subnets = [
        ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.0.{index}.0/24", AvailabilityZone=REGION + zone)["Subnet"]
        for index, zone in enumerate("ab")
    ]
    group = ec2.create_security_group(GroupName="ours", Description="ours", VpcId=vpc)["GroupId"]
    return SimpleNamespace(vpc=vpc, subnets=[each["SubnetId"] for each in subnets], group=group)


def assert_only_the_network_is_left(lab, net, *kept):
    ec2 = lab.client("ec2")
    ec2.delete_security_group(GroupId=net.group)
    for subnet in net.subnets:
        ec2.delete_subnet(SubnetId=subnet)
    ec2.delete_vpc(VpcId=net.vpc)
    assert [each.split()[0] for each in lab.holdings()] == list(kept)


def role(lab, service):
    trust = {"Effect": "Allow", "Principal": {"Service": f"{service}.amazonaws.com"}, "Action": "sts:AssumeRole"}
    document = json.dumps({"Version": "2012-10-17", "Statement": [trust]})
    arn = lab.client("iam").create_role(RoleName=service, AssumeRolePolicyDocument=document)["Role"]["Arn"]
    if service == "eks":
        lab.client("iam").attach_role_policy(RoleName="eks", PolicyArn="arn:aws:iam::aws:policy/AmazonEKSClusterPolicy")
    return arn


def cluster(lab, net, eks, version="1.32"):
    return eks.create_cluster(
        name="c",
        version=version,
        roleArn=role(lab, "eks"),
        resourcesVpcConfig={"subnetIds": net.subnets, "securityGroupIds": [net.group]},
        accessConfig={"authenticationMode": "API", "bootstrapClusterCreatorAdminPermissions": False},
    )["cluster"]


def test_callers_and_separate_accounts(lab, tmp_path):
    assert client(lab.env, "sts").get_caller_identity()["Arn"] == f"arn:aws:iam::{lab.account}:user/builder"
    assert ":assumed-role/ci/" in client(lab.env_as("ci"), "sts").get_caller_identity()["Arn"]
    assert lab.client("iam").get_role(RoleName="ci")["Role"]["Arn"] == lab.role_arn("ci")
    assert lab.holdings() == []
    network(lab)
    with AwsLab(tmp_path, api_servers=False) as other:
        assert other.client("ec2").describe_vpcs(Filters=OURS)["Vpcs"] == []
        with refused("AuthFailure"):
            client(lab.env | {"AWS_ENDPOINT_URL": other.url}, "ec2").describe_vpcs()
    with refused("InvalidAction"):
        lab.client("eks").list_identity_provider_configs(clusterName="c")


def test_faults_and_the_log(lab):
    ec2, seen = client(lab.env, "ec2"), []
    lab.faults.add(Fault("DescribeVpcs", throttle=True))
    lab.faults.add(Fault("CreateVpc", lose_reply=True))
    lab.faults.add(Fault(WRITES, skip=1, after=lambda: seen.append(len(lab.writes()))))
    with refused("RequestLimitExceeded"):
        ec2.describe_vpcs()
    with pytest.raises(ConnectionClosedError):
        ec2.create_vpc(CidrBlock="10.0.0.0/16", **tagged("vpc"))
    [vpc] = ec2.describe_vpcs(Filters=OURS)["Vpcs"]
    tables = [ec2.create_route_table(VpcId=vpc["VpcId"], ClientToken="same")["RouteTable"] for _ in range(2)]
    assert tables[0] == tables[1]
    assert seen == [3]
    assert [each.status for each in lab.requests] == [503, 200, 200, 200, 200]
    assert lab.writes()[0].params == {"CidrBlock": "10.0.0.0/16", **tagged("vpc")}


def test_catalogue(lab):
    ec2 = lab.client("ec2")
    usual = [{"Name": "opt-in-status", "Values": ["opt-in-not-required"]}, {"Name": "state", "Values": ["available"]}]
    usual.append({"Name": "zone-type", "Values": ["availability-zone"]})
    assert len(ec2.describe_availability_zones(Filters=usual)["AvailabilityZones"]) == 6
    wanted = [{"Name": "instance-type", "Values": ["m7g.large", "absent.large"]}]
    [found] = ec2.describe_instance_types(Filters=wanted)["InstanceTypes"]
    assert found["ProcessorInfo"]["SupportedArchitectures"] == ["arm64"]
    assert ec2.describe_instance_type_offerings(Filters=wanted)["InstanceTypeOfferings"][0]["Location"] == REGION
    zonal = ec2.describe_instance_type_offerings(LocationType="availability-zone", Filters=wanted)
    assert len(zonal["InstanceTypeOfferings"]) > 1
    named = [{"Name": "name", "Values": ["ubuntu/images/*-24.04-amd64-server-*"]}]
    named += [{"Name": "architecture", "Values": ["x86_64"]}, {"Name": "root-device-type", "Values": ["ebs"]}]
    images = ec2.describe_images(Owners=["099720109477"], Filters=named)["Images"]
    assert len({each["CreationDate"] for each in images}) == 2
    assert f"com.amazonaws.{REGION}.ecr.api" in ec2.describe_vpc_endpoint_services()["ServiceNames"]
    with refused("InvalidParameterValue"):
        ec2.describe_vpcs(Filters=[{"Name": "colour", "Values": ["red"]}])


def test_gateways_have_an_order_and_take_time(lab):
    net, ec2 = network(lab), client(lab.env, "ec2")
    address = ec2.allocate_address(**tagged("elastic-ip"))["AllocationId"]
    nat = {"SubnetId": net.subnets[0], "AllocationId": address, **tagged("natgateway")}
    with refused("Gateway.NotAttached"):
        ec2.create_nat_gateway(**nat)
    gateway = {"InternetGatewayId": ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]}
    ec2.attach_internet_gateway(VpcId=net.vpc, **gateway)
    key = ec2.create_nat_gateway(**nat)["NatGateway"]["NatGatewayId"]
    states = [ec2.describe_nat_gateways(Filters=OURS)["NatGateways"][0]["State"] for _ in range(2)]
    assert states == ["pending", "available"]
    assert ec2.describe_nat_gateways(Filters=[{"Name": "tag:stack", "Values": ["theirs"]}])["NatGateways"] == []
    table = {"RouteTableId": ec2.create_route_table(VpcId=net.vpc)["RouteTable"]["RouteTableId"]}
    ec2.create_route(DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway["InternetGatewayId"], **table)
    ec2.replace_route(DestinationCidrBlock="0.0.0.0/0", NatGatewayId=key, **table)
    association = ec2.associate_route_table(SubnetId=net.subnets[1], **table)["AssociationId"]
    lab.settings.time_scale = 1
    ec2.delete_nat_gateway(NatGatewayId=key)
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=address)
    with refused("DependencyViolation"):
        ec2.detach_internet_gateway(VpcId=net.vpc, **gateway)
    lab.skip(60)
    by_subnet = [{"Name": "association.subnet-id", "Values": [net.subnets[1]]}]
    route = ec2.describe_route_tables(Filters=by_subnet)["RouteTables"][0]["Routes"][1]
    assert (route["State"], route["NatGatewayId"], route.get("GatewayId")) == ("blackhole", key, None)
    assert "AssociationId" not in ec2.describe_addresses(Filters=OURS)["Addresses"][0]
    ec2.release_address(AllocationId=address)
    ec2.disassociate_route_table(AssociationId=association)
    ec2.delete_route_table(**table)
    ec2.detach_internet_gateway(VpcId=net.vpc, **gateway)
    ec2.delete_internet_gateway(**gateway)
    assert_only_the_network_is_left(lab, net)


def test_endpoints(lab):
    net, ec2 = network(lab), lab.client("ec2")
    in_vpc = [{"Name": "vpc-id", "Values": [net.vpc]}]
    [table] = ec2.describe_route_tables(Filters=in_vpc)["RouteTables"]
    s3 = ec2.create_vpc_endpoint(VpcId=net.vpc, ServiceName=f"com.amazonaws.{REGION}.s3")["VpcEndpoint"][
        "VpcEndpointId"
    ]
    ec2.modify_vpc_endpoint(VpcEndpointId=s3, AddRouteTableIds=[table["RouteTableId"]])
    assert ec2.describe_route_tables(Filters=in_vpc)["RouteTables"][0]["Routes"][1]["GatewayId"] == s3
    sts = {"VpcId": net.vpc, "ServiceName": f"com.amazonaws.{REGION}.sts", "VpcEndpointType": "Interface"}
    with refused("InvalidParameter", "enableDnsHostnames"):
        ec2.create_vpc_endpoint(**sts)
    ec2.modify_vpc_attribute(VpcId=net.vpc, EnableDnsHostnames={"Value": True})
    key = ec2.create_vpc_endpoint(SubnetIds=net.subnets, SecurityGroupIds=[net.group], **sts)["VpcEndpoint"]
    ec2.create_tags(Resources=[key["VpcEndpointId"]], Tags=TAGS)
    assert len(ec2.describe_vpc_endpoints(Filters=OURS + in_vpc)["VpcEndpoints"]) == 1
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=net.group)
    ec2.delete_vpc_endpoints(VpcEndpointIds=[s3, key["VpcEndpointId"]])
    assert_only_the_network_is_left(lab, net)


def test_rules(lab):
    net, ec2 = network(lab), lab.client("ec2")
    other = ec2.create_security_group(GroupName="other", Description="other", VpcId=net.vpc)["GroupId"]
    https = {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443}
    rules = [
        https | {"UserIdGroupPairs": [{"GroupId": other, "Description": "peer"}]},
        https | {"IpRanges": [{"CidrIp": "10.1.0.0/16", "Description": "range"}]},
        {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": net.group, "Description": "self"}]},
    ]
    ec2.authorize_security_group_ingress(GroupId=net.group, IpPermissions=rules)
    with refused("InvalidPermission.Duplicate"):
        ec2.authorize_security_group_ingress(GroupId=net.group, IpPermissions=rules[:1])
    ours = [{"Name": "group-id", "Values": [net.group]}]
    found = {
        each.get("Description"): each for each in ec2.describe_security_group_rules(Filters=ours)["SecurityGroupRules"]
    }
    assert found.keys() == {None, "peer", "range", "self"}
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=other)
    ec2.revoke_security_group_ingress(GroupId=net.group, SecurityGroupRuleIds=[found["peer"]["SecurityGroupRuleId"]])
    ec2.revoke_security_group_egress(GroupId=net.group, SecurityGroupRuleIds=[found[None]["SecurityGroupRuleId"]])
    ec2.revoke_security_group_ingress(GroupId=net.group, IpPermissions=rules[1:2])
    [left] = ec2.describe_security_group_rules(Filters=ours)["SecurityGroupRules"]
    assert left == found["self"]
    ec2.delete_security_group(GroupId=other)
    assert_only_the_network_is_left(lab, net)


def test_a_rule_for_all_protocols_is_modified_without_ports(lab):
    net, ec2 = network(lab), lab.client("ec2")

    def rules():
        return ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [net.group]}])[
            "SecurityGroupRules"
        ]

    def modify(**fields):
        rule = {"IpProtocol": "-1", "CidrIpv4": "0.0.0.0/0", "Description": "out"} | fields
        change = {"SecurityGroupRuleId": before["SecurityGroupRuleId"], "SecurityGroupRule": rule}
        ec2.modify_security_group_rules(GroupId=net.group, SecurityGroupRules=[change])

    [before] = rules()
    with refused("InvalidParameterValue", "all protocols and specific ports"):
        modify(FromPort=0, ToPort=65535)
    with refused("InvalidParameterValue", "portRange"):
        modify(IpProtocol="tcp")
    modify()
    assert rules() == [before | {"Description": "out"}]


def test_instances_and_volumes(lab):
    net, ec2 = network(lab), lab.client("ec2")
    forms = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    public = ed25519.Ed25519PrivateKey.generate().public_key().public_bytes(*forms)
    ec2.import_key_pair(KeyName="k", PublicKeyMaterial=public + b" me", **tagged("key-pair"))
    [pair] = ec2.describe_key_pairs(Filters=OURS, IncludePublicKey=True)["KeyPairs"]
    assert pair["PublicKey"].split() == [*public.decode().split(), "k"]
    root = {"VolumeSize": 64, "VolumeType": "gp3", "Iops": 4000, "Encrypted": True, "DeleteOnTermination": True}
    key = ec2.run_instances(
        ImageId=ec2.describe_images()["Images"][0]["ImageId"],
        InstanceType="m6in.xlarge",
        KeyName="k",
        MinCount=1,
        MaxCount=1,
        UserData="#cloud-config",
        MetadataOptions={"HttpTokens": "required"},
        NetworkInterfaces=[{"DeviceIndex": 0, "SubnetId": net.subnets[0], "Groups": [net.group]}],
        BlockDeviceMappings=[{"DeviceName": "/dev/sda1", "Ebs": root}],
        TagSpecifications=[
            {"ResourceType": kind, "Tags": TAGS} for kind in ("instance", "volume", "network-interface")
        ],
    )["Instances"][0]["InstanceId"]
    running = [*OURS, {"Name": "instance-state-name", "Values": ["running"]}]
    [instance] = ec2.describe_instances(Filters=running)["Reservations"][0]["Instances"]
    assert [each["GroupId"] for each in instance["SecurityGroups"]] == [net.group]
    assert (instance["SubnetId"], instance["MetadataOptions"]["HttpTokens"]) == (net.subnets[0], "required")
    assert instance["PrivateIpAddress"].startswith("10.0.0.")
    data = ec2.describe_instance_attribute(InstanceId=key, Attribute="userData")["UserData"]["Value"]
    assert base64.b64decode(data) == b"#cloud-config"
    [disk] = ec2.describe_volumes(Filters=OURS)["Volumes"]
    assert [disk[name] for name in ("Size", "VolumeType", "Iops", "Encrypted")] == [64, "gp3", 4000, True]
    with refused("IncorrectInstanceState"):
        ec2.modify_instance_attribute(InstanceId=key, InstanceType={"Value": "m5.large"})
    ec2.stop_instances(InstanceIds=[key])
    ec2.modify_instance_attribute(InstanceId=key, InstanceType={"Value": "m5.large"})
    ec2.modify_instance_attribute(InstanceId=key, UserData={"Value": b"#new"})
    ec2.modify_instance_attribute(InstanceId=key, Groups=[net.group])
    ec2.start_instances(InstanceIds=[key])
    data = ec2.describe_instance_attribute(InstanceId=key, Attribute="userData")["UserData"]["Value"]
    assert base64.b64decode(data) == b"#new"
    volume = {"VolumeId": ec2.create_volume(AvailabilityZone=f"{REGION}a", Size=10)["VolumeId"]}
    ec2.attach_volume(InstanceId=key, Device="/dev/sdd", **volume)
    ec2.detach_volume(**volume)
    ec2.attach_volume(InstanceId=key, Device="/dev/sdd", **volume)
    ec2.modify_volume(Size=20, VolumeType="gp3", Iops=3500, **volume)
    [disk] = ec2.describe_volumes(VolumeIds=[volume["VolumeId"]])["Volumes"]
    assert [disk[name] for name in ("Size", "VolumeType", "Iops")] == [20, "gp3", 3500]
    with refused("InvalidParameterValue"):
        ec2.modify_volume(Size=10, **volume)
    with refused("VolumeInUse"):
        ec2.delete_volume(**volume)
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=net.subnets[0])
    ec2.terminate_instances(InstanceIds=[key])
    ec2.delete_volume(**volume)
    ec2.delete_key_pair(KeyName="k")
    assert_only_the_network_is_left(lab, net)


def test_launch_templates(lab):
    ec2 = lab.client("ec2")
    data = {"Monitoring": {"Enabled": True}, "UserData": "YQ==", **tagged("instance")}
    made = ec2.create_launch_template(LaunchTemplateName="ours", LaunchTemplateData=data, **tagged("launch-template"))
    key = {"LaunchTemplateId": made["LaunchTemplate"]["LaunchTemplateId"]}
    ec2.create_launch_template_version(LaunchTemplateData=data | {"UserData": "Yg=="}, VersionDescription="b", **key)
    for number, content in ((1, data), (2, data | {"UserData": "Yg=="})):
        ec2.modify_launch_template(DefaultVersion=str(number), **key)
        [found] = ec2.describe_launch_template_versions(Versions=["$Default"], **key)["LaunchTemplateVersions"]
        assert (found["VersionNumber"], found["DefaultVersion"], found["LaunchTemplateData"]) == (number, True, content)
    assert ec2.describe_launch_templates(Filters=OURS)["LaunchTemplates"][0]["DefaultVersionNumber"] == 2
    ec2.delete_tags(Resources=list(key.values()), Tags=[{"Key": "stack"}])
    assert ec2.describe_launch_templates(Filters=OURS)["LaunchTemplates"] == []
    ec2.delete_launch_template(**key)
    assert lab.holdings() == []


def test_load_balancers_and_stray_interfaces_hold_the_network(lab):
    net, ec2, elb, elbv2 = network(lab), lab.client("ec2"), lab.client("elb"), lab.client("elbv2")
    listener = {"Protocol": "TCP", "LoadBalancerPort": 80, "InstancePort": 80}
    elb.create_load_balancer(LoadBalancerName="old", Listeners=[listener], Subnets=net.subnets, Tags=TAGS)
    [new] = elbv2.create_load_balancer(Name="new", Type="network", Subnets=net.subnets, Tags=TAGS)["LoadBalancers"]
    assert elb.describe_tags(LoadBalancerNames=["old"])["TagDescriptions"][0]["Tags"] == TAGS
    assert elb.describe_load_balancers()["LoadBalancerDescriptions"][0]["VPCId"] == net.vpc
    assert elbv2.describe_tags(ResourceArns=[new["LoadBalancerArn"]])["TagDescriptions"][0]["Tags"] == TAGS
    ec2.create_network_interface(SubnetId=net.subnets[0], Groups=[net.group], **tagged("network-interface"))
    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=net.subnets[1])
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=net.group)
    detached = [{"Name": "status", "Values": ["available"]}, {"Name": "group-id", "Values": [net.group]}]
    [stray] = ec2.describe_network_interfaces(Filters=OURS + detached)["NetworkInterfaces"]
    ec2.delete_network_interface(NetworkInterfaceId=stray["NetworkInterfaceId"])
    elb.delete_load_balancer(LoadBalancerName="old")
    elbv2.delete_load_balancer(LoadBalancerArn=new["LoadBalancerArn"])
    assert_only_the_network_is_left(lab, net)


def test_iam_logs_secrets_and_groups(lab):
    iam, logs, store, groups = map(lab.client, ("iam", "logs", "secretsmanager", "resource-groups"))
    role(lab, "ec2")
    iam.attach_role_policy(RoleName="ec2", PolicyArn="arn:aws:iam::aws:policy/service-role/AmazonEFSCSIDriverPolicy")
    document = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "fsx:*", "Resource": "*"}]}
    policy = {"PolicyArn": iam.create_policy(PolicyName="p", PolicyDocument=json.dumps(document))["Policy"]["Arn"]}
    assert iam.get_policy_version(VersionId="v1", **policy)["PolicyVersion"]["Document"] == document
    iam.attach_user_policy(UserName="builder", **policy)
    with refused("DeleteConflict"):
        iam.delete_policy(**policy)
    with refused("NoSuchEntity"):
        iam.get_role(RoleName="absent")
    provider = iam.create_open_id_connect_provider(Url="https://oidc.example.org/id/A", Tags=TAGS)
    provider = {"OpenIDConnectProviderArn": provider["OpenIDConnectProviderArn"]}
    iam.add_client_id_to_open_id_connect_provider(ClientID="sts", **provider)
    assert iam.get_open_id_connect_provider(**provider)["ClientIDList"] == ["sts"]
    logs.create_log_group(logGroupName="/l", tags={"a": "b"})
    logs.put_retention_policy(logGroupName="/l", retentionInDays=90)
    arn = logs.describe_log_groups()["logGroups"][0]["logGroupArn"]
    assert logs.list_tags_for_resource(resourceArn=arn)["tags"] == {"a": "b"}
    store.create_secret(Name="s", SecretString="one", Tags=TAGS)
    store.delete_secret(SecretId="s")
    with refused("InvalidRequestException", "scheduled for deletion"):
        store.create_secret(Name="s", SecretString="one")
    store.restore_secret(SecretId="s")
    store.put_secret_value(SecretId="s", SecretString="two")
    assert store.get_secret_value(SecretId="s")["SecretString"] == "two"
    assert len(store.list_secrets(Filters=[{"Key": "tag-key", "Values": ["stack"]}])["SecretList"]) == 1
    query = {"Type": "TAG_FILTERS_1_0", "Query": json.dumps({"ResourceTypeFilters": ["AWS::AllSupported"]})}
    arn = groups.create_group(Name="g", ResourceQuery=query)["Group"]["GroupArn"]
    groups.tag(Arn=arn, Tags={"a": "b", "c": "d"})
    groups.untag(Arn=arn, Keys=["c"])
    assert groups.get_tags(Arn=arn)["Tags"] == {"a": "b"}
    assert groups.get_group_query(Group="g")["GroupQuery"]["ResourceQuery"] == query
    before, snapshot = lab.holdings(), lab.snapshot()
    kinds = ["attachment", "log-group", "oidc-provider", "policy", "resource-group", "role", "secret"]
    assert [each.split()[0] for each in before] == kinds
    for _ in range(2):
        store.delete_secret(SecretId="s", ForceDeleteWithoutRecovery=True)
        groups.delete_group(Group="g")
        network(lab)
        lab.restore(snapshot)
        assert lab.holdings() == before


def test_cluster_node_groups_and_addons(lab):
    net, eks = network(lab), client(lab.env, "eks")
    made = cluster(lab, net, eks)
    assert made["resourcesVpcConfig"]["publicAccessCidrs"] == ["0.0.0.0/0"]
    assert [eks.describe_cluster(name="c")["cluster"]["status"] for _ in range(2)] == ["CREATING", "ACTIVE"]
    eks = lab.client("eks")
    eks.tag_resource(resourceArn=made["arn"], tags={"a": "b", "c/d": "e"})
    eks.untag_resource(resourceArn=made["arn"], tagKeys=["c/d"])
    assert eks.list_tags_for_resource(resourceArn=made["arn"])["tags"] == {"a": "b"}
    logging = {"clusterLogging": [{"types": ["api"], "enabled": True}]}
    for change, text in (
        ({"resourcesVpcConfig": {"publicAccessCidrs": ["203.0.113.0/24"]}}, "not allowed"),
        ({"resourcesVpcConfig": {"endpointPublicAccess": True}}, "No changes"),
        ({"resourcesVpcConfig": {"endpointPrivateAccess": True}, "logging": logging}, "Only one"),
    ):
        with refused("InvalidParameterException", text):
            eks.update_cluster_config(name="c", **change)
    update = eks.update_cluster_config(name="c", resourcesVpcConfig={"endpointPrivateAccess": True})["update"]
    assert eks.describe_update(name="c", updateId=update["id"])["update"]["status"] == "Successful"
    addon, group = {"clusterName": "c", "addonName": "coredns"}, {"clusterName": "c", "nodegroupName": "g"}
    eks.create_addon(**addon)
    assert eks.describe_addon(**addon)["addon"]["status"] == "DEGRADED"
    newest = eks.describe_addon_versions(addonName="coredns", kubernetesVersion="1.33")["addons"][0]["addonVersions"][0]
    with refused("InvalidParameterException"):
        eks.update_addon(addonVersion=newest["addonVersion"], **addon)
    lab.client("ec2").create_launch_template(
        LaunchTemplateName="ours", LaunchTemplateData={"SecurityGroupIds": [net.group]}
    )
    nodes = {"subnets": net.subnets, "nodeRole": role(lab, "ec2")}
    eks.create_nodegroup(launchTemplate={"name": "ours"}, **nodes, **group)
    assert eks.describe_addon(**addon)["addon"]["status"] == "ACTIVE"
    assert nodes["nodeRole"] in eks.list_access_entries(clusterName="c")["accessEntries"]
    with refused("InvalidParameterException", "desired size"):
        eks.update_nodegroup_config(scalingConfig={"minSize": 3, "maxSize": 5}, **group)
    with refused("InvalidParameterException", "minor version"):
        eks.update_cluster_version(name="c", version="1.34")
    eks.update_cluster_version(name="c", version="1.33")
    with refused("InvalidParameterException", "must be updated"):
        eks.update_cluster_version(name="c", version="1.34")
    eks.update_nodegroup_version(**group)
    eks.update_addon(addonVersion=newest["addonVersion"], **addon)
    assert eks.describe_nodegroup(**group)["nodegroup"]["version"] == "1.33"
    assert len(eks.list_updates(name="c", nodegroupName="g")["updateIds"]) == 1
    assert [each["clusterVersion"] for each in eks.describe_cluster_versions(defaultOnly=True)["clusterVersions"]] == [
        "1.34"
    ]
    bad = {"clusterName": "c", "nodegroupName": "bad"}
    with refused("InvalidParameterException", "1.32 or earlier"):
        eks.create_nodegroup(amiType="AL2_x86_64", **nodes, **bad)
    lab.settings.failing_node_groups["bad"] = "Instances failed to join"
    eks.create_nodegroup(**nodes, **bad)
    assert eks.describe_nodegroup(**bad)["nodegroup"]["status"] == "CREATE_FAILED"
    with refused("ResourceInUseException"):
        eks.delete_cluster(name="c")
    eks.delete_nodegroup(**group)
    eks.delete_nodegroup(**bad)
    eks.delete_cluster(name="c")
    assert_only_the_network_is_left(lab, net, "launch-template", "role", "role")


def test_efs(lab):
    net, efs = network(lab), client(lab.env, "efs")
    system = {"FileSystemId": efs.create_file_system(CreationToken="t", Encrypted=True, Tags=TAGS)["FileSystemId"]}
    with refused("IncorrectFileSystemLifeCycleState"):
        efs.create_mount_target(SubnetId=net.subnets[0], **system)
    with refused("FileSystemAlreadyExists"):
        efs.create_file_system(CreationToken="t")
    efs = lab.client("efs")
    target = {"MountTargetId": efs.create_mount_target(SubnetId=net.subnets[0], **system)["MountTargetId"]}
    efs.modify_mount_target_security_groups(SecurityGroups=[net.group], **target)
    efs.update_file_system(ThroughputMode="elastic", **system)
    efs.untag_resource(ResourceId=system["FileSystemId"], TagKeys=["stack"])
    [found] = efs.describe_file_systems(CreationToken="t")["FileSystems"]
    assert (found["ThroughputMode"], found["NumberOfMountTargets"], found["Tags"]) == ("elastic", 1, [])
    with refused("DependencyViolation"):
        lab.client("ec2").delete_security_group(GroupId=net.group)
    with refused("FileSystemInUse"):
        efs.delete_file_system(**system)
    efs.delete_mount_target(**target)
    efs.delete_file_system(**system)
    assert_only_the_network_is_left(lab, net)


def test_fsx(lab):
    net, fsx = network(lab), lab.client("fsx")
    ontap = {"DeploymentType": "MULTI_AZ_1", "ThroughputCapacity": 256, "PreferredSubnetId": net.subnets[0]}
    ontap["FsxAdminPassword"] = "not-echoed"
    made = fsx.create_file_system(
        FileSystemType="ONTAP", StorageCapacity=1024, SubnetIds=net.subnets, OntapConfiguration=ontap
    )
    system = {"FileSystemId": made["FileSystem"]["FileSystemId"]}
    with refused("BadRequest", "10 percent"):
        fsx.update_file_system(StorageCapacity=1100, **system)
    fsx.update_file_system(StorageCapacity=2048, **system)
    [found] = fsx.describe_file_systems()["FileSystems"]
    assert (found["StorageCapacity"], found["AdministrativeActions"][0]["Status"]) == (2048, "COMPLETED")
    assert len(found["OntapConfiguration"]["RouteTableIds"]) == 1
    assert lab.password_of(system["FileSystemId"]) == "not-echoed" not in str([made, found])
    machine = fsx.create_storage_virtual_machine(Name="svm", **system)["StorageVirtualMachine"]
    machine = {"StorageVirtualMachineId": machine["StorageVirtualMachineId"]}
    ontap = {"SizeInMegabytes": 1024, "JunctionPath": "/ontap", **machine}
    volume = fsx.create_volume(VolumeType="ONTAP", Name="v", OntapConfiguration=ontap, Tags=TAGS)["Volume"]
    assert fsx.list_tags_for_resource(ResourceARN=volume["ResourceARN"])["Tags"] == TAGS
    ours = [{"Name": "file-system-id", "Values": [system["FileSystemId"]]}]
    assert [each["Name"] for each in fsx.describe_volumes(Filters=ours)["Volumes"]] == ["svm_root", "v"]
    with refused("BadRequest"):
        fsx.delete_storage_virtual_machine(**machine)
    fsx.delete_volume(VolumeId=volume["VolumeId"])
    fsx.delete_storage_virtual_machine(**machine)
    fsx.delete_file_system(**system)
    assert_only_the_network_is_left(lab, net, "backup")


def test_rds(lab):
    net, rds, kms = network(lab), lab.client("rds"), lab.client("kms")
    key = kms.create_key()["KeyMetadata"]
    kms.create_alias(AliasName="alias/ours", TargetKeyId=key["KeyId"])
    rds.create_db_subnet_group(DBSubnetGroupName="s", DBSubnetGroupDescription="s", SubnetIds=net.subnets)
    group, name = {"DBParameterGroupName": "p"}, {"DBInstanceIdentifier": "db"}
    rds.create_db_parameter_group(DBParameterGroupFamily="postgres15", Description="p", **group)
    static = {"ParameterName": "max_connections", "ParameterValue": "9", "ApplyMethod": "immediate"}
    with refused("InvalidParameterCombination"):
        rds.modify_db_parameter_group(Parameters=[static], **group)
    rds.modify_db_parameter_group(Parameters=[static | {"ApplyMethod": "pending-reboot"}], **group)
    assert len(rds.describe_db_parameters(Source="user", **group)["Parameters"]) == 1
    assert rds.describe_engine_default_parameters(DBParameterGroupFamily="postgres15")["EngineDefaults"]["Parameters"]
    rds.create_db_instance(
        Engine="postgres",
        EngineVersion="15",
        DBInstanceClass="db.m6i.large",
        AllocatedStorage=100,
        MasterUsername="admin1",
        MasterUserPassword="not-echoed",
        DBSubnetGroupName="s",
        VpcSecurityGroupIds=[net.group],
        StorageEncrypted=True,
        KmsKeyId="alias/ours",
        PreferredMaintenanceWindow="Mon:00:00-Mon:03:00",
        PreferredBackupWindow="03:00-06:00",
        Tags=TAGS,
        **group,
        **name,
    )
    rds.modify_db_instance(AllocatedStorage=101, DBPortNumber=5433, **name)
    [found] = rds.describe_db_instances(**name)["DBInstances"]
    assert (found["EngineVersion"], found["KmsKeyId"], found["TagList"]) == ("15.12", key["Arn"], TAGS)
    assert (found["Endpoint"]["Port"], found["PendingModifiedValues"]) == (5433, {"AllocatedStorage": 110})
    [version] = rds.describe_db_engine_versions(Engine="postgres", EngineVersion="15.12")["DBEngineVersions"]
    assert "16.8" in [each["EngineVersion"] for each in version["ValidUpgradeTarget"]]
    with refused("InvalidParameterCombination", "AllowMajorVersionUpgrade"):
        rds.modify_db_instance(EngineVersion="16", **name)
    with refused("InvalidParameterCombination", "postgres16"):
        rds.modify_db_instance(EngineVersion="16", AllowMajorVersionUpgrade=True, **name)
    rds.modify_db_instance(ApplyImmediately=True, **name)
    assert rds.describe_db_instances(**name)["DBInstances"][0]["AllocatedStorage"] == 110
    with refused("InvalidDBParameterGroupState"):
        rds.delete_db_parameter_group(**group)
    rds.delete_db_instance(FinalDBSnapshotIdentifier="final", **name)
    rds.delete_db_parameter_group(**group)
    rds.delete_db_subnet_group(DBSubnetGroupName="s")
    assert_only_the_network_is_left(lab, net, "kms-key", "snapshot")


def token(env, cluster_name="c", expires=60):
    """Signed here; nothing is sent to the URL."""
    url = f"https://sts.{REGION}.amazonaws.com/?Action=GetCallerIdentity&Version=2011-06-15"
    request = AWSRequest("GET", url, {"x-k8s-aws-id": cluster_name})
    SigV4QueryAuth(Credentials(*keys(env)), "sts", REGION, expires).add_auth(request)
    return "k8s-aws-v1." + base64.urlsafe_b64encode(request.url.encode()).decode().rstrip("=")


def test_the_api_server_takes_eks_tokens_and_is_restored(tmp_path):
    with AwsLab(tmp_path) as lab:
        eks, env = lab.client("eks"), lab.env_as("ci")
        cluster(lab, network(lab), eks)
        found = eks.describe_cluster(name="c")["cluster"]
        context = ssl.create_default_context(cadata=base64.b64decode(found["certificateAuthority"]["data"]).decode())

        def status(bearer):
            address = found["endpoint"].removeprefix("https://")
            with contextlib.closing(HTTPSConnection(address, context=context, timeout=30)) as connection:
                path = "/apis/storage.k8s.io/v1/storageclasses/gp2"
                connection.request("GET", path, headers={"Authorization": f"Bearer {bearer}"})
                return connection.getresponse().status

        # Each token differs, because the API server remembers an accepted one for ten seconds.
        entry = {"clusterName": "c", "principalArn": lab.role_arn("ci")}
        assert status(token(env)) == 401
        lab.settings.access_lag = 100
        client(lab.env, "eks").create_access_entry(**entry)
        assert status(token(env)) == 401
        lab.skip(100)
        assert status(token(env, expires=61)) == 403
        eks.associate_access_policy(policyArn=ADMIN, accessScope={"type": "cluster"}, **entry)
        assert status(token(env, expires=62)) == 200
        assert status(token(env, "another")) == status(token(lab.env)) == 401
        lab.settings.token_seconds = 0
        assert status(token(env, expires=63)) == 401
        lab.settings.token_seconds = 900

        kube, accounts = lab.kube("c"), "/api/v1/namespaces/default/serviceaccounts"
        kube.call("POST", accounts, {"metadata": {"name": "ours"}})
        assert status(kube.call("POST", f"{accounts}/ours/token", {"spec": {}})["status"]["token"]) == 403
        snapshot = lab.snapshot()
        eks.delete_cluster(name="c")
        assert eks.list_clusters()["clusters"] == []
        lab.restore(snapshot)
        assert kube.get(f"{accounts}/ours")
        assert status(token(env, expires=64)) == 200

    with AwsLab(tmp_path) as lab:
        cluster(lab, network(lab), lab.client("eks"))
        assert lab.kube("c") is kube
        assert not kube.get(f"{accounts}/ours")
