---
- name: The add-ons that come as charts
  # Nothing is wanted on a destroy: what is inside goes with the cluster.
  when: eks_addons_wanted | length > 0
  module_defaults:
    group/groundwork.platform.wanted: "{{ eks_addons_wanted | default({}) }}"
  groundwork.platform.helm_releases:
    part: addons
  register: eks_addons_result
