---
__groundwork_state: "{{ 'absent' if __groundwork_destroy | default(false) else 'present' }}"

# The cluster that the stacks after aws_eks talk to.
__groundwork_cluster: >-
  {{ {'kubeconfig': eks_cluster_result.access.kubeconfig, 'kube_context': none}
     if 'aws_eks' in __groundwork_inputs.stacks else __groundwork_inputs.run }}
