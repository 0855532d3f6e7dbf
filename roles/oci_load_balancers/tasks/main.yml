---
- name: Load balancers
  groundwork.platform.oci_load_balancers:
    part: load_balancers
    load_balancers: "{{ oci_load_balancers_wanted.load_balancers | default(omit) }}"
  register: oci_load_balancers_result
