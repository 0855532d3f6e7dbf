"""What others make in a cluster's VPC, and a destroy must remove."""

from lab.aws import REGION


def guard(lab, vpc, subnet):
    """As Runtime Monitoring does."""
    ec2, tags = lab.client("ec2"), [{"Key": "GuardDutyManaged", "Value": "true"}]

    def tagged(kind):
        return {"VpcId": vpc, "TagSpecifications": [{"ResourceType": kind, "Tags": tags}]}

    name = f"GuardDutyManagedSecurityGroup-{vpc}"
    group = ec2.create_security_group(GroupName=name, Description="GuardDuty", **tagged("security-group"))["GroupId"]
    service = {"ServiceName": f"com.amazonaws.{REGION}.guardduty-data", "VpcEndpointType": "Interface"}
    made = ec2.create_vpc_endpoint(SubnetIds=[subnet], SecurityGroupIds=[group], **service, **tagged("vpc-endpoint"))
    return made["VpcEndpoint"]["VpcEndpointId"], group


def serve(lab, vpc, subnet, cluster):
    """As Kubernetes does for its Services."""
    client, subnets = lab.client, [subnet]
    tags = [{"Key": f"kubernetes.io/cluster/{cluster}", "Value": "owned"}]
    listener = {"Protocol": "TCP", "LoadBalancerPort": 80, "InstancePort": 30080}
    client("elb").create_load_balancer(LoadBalancerName="old", Listeners=[listener], Subnets=subnets, Tags=tags)
    client("elbv2").create_load_balancer(Name="new", Type="network", Scheme="internal", Subnets=subnets, Tags=tags)
    client("elbv2").create_target_group(Name="web", Protocol="TCP", Port=80, VpcId=vpc, Tags=tags)
    specifications = [{"ResourceType": "security-group", "Tags": tags}]
    client("ec2").create_security_group(
        GroupName="k8s-elb-old", Description="Service", VpcId=vpc, TagSpecifications=specifications
    )
