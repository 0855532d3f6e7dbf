---
- name: DNS zone and records
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_dns_wanted | default({}) }}"
  groundwork.platform.oci_dns:
    part: dns
  register: oci_dns_result
