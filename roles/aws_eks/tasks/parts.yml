---
- name: Run one pass over the parts
  # The plan is shown once, whole.
  diff: false
  module_defaults:
    group/groundwork.platform.aws:
      owner: "{{ __aws_eks_settings.owner }}"
      state: "{{ __groundwork_state }}"
      phase: "{{ __groundwork_pass }}"
      planned: "{{ omit if __groundwork_pass == 'plan' else __groundwork_plan.changes.aws_eks }}"
      adopt: "{{ __groundwork_inputs.run.adopt }}"
      allow_delete: "{{ __groundwork_inputs.run.allow_delete }}"
      hold: "{{ __groundwork_inputs.run.hold }}"
      forget: "{{ __groundwork_inputs.run.forget }}"
      imports: "{{ __groundwork_inputs.run.import_ }}"
      wait: "{{ __aws_eks_step.wait | default(true) }}"
      wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
      tags: "{{ __aws_eks_settings.tags | default(omit) }}"
      name_prefix: "{{ __aws_eks_settings.prefix }}-"
      region: "{{ __aws_eks_sign_in.region }}"
      profile: "{{ __aws_eks_sign_in.profile }}"
      credentials_files: "{{ __aws_eks_sign_in.credentials_files }}"
      access_key: "{{ __aws_eks_sign_in.access_key }}"
      secret_key: "{{ __aws_eks_sign_in.secret_key }}"
      session_token: "{{ __aws_eks_sign_in.session_token }}"
      account_id: "{{ __aws_eks_sign_in.account_id }}"
      assume_role: "{{ __aws_eks_sign_in.assume_role }}"
    group/groundwork.platform.kube:
      owner: aws_eks
      phase: "{{ __groundwork_pass }}"
      planned: "{{ omit if __groundwork_pass == 'plan' else __groundwork_plan.changes.aws_eks }}"
      adopt: "{{ __groundwork_inputs.run.adopt }}"
      allow_delete: "{{ __groundwork_inputs.run.allow_delete }}"
      hold: "{{ __groundwork_inputs.run.hold }}"
      forget: "{{ __groundwork_inputs.run.forget }}"
      imports: "{{ __groundwork_inputs.run.import_ }}"
      strip_finalizers: "{{ __groundwork_inputs.run.strip_finalizers }}"
      wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
      kubeconfig: "{{ eks_cluster_result.access.kubeconfig }}"
    groundwork.platform.helm_releases:
      binary_path: "{{ __groundwork_inputs.run.helm_binary }}"
    groundwork.platform.eks_cluster:
      api_is_being_opened: "{{ aws_network_result.changes | selectattr('key', 'in', __aws_eks_way_in) | length > 0 }}"
      proxy: "{{ __groundwork_inputs.run.kube_proxy }}"
      jump_host: "{{ __groundwork_inputs.run.jump_host }}"
    groundwork.platform.aws_postgres:
      final_snapshot: "{{ __aws_eks_settings.final_snapshots }}"
    groundwork.platform.aws_storage:
      final_backup: "{{ __aws_eks_settings.final_snapshots }}"
  # What each part is given: the settings, the look at the account, and what the parts before it made.
  vars:
    aws_network_wanted: "{{ __aws_eks_settings | groundwork.platform.aws_eks_network(__aws_eks_facts) }}"
    eks_cluster_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_cluster(__aws_eks_facts, aws_network_result.resources) }}
    aws_postgres_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_postgres(
           __aws_eks_facts, aws_network_result.resources, __aws_eks_secrets) }}
    aws_storage_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_storage(
           __aws_eks_facts, aws_network_result.resources, __aws_eks_secrets) }}
    aws_instances_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_vms(
           __aws_eks_facts, aws_network_result.resources, aws_storage_result.resources) }}
    eks_objects_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_objects(
           eks_cluster_result, aws_storage_result.resources, aws_instances_result.resources, __aws_eks_facts) }}
    eks_addons_wanted: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_releases(
           __aws_eks_facts, aws_network_result.resources, eks_cluster_result, __aws_eks_secrets) }}
  block:
    - name: Go through the parts that have something to do
      ansible.builtin.include_role:
        name: groundwork.platform.{{ __aws_eks_step.role }}
        rolespec_validate: false
      loop: "{{ __aws_eks_steps[__groundwork_pass] }}"
      loop_control:
        loop_var: __aws_eks_step
        # Or Ansible would merge the lists of several hosts, and lose their order.
        extended: true
        label: "{{ __aws_eks_step.role }}"

- name: Tell the later stacks of the cluster
  ansible.builtin.set_fact:
    __aws_eks_platform: >-
      {{ __aws_eks_settings | groundwork.platform.aws_eks_platform(
           __aws_eks_facts, aws_network_result.resources, eks_cluster_result, aws_storage_result.resources) }}
