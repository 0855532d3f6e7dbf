---
- name: Plan and prune, wanting nothing
  ansible.builtin.import_tasks: main.yml
  vars:
    __groundwork_destroy: true
