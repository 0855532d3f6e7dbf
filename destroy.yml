---
- name: Remove the hosts named in groundwork_confirm_destroy
  ansible.builtin.import_playbook: playbooks/destroy.yml
