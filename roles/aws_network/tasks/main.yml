---
- name: VPC, subnets, gateways, routes, security groups and endpoints
  groundwork.platform.aws_network:
    part: network
    wanted: "{{ aws_network_wanted | default({}) }}"
  register: aws_network_result
