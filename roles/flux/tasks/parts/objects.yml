---
- name: Learn what the cluster's variables may use
  when: __groundwork_state == 'present' and __flux_has_earlier_stacks
  ansible.builtin.include_role:
    name: groundwork.platform.groundwork
    tasks_from: so_far

- name: The namespace, the deploy key, the variables and the secrets
  module_defaults:
    groundwork.platform.flux_objects: "{{ __flux_in_cluster | combine(__flux_wanted_objects) }}"
  groundwork.platform.flux_objects:
    part: objects
    openshift: "{{ __flux_settings.openshift | default(none) }}"
    keep_namespace: "{{ __flux_settings.keep_namespace }}"
  register: __flux_objects
