---
- name: What the nodes may do
  module_defaults:
    groundwork.platform.aws_role_policies: "{{ __ipa_shared | combine(__ipa_aws, __ipa_aws_sign_in) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_policies(__ipa_known) }}"
  groundwork.platform.aws_role_policies:
    policies: "{{ __ipa_wanted.policies | default(omit) }}"
    name_prefix: "{{ __ipa_settings.full_name }}-ipa-"
  register: __ipa_policies
