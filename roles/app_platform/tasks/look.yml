---
- name: Look at the cluster
  module_defaults:
    groundwork.platform.kube_cluster_info: "{{ __app_platform_cluster }}"
  vars:
    __app_platform_wanted: "{{ __app_platform_settings | groundwork.platform.app_platform_questions({}) }}"
  groundwork.platform.kube_cluster_info:
    resources: "{{ __app_platform_wanted.resources }}"
    objects: "{{ __app_platform_wanted.objects }}"
  register: __app_platform_look
