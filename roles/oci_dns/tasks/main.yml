---
- name: DNS zone and records
  groundwork.platform.oci_dns:
    part: dns
    wanted: "{{ oci_dns_wanted | default({}) }}"
  register: oci_dns_result
