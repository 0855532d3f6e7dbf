---
- name: Namespaces, quotas, rights and Secrets
  module_defaults:
    groundwork.platform.kube_objects: >-
      {{ __app_platform_settings | groundwork.platform.app_platform_basics(__app_platform_known, __app_platform_secrets) }}
  groundwork.platform.kube_objects:
    part: basics
  register: __app_platform_basics
