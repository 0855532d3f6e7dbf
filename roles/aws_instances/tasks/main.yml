---
- name: The NFS server and the jump VM
  groundwork.platform.aws_instances:
    part: vms
    instances: "{{ aws_instances_wanted.instances | default(omit) }}"
  register: aws_instances_result
