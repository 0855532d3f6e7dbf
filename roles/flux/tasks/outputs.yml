---
- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
    rolespec_validate: false
  vars:
    __groundwork_outputs: "{{ __flux_settings | groundwork.platform.flux_results(__flux_git) }}"
