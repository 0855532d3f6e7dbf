---
- name: The secrets operator's login to Vault
  module_defaults:
    groundwork.platform.vault_kubernetes_auth: "{{ __ipa_in_vault | combine(__ipa_wanted) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_vault_auth(__ipa_known) }}"
  groundwork.platform.vault_kubernetes_auth:
    part: vault
    reviewer: "{{ __ipa_wanted.reviewer | combine(__groundwork_cluster) if 'reviewer' in __ipa_wanted else omit }}"
  register: __ipa_vault
