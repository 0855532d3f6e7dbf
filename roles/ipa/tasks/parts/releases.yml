---
- name: Releases
  module_defaults:
    groundwork.platform.helm_releases: "{{ __ipa_shared | combine(__ipa_kube, __ipa_cluster) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_releases(__ipa_known, __ipa_given_secrets) }}"
  groundwork.platform.helm_releases:
    releases: "{{ __ipa_wanted.releases | default(omit) }}"
    binary_path: "{{ __groundwork_inputs.run.helm_binary }}"
  register: __ipa_releases
