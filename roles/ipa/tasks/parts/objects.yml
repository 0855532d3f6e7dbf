---
- name: Secrets, accounts and storage in the cluster
  module_defaults:
    groundwork.platform.kube_objects: "{{ __ipa_shared | combine(__ipa_kube, __ipa_cluster) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_objects(__ipa_known, __ipa_given_secrets) }}"
  groundwork.platform.kube_objects:
    objects: "{{ __ipa_wanted.objects | default(omit) }}"
    ready: "{{ __ipa_wanted.ready | default(omit) }}"
    requires: "{{ __ipa_wanted.requires | default(omit) }}"
    shared_storage_class: gp2
  register: __ipa_objects
