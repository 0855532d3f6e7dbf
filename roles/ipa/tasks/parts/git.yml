---
- name: Files in Git
  module_defaults:
    groundwork.platform.git_files: >-
      {{ __ipa_in_git | combine(__ipa_settings | groundwork.platform.ipa_files(__ipa_known, __ipa_given_secrets)) }}
  groundwork.platform.git_files:
    part: git
    phase: "{{ 'all' if __groundwork_pass == 'apply' else __groundwork_pass }}"
  register: __ipa_git
