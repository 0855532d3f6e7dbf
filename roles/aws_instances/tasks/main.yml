---
- name: The NFS server and the jump VM
  module_defaults:
    group/groundwork.platform.wanted: "{{ aws_instances_wanted | default({}) }}"
  groundwork.platform.aws_instances:
    part: vms
  register: aws_instances_result
