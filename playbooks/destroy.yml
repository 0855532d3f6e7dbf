---
- name: Remove the stacks of the hosts named in groundwork_confirm_destroy
  hosts: all
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Run the stacks that the host's groups choose, wanting nothing
      ansible.builtin.import_role:
        name: groundwork.platform.groundwork
        tasks_from: destroy
