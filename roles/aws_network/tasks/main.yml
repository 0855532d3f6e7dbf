---
- name: VPC, subnets, gateways, routes, security groups and endpoints
  module_defaults:
    group/groundwork.platform.wanted: "{{ aws_network_wanted | default({}) }}"
  groundwork.platform.aws_network:
    part: network
  register: aws_network_result
