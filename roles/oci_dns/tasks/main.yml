---
- name: DNS zone and records
  groundwork.platform.oci_dns:
    part: dns
    zone: "{{ oci_dns_wanted.zone | default(omit) }}"
    zone_id: "{{ oci_dns_wanted.zone_id | default(omit) }}"
    private: "{{ oci_dns_wanted.private | default(omit) }}"
    vcn_id: "{{ oci_dns_wanted.vcn_id | default(omit) }}"
    records: "{{ oci_dns_wanted.records | default(omit) }}"
  register: oci_dns_result
