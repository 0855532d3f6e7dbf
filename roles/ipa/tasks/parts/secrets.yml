---
- name: Secrets in Vault
  module_defaults:
    groundwork.platform.vault_secrets: "{{ __ipa_shared | combine(lookup('groundwork.platform.secret_input', 'ipa', 'vault_connection')) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_vault_secrets(__ipa_known) }}"
  groundwork.platform.vault_secrets:
    reads: "{{ __ipa_wanted.reads | default(omit) }}"
    generated: "{{ __ipa_wanted.generated | default(omit) }}"
  register: __ipa_secrets
