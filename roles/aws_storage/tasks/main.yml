---
- name: EFS and ONTAP
  module_defaults:
    group/groundwork.platform.wanted: "{{ aws_storage_wanted | default({}) }}"
  groundwork.platform.aws_storage:
    part: storage
  register: aws_storage_result
