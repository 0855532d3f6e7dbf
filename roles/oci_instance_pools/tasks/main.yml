---
- name: Instance configurations and pools
  groundwork.platform.oci_instance_pools:
    part: nodes
    pools: "{{ oci_instance_pools_wanted.pools | default(omit) }}"
  register: oci_instance_pools_result
