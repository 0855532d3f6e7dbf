---
- name: What the nodes may do
  module_defaults:
    groundwork.platform.aws_role_policies: >-
      {{ __ipa_in_aws | combine(__ipa_settings | groundwork.platform.ipa_policies(__ipa_known)) }}
  groundwork.platform.aws_role_policies:
    part: policies
    name_prefix: "{{ __ipa_settings.full_name }}-ipa-"
  register: __ipa_policies
