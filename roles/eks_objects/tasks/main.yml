---
- name: The first objects, and the storage classes
  # Nothing is wanted on a destroy: what is inside goes with the cluster.
  when: eks_objects_wanted | length > 0
  module_defaults:
    group/groundwork.platform.wanted: "{{ eks_objects_wanted | default({}) }}"
  groundwork.platform.eks_objects:
    part: objects
  register: eks_objects_result
