---
- name: EFS and Lustre
  module_defaults:
    groundwork.platform.aws_storage: >-
      {{ __ipa_in_aws | combine({'lustre': []}, __ipa_settings | groundwork.platform.ipa_storage(__ipa_known)) }}
  groundwork.platform.aws_storage:
    part: storage
    ontap: []
    manage_access_points: true
  register: __ipa_storage
