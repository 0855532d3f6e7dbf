---
- name: Instance configurations and pools
  groundwork.platform.oci_instance_pools:
    part: nodes
    wanted: "{{ oci_instance_pools_wanted | default({}) }}"
    cluster: "{{ oci_instance_pools_cluster | default(omit, true) }}"
  register: oci_instance_pools_result
