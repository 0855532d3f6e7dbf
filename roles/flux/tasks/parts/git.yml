---
- name: Flux's files in Git
  # A Flux that is not ours would delete itself if its files went.
  when: __groundwork_state == 'present' or (__flux_settings.delete_git_manifests and not __flux_objects.facts.foreign)
  module_defaults:
    groundwork.platform.flux_files: "{{ __flux_in_git | combine(__flux_wanted_files) }}"
  groundwork.platform.flux_files:
    part: git
    path: "{{ __flux_settings.path }}"
  register: __flux_git
