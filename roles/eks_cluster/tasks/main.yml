---
- name: Roles, control plane, administrators, node pools and managed add-ons
  module_defaults:
    group/groundwork.platform.wanted: "{{ eks_cluster_wanted | default({}) }}"
  groundwork.platform.eks_cluster:
    part: cluster
  register: eks_cluster_result
