---
- name: Bring each host's stacks to what its inputs say
  hosts: all
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Run the stacks that the host's groups choose
      ansible.builtin.import_role:
        name: groundwork.platform.groundwork
        rolespec_validate: false
