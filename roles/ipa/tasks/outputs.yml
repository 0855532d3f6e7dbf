---
- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
    rolespec_validate: false
  vars:
    __groundwork_outputs: "{{ __ipa_settings | groundwork.platform.ipa_results(__ipa_known) }}"
    __groundwork_handed_over: "{{ __ipa_settings | groundwork.platform.ipa_secret_results(__ipa_known) }}"
