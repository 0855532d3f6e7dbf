---
- name: EFS and ONTAP
  groundwork.platform.aws_storage:
    part: storage
    wanted: "{{ aws_storage_wanted | default({}) }}"
  register: aws_storage_result
