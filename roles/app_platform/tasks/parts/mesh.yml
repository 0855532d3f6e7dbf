---
- name: The mesh's policy, the gateways' objects, routes and monitors
  module_defaults:
    groundwork.platform.kube_objects: >-
      {{ __app_platform_settings | groundwork.platform.app_platform_mesh(__app_platform_known) }}
  groundwork.platform.kube_objects:
    part: mesh
  register: __app_platform_mesh
