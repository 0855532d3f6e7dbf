---
- name: Instance configurations and pools
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_instance_pools_wanted | default({}) }}"
  groundwork.platform.oci_instance_pools:
    part: nodes
    cluster: "{{ oci_instance_pools_cluster | default(omit, true) }}"
  register: oci_instance_pools_result
