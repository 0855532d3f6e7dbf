---
__groundwork_state: "{{ 'absent' if __groundwork_destroy | default(false) else 'present' }}"

# The stacks that run, and those that are only looked up for them.
__groundwork_planned: "{{ __groundwork_inputs.settings | list }}"

# The cluster that the stacks after aws_eks talk to.
__groundwork_cluster: >-
  {{ {'kubeconfig': eks_cluster_result.access.kubeconfig, 'kube_context': none}
     if __groundwork_inputs.has_own_cluster else __groundwork_inputs.run }}
