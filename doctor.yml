---
- name: Check inputs, tools, credentials and reach
  ansible.builtin.import_playbook: playbooks/doctor.yml
