---
- name: Roles, control plane, administrators, node pools and managed add-ons
  groundwork.platform.eks_cluster:
    part: cluster
    wanted: "{{ eks_cluster_wanted | default({}) }}"
  register: eks_cluster_result
