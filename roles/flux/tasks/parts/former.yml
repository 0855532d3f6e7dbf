---
# Until the uninstall, the cluster still tells a later run which path it had.
- name: Clear the path that Flux leaves
  when: __flux_leaves is not none
  module_defaults:
    groundwork.platform.flux_controllers: "{{ __flux_in_cluster }}"
    groundwork.platform.flux_files: "{{ __flux_in_git }}"
  block:
    - name: Stop the controllers, which must not see their files go
      when: __groundwork_pass == 'apply'
      groundwork.platform.flux_controllers:
        part: controllers
        path: "{{ __flux_settings.path }}"
        objects: "{{ __flux_git.objects }}"
        only_stop: true

    - name: Flux's former files in Git
      groundwork.platform.flux_files:
        part: git
        path: "{{ __flux_leaves }}"
        message: "{{ __flux_settings.git_message or 'Remove Flux from ' ~ __flux_leaves }}"
        state: absent
        phase: "{{ 'plan' if __groundwork_pass == 'plan' else 'all' }}"
      register: __flux_former
