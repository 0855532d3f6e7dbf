---
- name: Go through the parts that have something to do
  ansible.builtin.include_tasks:
    file: "parts/{{ __app_platform_step }}.yml"
    apply:
      # The plan is shown once, whole.
      diff: false
      module_defaults:
        group/groundwork.platform.kube: "{{ dict(__groundwork_kube_options, owner='app_platform') }}"
  loop: "{{ __app_platform_steps[__groundwork_pass] | select('in', __app_platform_due) }}"
  loop_control:
    loop_var: __app_platform_step
    # Or Ansible would merge the lists of several hosts, and lose their order.
    extended: true

- name: Look again, for the gateways' addresses
  when: __groundwork_pass == 'apply' and 'releases' in __app_platform_due
  ansible.builtin.include_tasks: look.yml
