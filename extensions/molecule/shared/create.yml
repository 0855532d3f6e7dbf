---
- name: Start an empty lab
  hosts: localhost
  gather_facts: false
  vars_files: [vars/lab.yml]
  tasks:
    - name: Start it
      ansible.builtin.command:
        argv: "{{ [ansible_playbook_python, '-m', 'lab', 'up', '--dir', scratch ~ '/lab'] + (['--only'] + parts if parts else []) }}"
        chdir: "{{ project }}"
      changed_when: true
      vars:
        parts: "{{ lookup('ansible.builtin.env', 'LAB_ONLY') | split }}"
