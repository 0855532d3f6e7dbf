---
- name: Namespaces, quotas, rights and Secrets
  vars:
    __app_platform_wanted: "{{ __app_platform_settings | groundwork.platform.app_platform_basics(__app_platform_known, __app_platform_secrets) }}"
  groundwork.platform.kube_objects:
    objects: "{{ __app_platform_wanted.objects | default(omit) }}"
    ready: "{{ __app_platform_wanted.ready | default(omit) }}"
  register: __app_platform_basics
