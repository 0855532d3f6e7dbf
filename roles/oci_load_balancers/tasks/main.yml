---
- name: Load balancers
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_load_balancers_wanted | default({}) }}"
  groundwork.platform.oci_load_balancers:
    part: load_balancers
  register: oci_load_balancers_result
