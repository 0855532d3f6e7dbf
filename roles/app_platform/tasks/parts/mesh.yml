---
- name: The mesh's policy, the gateways' objects, routes and monitors
  groundwork.platform.kube_objects:
    part: mesh
    wanted: >-
      {{ __app_platform_settings | groundwork.platform.app_platform_mesh(__app_platform_known) }}
  register: __app_platform_mesh
