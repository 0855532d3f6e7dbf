---
- name: The mesh's policy, the gateways' objects, routes and monitors
  vars:
    __app_platform_wanted: "{{ __app_platform_settings | groundwork.platform.app_platform_mesh(__app_platform_known) }}"
  groundwork.platform.kube_objects:
    objects: "{{ __app_platform_wanted.objects | default(omit) }}"
  register: __app_platform_mesh
