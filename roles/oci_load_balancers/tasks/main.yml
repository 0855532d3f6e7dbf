---
- name: Load balancers
  groundwork.platform.oci_load_balancers:
    part: load_balancers
    wanted: "{{ oci_load_balancers_wanted | default({}) }}"
  register: oci_load_balancers_result
