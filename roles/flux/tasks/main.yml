---
- name: Run this stack alone
  ansible.builtin.include_role:
    name: groundwork.platform.groundwork
    rolespec_validate: false
  vars:
    __groundwork_stacks: [flux]
