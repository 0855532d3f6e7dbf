---
- name: EFS and ONTAP
  groundwork.platform.aws_storage:
    part: storage
    efs: "{{ aws_storage_wanted.efs | default(omit) }}"
    ontap: "{{ aws_storage_wanted.ontap | default(omit) }}"
    caller_policy: "{{ aws_storage_wanted.caller_policy | default(omit) }}"
  register: aws_storage_result
