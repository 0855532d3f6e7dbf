---
- name: Secrets in Vault
  module_defaults:
    groundwork.platform.vault_secrets: >-
      {{ __ipa_in_vault | combine(__ipa_settings | groundwork.platform.ipa_vault_secrets(__ipa_known)) }}
  groundwork.platform.vault_secrets:
    part: secrets
  register: __ipa_secrets
