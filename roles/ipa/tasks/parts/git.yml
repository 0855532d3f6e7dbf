---
- name: Files in Git
  module_defaults:
    groundwork.platform.git_files: "{{ __ipa_shared | combine(lookup('groundwork.platform.secret_input', 'ipa', 'git_connection')) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_files(__ipa_known, __ipa_given_secrets) }}"
  groundwork.platform.git_files:
    files: "{{ __ipa_wanted.files | default(omit) }}"
    overwrite: "{{ __ipa_wanted.overwrite | default(omit) }}"
    phase: "{{ 'all' if __groundwork_pass == 'apply' else __groundwork_pass }}"
  register: __ipa_git
