---
- name: Plan, build, change or repair
  ansible.builtin.import_playbook: playbooks/site.yml
