---
- name: The NFS server and the jump VM
  groundwork.platform.aws_instances:
    part: vms
    wanted: "{{ aws_instances_wanted | default({}) }}"
  register: aws_instances_result
