import json
from itertools import product
from unittest.mock import ANY

import pytest
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds import flow_log, leftovers
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.endpoint import Endpoint
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.gateways import (
    Address,
    InternetGateway,
    NatGateway,
)
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.route_table import RouteTable
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.security_group import Rules, SecurityGroup
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.subnet import Subnet
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.vpc import Vpc
from ansible_collections.groundwork.platform.plugins.module_utils.aws.kinds.vpc_block import VpcBlock
from ansible_collections.groundwork.platform.plugins.module_utils.aws.parts.network import OPERATION

from lab.aws import REGION, Fault
from lab.aws.ec2_catalogue import IMAGES
from lab.aws.faults import WRITES
from lab.aws.quotas import GROUP_RULES
from tests.integration.aws.leftovers import guard, serve
from tests.kinds.coverage import covers

WEB = {"key": "web", "name": "web", "cidr": "10.0.1.0/24", "zone": f"{REGION}a"}


@pytest.fixture
def network(aws):
    vpc = {"name": "shop", "cidr": "10.0.0.0/16"}
    return aws(OPERATION, vpc=vpc, subnets=[], route_tables=[], security_groups=[], endpoints=[])


@covers(Vpc)
def test_a_vpc_follows_its_tags(network):
    network.lives_whole({}, {"tags": {"team": "data"}}, {})


@covers(InternetGateway)
def test_an_internet_gateway_is_made_renamed_and_removed(network):
    network.lives("gateway/internet", {"internet_gateway": "old"}, {"internet_gateway": "new"})


@covers(Subnet)
def test_a_subnet_changes_its_tags_and_public_addresses_in_place(network):
    changes = ({}, {"public_ip": True}, {"tags": {"team": "data"}}, {})
    network.lives("subnet/web", *({"subnets": [WEB | change]} for change in changes))


@covers(NatGateway, Address)
def test_a_nat_gateway_comes_and_goes_with_its_address(network):
    network = network.having(subnets=[WEB], internet_gateway="shop")
    network.lives("gateway/nat", *({"nat_gateway": {"name": name, "subnet": "web"}} for name in ("old", "new")))


@covers(RouteTable)
def test_a_route_table_follows_its_routes_and_subnets(network):
    changes = ({}, {"routes": {"0.0.0.0/0": "internet"}}, {"subnets": ["web"]})
    tables = ({"route_tables": [{"key": "web", "name": "web"} | change]} for change in changes)
    network.having(subnets=[WEB], internet_gateway="shop").lives("route_table/web", *tables)


@covers(SecurityGroup, Rules)
def test_a_security_group_follows_its_name_tag_and_rules(network):
    def opening(*ports, **more):
        rules = [{"ports": [port], "peer": "10.0.0.0/16"} for port in ports]
        return {"security_groups": [{"key": "web", "name": "web", "description": "Web", "rules": rules} | more]}

    network.lives_whole(opening(80), opening(80, 443), opening(443, tags={"team": "data"}))


@covers(Endpoint)
def test_an_endpoint_follows_its_route_tables(network):
    s3 = {"service": "s3", "name": "s3", "type": "Gateway"}
    endpoints = ({"endpoints": [s3 | {"route_tables": keys}]} for keys in (["a"], ["a", "b"], ["b"]))
    network.having(route_tables=[{"key": key, "name": key} for key in "ab"]).lives("endpoint/s3", *endpoints)


@covers(
    leftovers.LoadBalancer,
    leftovers.ClassicLoadBalancer,
    leftovers.TargetGroup,
    leftovers.ServiceGroup,
    actions="delete",
)
def test_a_destroy_removes_what_kubernetes_made_for_its_services(network):
    empty = network.holdings()
    made = network(subnets=[WEB])["resources"]
    serve(network.lab, made["vpc"]["id"], made["subnet/web"]["id"], "shop")
    network(state="absent", clusters=["shop"])
    assert network.holdings() == empty


def test_a_block_comes_before_its_subnet_and_goes_after_it(network):
    pods = {"blocks": [{"key": "pod", "cidr": "100.64.0.0/16"}], "subnets": [WEB | {"cidr": "100.64.0.0/18"}]}
    network.lives("block/pod", pods)


@covers(VpcBlock)
def test_a_block_of_somebody_elses_stays_and_one_with_a_nodes_addresses_is_refused(network):
    ec2 = network.lab.client("ec2")
    pods = {"blocks": [{"key": "pod", "cidr": "100.64.0.0/16"}], "subnets": [WEB | {"cidr": "100.64.0.0/18"}]}
    made = network(**pods)["resources"]
    ec2.associate_vpc_cidr_block(VpcId=made["vpc"]["id"], CidrBlock="100.65.0.0/16")
    node = an_instance(network.lab, made["subnet/web"]["id"])
    [refusal] = network(phase="plan")["refusals"]
    assert f"part/block/pod: {node} still have addresses in 100.64.0.0/16" in refusal
    ec2.terminate_instances(InstanceIds=[node])
    network()
    assert [one for one in network.holdings() if one.startswith("vpc-block")] == ["vpc-block 100.65.0.0/16"]
    taking = {"blocks": [{"key": "more", "cidr": "100.65.0.0/16"}]}
    assert "groundwork_adopt" in network(**taking, phase="plan")["refusals"][0]
    network(**taking, adopt=True)
    assert network(**taking, phase="plan")["changes"] == []


def an_instance(lab, subnet):
    made = lab.client("ec2").run_instances(ImageId=next(iter(IMAGES)), MinCount=1, MaxCount=1, SubnetId=subnet)
    return made["Instances"][0]["InstanceId"]


def table_of(lab, subnet):
    using = [{"Name": "association.subnet-id", "Values": [subnet]}]
    return next(iter(lab.client("ec2").describe_route_tables(Filters=using)["RouteTables"]), None)


def test_a_subnet_that_leaves_a_tables_list_leaves_the_table_and_other_peoples_stay(network):
    ec2, lab = network.lab.client("ec2"), network.lab
    made = network(subnets=[WEB])["resources"]
    given, theirs = (
        ec2.create_subnet(VpcId=made["vpc"]["id"], CidrBlock=f"10.0.{n}.0/24")["Subnet"]["SubnetId"] for n in (2, 3)
    )
    network = network.having(subnets=[WEB])
    table = network(route_tables=[{"key": "a", "name": "a", "subnets": ["web", given]}])["resources"]["route_table/a"]
    ec2.associate_route_table(RouteTableId=table["id"], SubnetId=theirs)
    network(route_tables=[{"key": "a", "name": "a"}])
    assert [bool(table_of(lab, one)) for one in (made["subnet/web"]["id"], given, theirs)] == [False, False, True]
    assert network(route_tables=[{"key": "a", "name": "a"}], phase="plan")["changes"] == []


def test_a_subnet_that_is_to_be_deleted_keeps_its_table_until_then(network):
    made = network(subnets=[WEB], route_tables=[{"key": "a", "name": "a", "subnets": ["web"]}])["resources"]
    network(route_tables=[{"key": "a", "name": "a"}], phase="apply")
    assert table_of(network.lab, made["subnet/web"]["id"])


def zoned(split):
    """Two zones with one NAT gateway, or with one each."""
    subnets = [
        {"key": f"{role}-{zone}", "name": role + zone, "cidr": f"10.0.{n}.0/24", "zone": REGION + zone}
        for n, (role, zone) in enumerate(product(("public", "private"), "ab"))
    ]

    def table(key, subnets, target, **more):
        return {"key": key, "name": key, "subnets": subnets, "routes": {"0.0.0.0/0": target}, **more}

    private = [table("a", ["private-a"], "nat"), table("b", ["private-b"], "nat-b", split_from="a")]
    private = private if split else [table("a", ["private-a", "private-b"], "nat")]
    return {
        "subnets": subnets,
        "internet_gateway": "shop",
        "nat_gateway": {"name": "a", "subnet": "public-a"},
        "more_nat_gateways": [{"key": "nat-b", "name": "b", "subnet": "public-b"}] if split else [],
        "route_tables": [table("public", ["public-a", "public-b"], "internet"), *private],
        "endpoints": [{"service": "s3", "name": "s3", "type": "Gateway", "route_tables": ["a", "b"][: 1 + split]}],
    }


def test_a_subnet_has_all_its_routes_after_each_write_of_a_move_to_its_zones_gateway_and_back(network):
    ec2, lab = network.lab.client("ec2"), network.lab
    made = network(**zoned(False))["resources"]
    subnet, hub = made["subnet/private-b"]["id"], ec2.create_transit_gateway()["TransitGateway"]["TransitGatewayId"]
    ec2.create_route(RouteTableId=made["route_table/a"]["id"], DestinationCidrBlock="10.9.0.0/16", TransitGatewayId=hub)
    seen = set()

    def look(record=None):
        routes = (table_of(lab, subnet) or {"Routes": []})["Routes"]
        seen.add(tuple(sorted(one.get("DestinationCidrBlock", "s3") for one in routes if one["State"] == "active")))

    lab.inject(Fault(WRITES, times=None, after=look))
    plan = network(**zoned(True), phase="plan")
    [table] = [one for one in plan["changes"] if one["key"] == "part/route_table/b"]
    assert table["note"] == f"gets a copy of the routes to 10.9.0.0/16 by {hub}"
    assert "open connections end" in table["consequences"][0]["text"]
    for split in (True, False):
        plan = network(**zoned(split), phase="plan")["changes"]
        network(**zoned(split), planned=plan, phase="apply", wait=False)
        now = network(**zoned(split), planned=plan)["resources"]
        assert network(**zoned(split), phase="plan")["changes"] == []
        gateways = {one.get("NatGatewayId") for one in table_of(lab, subnet)["Routes"]} - {None}
        assert gateways == {now["gateway/nat-b" if split else "gateway/nat"]["id"]}
    assert now == made
    assert seen == {("0.0.0.0/0", "10.0.0.0/16", "10.9.0.0/16", "s3")}


def test_a_move_off_a_route_that_cant_be_copied_must_be_allowed(network):
    ec2, made = network.lab.client("ec2"), network(**zoned(False))["resources"]
    appliance = ec2.create_network_interface(SubnetId=made["subnet/public-a"]["id"])["NetworkInterface"]
    route = {"DestinationCidrBlock": "10.9.0.0/16", "NetworkInterfaceId": appliance["NetworkInterfaceId"]}
    ec2.create_route(RouteTableId=made["route_table/a"]["id"], **route)
    [refusal] = network(**zoned(True), phase="plan")["refusals"]
    assert refusal.startswith("part/route_table/b: its subnets would lose the routes to 10.9.0.0/16 by eni-")
    network(**zoned(True), allow_delete=["part/route_table/b"])
    assert network(**zoned(True), phase="plan")["changes"] == []


def letting_in(numbers, **more):
    rules = [{"ports": [22], "peer": f"10.1.{n}.0/24", "origin": "offices", **more} for n in numbers]
    return {"security_groups": [{"key": "web", "name": "web", "description": "Web", "rules": rules}]}


def peers(lab):
    [group] = lab.client("ec2").describe_security_groups(Filters=[{"Name": "group-name", "Values": ["web"]}])[
        "SecurityGroups"
    ]
    return {one["CidrIp"]: one.get("Description") for rule in group["IpPermissions"] for one in rule["IpRanges"]}


def quota_reads(lab):
    return [one for one in lab.requests if one.params.get("QuotaCode") == GROUP_RULES]


def test_a_group_is_held_to_the_accounts_quota_which_is_read_only_above_the_usual_one(network):
    lab = network.lab
    group = network(**letting_in(range(59)))["resources"]["security_group/web"]["id"]
    theirs = {"IpProtocol": "-1", "IpRanges": [{"CidrIp": "10.2.0.0/16"}]}
    lab.client("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[theirs])
    assert quota_reads(lab) == []
    [refusal] = network(**letting_in(range(60)), phase="plan")["refusals"]
    assert "61 ingress rules (60 from offices, 1 from others), and a group may have 60" in refusal
    lab.configure(quotas={GROUP_RULES: 61})
    network(**letting_in(range(60)))
    assert len(peers(lab)) == 61
    reads = len(quota_reads(lab))
    assert (network(**letting_in(range(60)))["changed"], len(quota_reads(lab))) == (False, reads)


def test_a_swap_that_fits_only_afterwards_is_made_and_one_that_may_not_fit_loses_no_rule(network):
    lab = network.lab
    network(**letting_in(range(50)))
    [change] = network(**letting_in(range(30, 80)), phase="plan")["changes"]
    assert "has no room for 80 rules at once" in change["note"]
    network(**letting_in(range(30, 80)))
    assert peers(lab).keys() == {f"10.1.{n}.0/24" for n in range(30, 80)}

    before = peers(lab)
    lab.inject(Fault("Get.*ServiceQuota", status=403, times=None))
    plan = network(**letting_in(range(100, 161)), phase="plan")
    assert (plan["refusals"], "needs room for 61 ingress rules" in plan["changes"][0]["note"]) == ([], True)
    with pytest.raises(AssertionError, match="RulesPerSecurityGroupLimitExceeded"):
        network(**letting_in(range(100, 161)))
    assert peers(lab) == before


def test_a_rule_gets_the_tags_and_follows_its_description_and_one_that_exists_is_not_shown_as_new(network):
    ec2 = network.lab.client("ec2")
    group = network(**letting_in([1]), tags={"team": "data"})["resources"]["security_group/web"]["id"]
    rules = ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [group]}])["SecurityGroupRules"]
    assert [one["Tags"] for one in rules if not one["IsEgress"]] == [[{"Key": "team", "Value": "data"}]]
    there = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.1.2.0/24"}]}
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[there])
    network = network.having(**letting_in([1, 2], description="Offices"), tags={"team": "data"})
    [change] = network(phase="plan")["changes"]
    assert [one["field"] for one in change["fields"]] == ["rule_descriptions", "descriptions.tcp 22 from 10.1.1.0/24"]
    network(planned=[change])
    assert set(peers(network.lab).values()) == {"Offices groundwork-owner=us"}


def test_a_rule_for_a_group_that_is_not_there_is_refused(network):
    [refusal] = network(**letting_in([1], peer="sg-0123abcd"), phase="plan")["refusals"]
    assert "a rule names sg-0123abcd" in refusal


def test_an_endpoint_is_left_out_of_a_zone_that_lacks_its_service_whose_name_is_looked_up(network):
    lab, subnets = network.lab, zoned(False)["subnets"]
    lab.configure(zones_without_endpoint={"logs": [f"{REGION}a"]}, endpoint_prefix="cn.com.amazonaws")

    def placed(*keys):
        logs = {"service": "logs", "name": "logs", "subnets": list(keys)}
        return {"subnets": subnets, "endpoints": [logs, {"service": "s3", "name": "s3", "type": "Gateway"}]}

    def endpoints():
        return {
            one["ServiceName"]: one["SubnetIds"] for one in lab.client("ec2").describe_vpc_endpoints()["VpcEndpoints"]
        }

    [refusal] = network(**placed("private-a"), phase="plan")["refusals"]
    assert refusal.startswith(f"part/endpoint/logs: AWS has none in {REGION}a. Leave this endpoint out")
    plan = network(**placed("private-a", "private-b"), phase="plan")["changes"]
    assert [one["note"] for one in plan if one["name"] == "logs"] == [f"not in {REGION}a, where AWS has none"]
    made = network(**placed("private-a", "private-b"), planned=plan)["resources"]
    a, b = (made[f"subnet/private-{zone}"]["id"] for zone in "ab")
    assert endpoints() == {f"cn.com.amazonaws.{REGION}.logs": [b], f"com.amazonaws.{REGION}.s3": []}
    assert not network(**placed(a, b))["changed"]
    assert "AWS has none in" in network(**placed(a), phase="plan")["refusals"][0]
    lab.configure(zones_without_endpoint={})
    network(**placed(a, b))
    assert set(endpoints()[f"cn.com.amazonaws.{REGION}.logs"]) == {a, b}


@covers(leftovers.GuardDutyEndpoint, leftovers.GuardDutyGroup, actions="delete")
def test_a_destroy_removes_what_guardduty_made_in_a_managed_vpc_and_nowhere_else(network):
    empty = network.holdings()
    made = network(subnets=[WEB])["resources"]
    guest = network.having(owner="guest", vpc=None, vpc_id=made["vpc"]["id"])
    subnet = guest(subnets=[WEB | {"name": "guest", "cidr": "10.0.2.0/24"}])["resources"]["subnet/web"]["id"]
    endpoint, group = guard(network.lab, made["vpc"]["id"], subnet)
    plan = guest(state="absent", phase="plan")
    assert ([one["id"] for one in plan["changes"]], endpoint in plan["notices"][0]) == ([subnet], True)
    network.lab.client("ec2").delete_vpc_endpoints(VpcEndpointIds=[endpoint])
    network.lab.client("ec2").delete_security_group(GroupId=group)
    guest(state="absent")

    guard(network.lab, made["vpc"]["id"], made["subnet/web"]["id"])
    assert not network(subnets=[WEB])["changed"]
    assert network(state="absent", phase="plan")["notices"] == []
    network(state="absent")
    assert network.holdings() == empty


def their_endpoint(client, vpc, subnets, group):
    service = {"ServiceName": f"com.amazonaws.{REGION}.ssm", "VpcEndpointType": "Interface"}
    return client("ec2").create_vpc_endpoint(VpcId=vpc, SubnetIds=subnets, **service)["VpcEndpoint"]["VpcEndpointId"]


def their_database(client, vpc, subnets, group):
    client("rds").create_db_subnet_group(DBSubnetGroupName="shop", DBSubnetGroupDescription="Shop", SubnetIds=subnets)
    size = {"DBInstanceClass": "db.m6i.large", "Engine": "postgres", "AllocatedStorage": 20}
    login = {"MasterUsername": "shop", "MasterUserPassword": "a-long-password"}
    place = {"DBSubnetGroupName": "shop", "VpcSecurityGroupIds": [group], "PubliclyAccessible": False}
    client("rds").create_db_instance(DBInstanceIdentifier="shop", **size, **login, **place)
    return "the database shop"


def their_file_system(client, vpc, subnets, group):
    id_ = client("efs").create_file_system()["FileSystemId"]
    client("efs").create_mount_target(FileSystemId=id_, SubnetId=subnets[0], SecurityGroups=[group])
    return id_


def their_rule(client, vpc, subnets, group):
    theirs = client("ec2").create_security_group(GroupName="theirs", Description="Theirs", VpcId=vpc)["GroupId"]
    rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group}]}
    client("ec2").authorize_security_group_ingress(GroupId=theirs, IpPermissions=[rule])
    return theirs


def their_peering(client, vpc, subnets, group):
    other = client("ec2").create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    made = client("ec2").create_vpc_peering_connection(VpcId=other, PeerVpcId=vpc)["VpcPeeringConnection"]
    client("ec2").accept_vpc_peering_connection(VpcPeeringConnectionId=made["VpcPeeringConnectionId"])
    client("ec2").create_network_acl(VpcId=vpc)
    return made["VpcPeeringConnectionId"]


def their_subnet(client, vpc, subnets, group):
    return client("ec2").create_subnet(VpcId=vpc, CidrBlock="10.0.9.0/24")["Subnet"]["SubnetId"]


@pytest.mark.parametrize(
    "make", [their_endpoint, their_database, their_file_system, their_rule, their_peering, their_subnet]
)
def test_what_others_put_in_the_way_of_a_destroy_is_named_in_its_plan_and_is_not_waited_for(network, make):
    made = network(subnets=zoned(False)["subnets"][:2], **letting_in([1]))["resources"]
    subnets = [made[f"subnet/public-{zone}"]["id"] for zone in "ab"]
    name = make(network.lab.client, made["vpc"]["id"], subnets, made["security_group/web"]["id"])
    notices = network(state="absent", phase="plan")["notices"]
    assert [name in one for one in notices].count(True) == 1, notices
    with pytest.raises(AssertionError, match=f"it is used by .*{name}.*, which groundwork does not manage"):
        network(state="absent")


def flow_logs(lab):
    return lab.client("ec2").describe_flow_logs()["FlowLogs"]


@covers(flow_log.FlowLogMark, actions="create delete")
@covers(flow_log.FlowLog, flow_log.FlowLogGroup, flow_log.FlowLogPolicy, flow_log.FlowLogRole)
def test_a_flow_log_comes_with_its_role_and_log_group_and_is_looked_for_only_while_it_is_there(network):
    lab, logged = network.lab, {"flow_log": {"name": "shop-flow"}}
    network()
    without = network.holdings()
    lab.configure(iam_lag=0.5)
    network(**logged, planned=network(**logged, phase="plan")["changes"])
    network(flow_log={"name": "shop-flow", "retention_days": 7}, tags={"team": "data"})
    [log], [group] = flow_logs(lab), lab.client("logs").describe_log_groups()["logGroups"]
    role = lab.client("iam").get_role(RoleName="shop-flow")["Role"]
    assert (log["LogGroupName"], log["DeliverLogsPermissionArn"]) == (group["logGroupName"], role["Arn"])
    [trust] = role["AssumeRolePolicyDocument"]["Statement"]
    assert (group["retentionInDays"], trust["Condition"]) == (7, {"StringEquals": {"aws:SourceAccount": ANY}})
    assert "list part/flow_log/logs in groundwork_allow_delete" in network(phase="plan")["refusals"][0]
    network(allow_delete=["part/flow_log/logs"])
    assert network.holdings() == without
    asked = len(lab.requests)
    assert not network()["changed"]
    assert [one for one in lab.requests[asked:] if one.service != "ec2" or "FlowLog" in one.operation] == []
    network(**logged)
    network(state="absent")
    assert network.holdings() == []


def test_a_flow_log_moves_to_the_users_log_group_and_bucket_which_must_be_there(network):
    lab = network.lab
    lab.client("logs").create_log_group(logGroupName="audit")
    lab.client("s3").create_bucket(Bucket="audit")
    group, theirs = lab.client("logs").describe_log_groups()["logGroups"][0]["arn"], network.holdings()

    def to(destination, **options):
        return network(flow_log={"name": "shop-flow", "destination": destination}, **options)

    for missing in (group.replace("audit", "aud"), "arn:aws:s3:::aud/vpc"):
        assert "does not exist" in to(missing, phase="plan")["refusals"][0]
    to(group)
    [policy] = lab.client("iam").list_attached_role_policies(RoleName="shop-flow")["AttachedPolicies"]
    document = lab.client("iam").get_policy_version(PolicyArn=policy["PolicyArn"], VersionId="v1")["PolicyVersion"]
    assert document["Document"]["Statement"][0]["Resource"].endswith(":log-group:audit:*")
    assert [one["LogGroupName"] for one in flow_logs(lab)] == ["audit"]
    to("arn:aws:s3:::audit/vpc/")
    assert [one["LogDestination"] for one in flow_logs(lab)] == ["arn:aws:s3:::audit/vpc/"]
    assert not to("arn:aws:s3:::audit/vpc/")["changed"]
    assert [one for one in network.holdings() if one.startswith(("role", "policy"))] == []
    network(state="absent")
    assert network.holdings() == theirs


def test_the_options_come_and_go_though_replies_are_lost(network):
    pods = {"key": "pod", "name": "pod", "cidr": "100.64.0.0/18", "zone": f"{REGION}a"}
    more = {"blocks": [{"key": "pod", "cidr": "100.64.0.0/16"}], "flow_log": {"name": "shop-flow"}}
    network(**zoned(False))
    before = network.holdings()
    for operation in ("AssociateVpcCidrBlock", "DisassociateVpcCidrBlock", "CreateFlowLogs", "DeleteFlowLogs"):
        network.lab.inject(Fault(operation, lose_reply=True))
    network.lab.inject(Fault("ReplaceRouteTableAssociation", lose_reply=True))
    full = zoned(True) | more | {"subnets": [*zoned(True)["subnets"], pods]}
    network(**full)
    assert (network(**full, phase="plan")["changes"], len(flow_logs(network.lab))) == ([], 1)
    network(**zoned(False), allow_delete=["part/flow_log/logs"])
    assert network.holdings() == before


def test_a_bucket_whose_policy_aws_would_overwrite_gets_no_flow_log(network):
    s3, logged = network.lab.client("s3"), {"flow_log": {"name": "shop-flow", "destination": "arn:aws:s3:::audit/vpc"}}
    s3.create_bucket(Bucket="audit")

    def plan_with(principal):
        statement = {"Effect": "Allow", "Principal": principal, "Action": "s3:PutObject", "Resource": "*"}
        s3.put_bucket_policy(Bucket="audit", Policy=json.dumps({"Statement": [statement]}))
        return network(**logged, phase="plan")

    assert "AWS would overwrite" in plan_with({"Service": "cloudtrail.amazonaws.com"})["refusals"][0]
    assert plan_with({"Service": "delivery.logs.amazonaws.com"})["refusals"] == []
    network.lab.inject(Fault("GetBucketPolicy", status=403, times=None))
    assert plan_with({"Service": "cloudtrail.amazonaws.com"})["refusals"] == []


@pytest.mark.parametrize(
    "description",
    [
        "Mount target fsmt-0123456789abcdef0 for file system fs-0123456789abcdef0",
        "EFS mount target for fs-0123456789abcdef0 (fsmt-0123456789abcdef0)",
        "FSx interface of fs-0123456789abcdef0",
    ],
)
def test_the_interface_of_a_file_system_that_has_gone_is_not_in_the_way(network, description):
    def lingering(reply):
        held = {"NetworkInterfaceId": "eni-1", "Status": "in-use", "RequesterManaged": True, "Description": description}
        reply["NetworkInterfaces"] = [held]

    network()
    network.lab.inject(Fault("DescribeNetworkInterfaces", rewrite=lingering, times=None))
    network.lab.inject(Fault("DeleteVpc", code="DependencyViolation"))
    assert network(state="absent")["notices"] == []


def test_a_clusters_nodes_are_in_the_way_unless_the_stack_ends_them(network):
    lab, network = network.lab, network.having(clusters=["shop"])
    subnet = network(subnets=[WEB])["resources"]["subnet/web"]["id"]
    nodes = {name: an_instance(lab, subnet) for name in ("eks:cluster-name", "eks:eks-cluster-name")}
    for name, node in nodes.items():
        lab.client("ec2").create_tags(Resources=[node], Tags=[{"Key": name, "Value": "shop"}])
    [notice] = network(state="absent", phase="plan")["notices"]
    assert nodes["eks:eks-cluster-name"] in notice
    ours = [{"Key": "groundwork-owner", "Value": "us"}]
    lab.client("iam").create_instance_profile(InstanceProfileName="shop-karpenter", Tags=ours)
    assert network(state="absent", phase="plan")["notices"] == []
