---
# The task `converge` reads this file. What a part refers to comes before it; see also plugin_utils/aws_eks/stack.py.
- name: The parts, and what follows from them
  module_defaults:
    # What is read ahead does not wait for the look at the account.
    group/groundwork.platform.aws: "{{ dict(on_aws, tags=settings | groundwork.platform.aws_eks_tags(account | default({}))) }}"
    group/groundwork.platform.kube:
      owner: aws_eks
      kubeconfig: "{{ eks_cluster_result.access.kubeconfig }}"
      # groundwork_kube_context is for the hosts that bring their cluster.
      context: null
  vars:
    on_aws: "{{ dict(settings.aws_sign_in, region=settings.location, owner=settings.owner, name_prefix=settings.prefix ~ '-') }}"
    account: "{{ aws_eks_account_result.facts }}"
    network: "{{ aws_network_result.resources }}"
    storage: "{{ aws_storage_result.resources }}"
    vms: "{{ aws_instances_result.resources }}"
    postgres: "{{ aws_postgres_result.resources }}"
    secrets: "{{ settings.secrets | default({}) }}"
    forgotten: "{{ eks_cluster_plan.changes | selectattr('action', 'eq', 'forget') | map(attribute='key') }}"
    # What is inside a cluster is forgotten with it.
    left_inside: >-
      {{ {'forget': ['*']} if 'cluster/control_plane' in forgotten and eks_cluster_plan.access.has_entry else {} }}
  block:
    - name: Look at the account
      groundwork.platform.aws_network_info:
        vpc_id: "{{ omit if run.destroy else settings.vpc_id }}"
        role_arns: "{{ [] if run.destroy else [settings.cluster_iam_role_arn, settings.workers_iam_role_arn] | select }}"
        kms_keys: "{{ (settings.data_keys | default({})).values() }}"
        network_part: network
        part: postgres
        databases: "{{ settings.undecided_servers | default({}) }}"
        cluster: "{{ omit if run.destroy or settings.names_the_project else settings.cluster_name }}"
      module_defaults:
        group/groundwork.platform.aws: "{{ on_aws }}"
      register: aws_eks_account_result

    - name: Stop if the inputs don't fit it
      ansible.builtin.set_fact:
        aws_eks_remarks: "{{ settings | groundwork.platform.aws_eks_problems(account) }}"

    - name: Network
      ansible.builtin.import_role: {name: groundwork.platform.aws_network}
      vars:
        aws_network_wanted: "{{ settings | groundwork.platform.aws_eks_network(account) }}"

    - name: Cluster
      ansible.builtin.import_role: {name: groundwork.platform.eks_cluster}
      module_defaults:
        groundwork.platform.eks_cluster:
          proxy: "{{ run.proxy }}"
          jump_host: "{{ run.jump_host }}"
          api_is_being_opened: "{{ aws_network_plan.changes | selectattr('key', 'in', way_in) | length > 0 }}"
      vars:
        eks_cluster_wanted: "{{ settings | groundwork.platform.aws_eks_cluster(account, network) }}"
        # The rules that a run must pass to reach the API.
        way_in: "{{ ['network/rules/cluster', run.jump_host and 'network/rules/aux'] }}" # noqa: var-naming[no-role-prefix]

    - name: The upgrade of Kubernetes, if any, against which each stack's releases are checked
      ansible.builtin.set_fact:
        aws_eks_upgrade: "{{ eks_cluster_result.access.upgrade }}"

    - name: Databases
      ansible.builtin.import_role: {name: groundwork.platform.aws_postgres}
      module_defaults:
        groundwork.platform.aws_postgres: {final_snapshot: "{{ settings.final_snapshots }}"}
      vars:
        aws_postgres_wanted: "{{ settings | groundwork.platform.aws_eks_postgres(account, network, secrets) }}"

    - name: File systems
      ansible.builtin.import_role: {name: groundwork.platform.aws_storage}
      module_defaults:
        groundwork.platform.aws_storage: {final_backup: "{{ settings.final_snapshots }}"}
      vars:
        aws_storage_wanted: "{{ settings | groundwork.platform.aws_eks_storage(account, network, secrets) }}"

    - name: VMs
      ansible.builtin.import_role: {name: groundwork.platform.aws_instances}
      vars:
        aws_instances_wanted: "{{ settings | groundwork.platform.aws_eks_vms(account, network, storage) }}"

    - name: Objects in the cluster
      ansible.builtin.import_role: {name: groundwork.platform.eks_objects}
      vars:
        eks_objects_wanted: >-
          {{ left_inside or settings | groundwork.platform.aws_eks_objects(eks_cluster_result, storage, vms, account) }}

    - name: Add-ons that come as charts
      ansible.builtin.import_role: {name: groundwork.platform.eks_addons}
      module_defaults:
        groundwork.platform.helm_releases: {allow_replace_all: true}
      vars:
        eks_addons_wanted: >-
          {{ left_inside or settings | groundwork.platform.aws_eks_releases(account, network, eks_cluster_result, secrets) }}

    - name: Karpenter's NodePools and node classes
      # The cluster's plan tells whether it was on.
      when: settings.addon_karpenter | default(false) or of_its_nodes_role | length > 0
      ansible.builtin.import_role: {name: groundwork.platform.eks_karpenter}
      module_defaults:
        groundwork.platform.eks_karpenter:
          going_next: "{{ 'cluster' if run.destroy else 'karpenter' if 'delete' in of_its_nodes_role else 'nothing' }}"
      vars:
        eks_karpenter_wanted: "{{ settings | groundwork.platform.aws_eks_karpenter(account, network, eks_cluster_result) }}"
        of_its_nodes_role: >- # noqa: var-naming[no-role-prefix]
          {{ eks_cluster_plan.changes | selectattr('key', '==', 'cluster/role/karpenter_nodes') | map(attribute='action') | list }}

    - name: Refuse a Karpenter that does not fit the cluster
      ansible.builtin.set_fact:
        aws_eks_karpenter_remarks: >-
          {{ settings | groundwork.platform.aws_eks_karpenter_problems(account, eks_cluster_result, eks_addons_result) }}

    - name: What the later stacks are told, and the outputs
      ansible.builtin.set_fact:
        aws_eks_platform: "{{ settings | groundwork.platform.aws_eks_platform(account, network, eks_cluster_result, storage) }}"
        aws_eks_cluster:
          kubeconfig: "{{ eks_cluster_result.access.kubeconfig }}"
          # The one that it is about to have.
          version: "{{ eks_cluster_result.access.version }}"
          is_new: "{{ aws_eks_platform.is_new | default(false) }}"
          addons: "{{ aws_eks_platform.addons | default([]) }}"
        aws_eks_secrets: >-
          {{ settings | groundwork.platform.aws_eks_secrets(eks_cluster_result, storage, postgres, eks_objects_result.resources) }}
        aws_eks_outputs: >-
          {{ settings | groundwork.platform.aws_eks_outputs(account, network, eks_cluster_result, storage, vms, postgres) }}
