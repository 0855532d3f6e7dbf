---
- name: Destroy what was built, and stop the lab
  hosts: all
  gather_facts: false
  vars_files: [vars/lab.yml]
  vars:
    groundwork_confirm_destroy: "{{ inventory_hostname }}"
  tasks:
    - name: Clean up, if there is a lab
      when: (scratch ~ '/lab/env.json') is file
      block:
        - name: Destroy the host's stacks
          ansible.builtin.import_role:
            name: groundwork.platform.groundwork
            tasks_from: destroy
          environment: "{{ lab_env }}"

        - name: Check that the lab is empty
          ansible.builtin.assert:
            that: lab_holds == {}
      always:
        - name: Stop the lab
          ansible.builtin.command:
            argv: ["{{ ansible_playbook_python }}", -m, tests.lab, down, --dir, "{{ scratch }}/lab"]
            chdir: "{{ project }}"
          changed_when: true
