---
- name: The cluster, its project and its application in Argo CD
  module_defaults:
    groundwork.platform.argocd_objects: "{{ __ipa_shared | combine(__ipa_kube) }}"
  vars:
    __ipa_wanted: "{{ __ipa_settings | groundwork.platform.ipa_deployment(__ipa_known) }}"
  groundwork.platform.argocd_objects:
    kubeconfig: "{{ __ipa_settings.argo_kubeconfig or __ipa_cluster.kubeconfig }}"
    context: "{{ __ipa_settings.argo_kube_context if __ipa_settings.argo_kubeconfig else __ipa_cluster.context }}"
    namespace: "{{ __ipa_settings.argo_namespace }}"
    target: "{{ __ipa_cluster }}"
    objects: "{{ __ipa_wanted.objects | default(omit) }}"
    registration: "{{ __ipa_wanted.registration | default(omit) }}"
    refresh: "{{ __ipa_commits }}"
    revision: "{{ __ipa_git.own_commit | default(none) }}"
  register: __ipa_argocd
