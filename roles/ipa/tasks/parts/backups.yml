---
- name: The key and the backup bucket
  module_defaults:
    groundwork.platform.aws_buckets: >-
      {{ __ipa_in_aws | combine(__ipa_settings | groundwork.platform.ipa_backups(__ipa_known)) }}
  groundwork.platform.aws_buckets:
    part: backups
  register: __ipa_backups
