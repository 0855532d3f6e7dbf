---
- name: Hand over the outputs and the kubeconfig
  vars:
    __groundwork_outputs: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_outputs(
           __aws_eks_facts, aws_network_result.resources, eks_cluster_result,
           aws_storage_result.resources, aws_instances_result.resources, aws_postgres_result.resources) }}
    __groundwork_secret_outputs: "{{ __aws_eks_secret_outputs.path | default(none) }}"
  block:
    - name: Write the kubeconfig
      groundwork.platform.eks_secrets:
        directory: "{{ __groundwork_inputs.run.artifacts_dir }}"
        outputs: "{{ __groundwork_outputs }}"
        sources: >-
          {{ __aws_eks_settings | groundwork.platform.aws_eks_secrets(
               eks_cluster_result, aws_storage_result.resources, aws_postgres_result.resources) }}
        wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
        sign_in: "{{ __aws_eks_sign_in }}"
      register: __aws_eks_secret_outputs

    - name: Hand over the outputs
      ansible.builtin.import_role:
        name: groundwork.platform.groundwork
        tasks_from: hand_over
