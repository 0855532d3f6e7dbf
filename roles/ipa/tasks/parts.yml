---
- name: Go through the parts that have something to do
  ansible.builtin.include_tasks:
    file: "parts/{{ __ipa_step.split()[0] }}.yml"
    apply:
      # The plan is shown once, whole.
      diff: false
  loop: "{{ __ipa_steps[__groundwork_pass] | select('in', __ipa_due + __ipa_due | map('regex_replace', '$', ' start')) }}"
  loop_control:
    loop_var: __ipa_step
    # Or Ansible would merge the lists of several hosts, and lose their order.
    extended: true
