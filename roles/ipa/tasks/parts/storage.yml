---
- name: EFS and Lustre
  module_defaults:
    groundwork.platform.aws_storage: "{{ __ipa_shared | combine(__ipa_aws, __ipa_aws_sign_in) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_storage(__ipa_known) }}"
  groundwork.platform.aws_storage:
    efs: "{{ __ipa_wanted.efs | default(omit) }}"
    lustre: "{{ __ipa_wanted.lustre | default([]) }}"
    ontap: []
    manage_access_points: true
  register: __ipa_storage
