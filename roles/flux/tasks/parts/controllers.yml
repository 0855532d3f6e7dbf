---
- name: The controllers, and their sync
  # With nothing built, the plan has a refusal that says why.
  when: __groundwork_state == 'absent' or 'objects' in __flux_git
  module_defaults:
    groundwork.platform.flux_controllers: "{{ __flux_in_cluster }}"
  groundwork.platform.flux_controllers:
    part: controllers
    path: "{{ __flux_settings.path }}"
    url: "{{ __flux_settings.git_url if __flux_settings.delete_git_manifests else omit }}"
    branch: "{{ __flux_settings.git_branch if __flux_settings.delete_git_manifests else omit }}"
    objects: "{{ __flux_git.objects | default(omit) }}"
    refresh: "{{ __flux_refresh }}"
  register: __flux_controllers
