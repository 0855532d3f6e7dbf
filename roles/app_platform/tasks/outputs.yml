---
- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
    rolespec_validate: false
  vars:
    __groundwork_outputs: "{{ __app_platform_settings | groundwork.platform.app_platform_results(__app_platform_known) }}"
