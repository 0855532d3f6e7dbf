---
- name: Converge
  hosts: all
  gather_facts: false
  vars_files: [../shared/vars/lab.yml]
  environment: "{{ lab_env }}"
  roles:
    - groundwork.platform.flux
