---
- name: The key and the backup bucket
  module_defaults:
    groundwork.platform.aws_buckets: "{{ __ipa_shared | combine(__ipa_aws, __ipa_aws_sign_in) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_backups(__ipa_known) }}"
  groundwork.platform.aws_buckets:
    keys: "{{ __ipa_wanted['keys'] if __ipa_wanted else omit }}"
    buckets: "{{ __ipa_wanted.buckets | default(omit) }}"
  register: __ipa_backups
