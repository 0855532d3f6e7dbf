---
- name: The cluster, its project and its application in Argo CD
  module_defaults:
    groundwork.platform.argocd_objects: >-
      {{ __ipa_in_cluster | combine(__ipa_settings | groundwork.platform.ipa_deployment(__ipa_known)) }}
  groundwork.platform.argocd_objects:
    part: argocd
    kubeconfig: "{{ __ipa_settings.argo_kubeconfig or __groundwork_cluster.kubeconfig }}"
    context: "{{ __ipa_settings.argo_kube_context if __ipa_settings.argo_kubeconfig else __groundwork_cluster.context }}"
    namespace: "{{ __ipa_settings.argo_namespace }}"
    target: "{{ __groundwork_cluster }}"
    refresh: "{{ __ipa_commits }}"
    revision: "{{ __ipa_git.own_commit | default(none) }}"
  register: __ipa_argocd
