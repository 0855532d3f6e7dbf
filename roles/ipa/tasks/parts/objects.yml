---
- name: Secrets, accounts and storage in the cluster
  module_defaults:
    groundwork.platform.kube_objects: >-
      {{ __ipa_in_cluster | combine(__ipa_settings | groundwork.platform.ipa_objects(__ipa_known, __ipa_given_secrets)) }}
  groundwork.platform.kube_objects:
    part: objects
    shared_storage_class: gp2
  register: __ipa_objects
