---
- name: Namespaces, quotas, rights and Secrets
  groundwork.platform.kube_objects:
    part: basics
    wanted: >-
      {{ __app_platform_settings | groundwork.platform.app_platform_basics(__app_platform_known, __app_platform_secrets) }}
  register: __app_platform_basics
