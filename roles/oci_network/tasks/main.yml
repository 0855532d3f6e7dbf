---
- name: VCN, gateways, routes, rules and subnets
  groundwork.platform.oci_network:
    part: network
    wanted: "{{ oci_network_wanted | default({}) }}"
  register: oci_network_result
