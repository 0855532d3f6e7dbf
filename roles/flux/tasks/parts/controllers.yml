---
- name: The controllers, and their sync
  # With nothing built, the plan has a refusal that says why.
  when: __groundwork_state == 'absent' or 'objects' in __flux_git
  module_defaults:
    groundwork.platform.flux_controllers: "{{ __flux_shared | combine(__flux_cluster) }}"
  groundwork.platform.flux_controllers:
    part: controllers
    path: "{{ __flux_settings.path }}"
    objects: "{{ __flux_git.objects | default(omit) }}"
    refresh: "{{ __flux_refresh }}"
  register: __flux_controllers
