---
- name: Look at the cluster
  module_defaults:
    groundwork.platform.kube_cluster_info: >-
      {{ __groundwork_cluster | combine(__app_platform_settings | groundwork.platform.app_platform_questions({})) }}
  groundwork.platform.kube_cluster_info:
    owner: app_platform
  register: __app_platform_look
