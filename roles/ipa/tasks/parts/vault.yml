---
- name: The secrets operator's login to Vault
  module_defaults:
    groundwork.platform.vault_kubernetes_auth: "{{ __ipa_shared | combine(lookup('groundwork.platform.secret_input', 'ipa', 'vault_connection')) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_vault_auth(__ipa_known) }}"
  groundwork.platform.vault_kubernetes_auth:
    name: "{{ __ipa_wanted.name }}"
    enabled: "{{ __ipa_wanted.enabled | default(omit) }}"
    kubernetes_host: "{{ __ipa_wanted.kubernetes_host | default(omit) }}"
    reviewer: "{{ __ipa_wanted.reviewer | combine(__ipa_cluster) if 'reviewer' in __ipa_wanted else omit }}"
    policy: "{{ __ipa_wanted.policy | default(omit) }}"
    role: "{{ __ipa_wanted.role | default(omit) }}"
  register: __ipa_vault
