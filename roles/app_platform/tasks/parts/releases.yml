---
- name: Istio, the gateways, Kiali and Argo Workflows
  vars:
    __app_platform_wanted: "{{ __app_platform_settings | groundwork.platform.app_platform_releases(__app_platform_known, __app_platform_secrets) }}"
  groundwork.platform.helm_releases:
    releases: "{{ __app_platform_wanted.releases | default(omit) }}"
    coming_namespaces: "{{ __app_platform_wanted.coming_namespaces | default(omit) }}"
    binary_path: "{{ __groundwork_inputs.run.helm_binary }}"
  register: __app_platform_releases
