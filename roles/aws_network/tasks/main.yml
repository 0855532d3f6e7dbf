---
- name: VPC, subnets, gateways, routes, security groups and endpoints
  groundwork.platform.aws_network:
    part: network
    vpc: "{{ aws_network_wanted.vpc | default(omit) }}"
    vpc_id: "{{ aws_network_wanted.vpc_id | default(omit) }}"
    subnets: "{{ aws_network_wanted.subnets | default(omit) }}"
    internet_gateway: "{{ aws_network_wanted.internet_gateway | default(omit) }}"
    nat_gateway: "{{ aws_network_wanted.nat_gateway | default(omit) }}"
    route_tables: "{{ aws_network_wanted.route_tables | default(omit) }}"
    security_groups: "{{ aws_network_wanted.security_groups | default(omit) }}"
    endpoints: "{{ aws_network_wanted.endpoints | default(omit) }}"
    clusters: "{{ aws_network_wanted.clusters | default(omit) }}"
  register: aws_network_result
