---
- name: Dynamic groups and policies
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_iam_wanted | default({}) }}"
  groundwork.platform.oci_iam:
    part: iam
  register: oci_iam_result
