---
- name: Go through the parts that have something to do
  ansible.builtin.include_tasks:
    file: "parts/{{ __flux_step }}.yml"
    apply:
      # The plan is shown once, whole.
      diff: false
  loop: "{{ __flux_steps[__groundwork_pass] }}"
  loop_control:
    loop_var: __flux_step
    # Or Ansible would merge the lists of several hosts, and lose their order.
    extended: true
