---
- name: VCN, gateways, routes, rules and subnets
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_network_wanted | default({}) }}"
  groundwork.platform.oci_network:
    part: network
  register: oci_network_result
