---
- name: Dynamic groups and policies
  groundwork.platform.oci_iam:
    part: iam
    wanted: "{{ oci_iam_wanted | default({}) }}"
  register: oci_iam_result
