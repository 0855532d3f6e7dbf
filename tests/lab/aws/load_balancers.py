"""Load balancers are moto's. Here they get interfaces, which outlast them for a while as on AWS."""

from . import interfaces
from .account import Account, handles
from .wire import Json


def _plug(aws: Account, owner: str, name: str, params: Json) -> None:
    subnets = params.get("Subnets") or [each["SubnetId"] for each in params.get("SubnetMappings", [])]
    kind = "network_load_balancer" if params.get("Type") == "network" else "interface"
    aws.state.changes.pop(owner, None)
    public = params.get("Scheme") != "internal"
    interfaces.plug(aws, owner, subnets, params.get("SecurityGroups", []), f"ELB {name}", kind=kind, public=public)


@handles("elb")
def create_load_balancer(aws: Account, params: Json) -> Json:
    if subnets := interfaces.subnets(aws, params.get("Subnets", []), "SubnetNotFound"):  # moto would make a group.
        groups = params.get("SecurityGroups", [])
        params["SecurityGroups"] = interfaces.check_groups(aws, groups, subnets[0].vpc_id, "InvalidSecurityGroup")
    result = aws.moto.call("elb", "CreateLoadBalancer", params)
    _plug(aws, f"elb/{params['LoadBalancerName']}", params["LoadBalancerName"], params)
    return result


@handles("elb")
def delete_load_balancer(aws: Account, params: Json) -> Json:
    result = aws.moto.call("elb", "DeleteLoadBalancer", params)
    owner = f"elb/{params['LoadBalancerName']}"
    aws.begin(owner, "load_balancer_delete", interfaces.unplug, owner)
    return result


@handles("elbv2", "create_load_balancer")
def create_v2(aws: Account, params: Json) -> Json:
    result = aws.moto.call("elbv2", "CreateLoadBalancer", params)
    arn = result["LoadBalancers"][0]["LoadBalancerArn"]
    kind = "net" if params.get("Type") == "network" else "app"
    _plug(aws, arn, f"{kind}/{params['Name']}/{arn.rpartition('/')[2]}", params)
    return result


@handles("elbv2", "delete_load_balancer")
def delete_v2(aws: Account, params: Json) -> Json:
    result = aws.moto.call("elbv2", "DeleteLoadBalancer", params)
    aws.begin(params["LoadBalancerArn"], "load_balancer_delete", interfaces.unplug, params["LoadBalancerArn"])
    return result
