---
- name: Check that awx.awx is installed
  block:
    # With no endpoint it sends nothing. A plugin that is missing is the one error that can't be ignored.
    - name: Load its lookup
      ansible.builtin.assert:
        that: query('awx.awx.controller_api', errors='ignore') is defined
        quiet: true
  rescue:
    - name: Say how to get it
      ansible.builtin.fail:
        msg: "The collection awx.awx is missing. Install it with: ansible-galaxy collection install awx.awx"

# Not imported, or a missing collection would stop Ansible before the check.
- name: Set the controller up
  ansible.builtin.include_tasks: controller.yml
