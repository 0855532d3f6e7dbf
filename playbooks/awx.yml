---
- name: Set an AWX controller up to run this collection
  hosts: localhost
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Make the project, templates, schedule and workflow
      ansible.builtin.import_role:
        name: groundwork.platform.awx_setup
