---
# Written by `make generate`. Change the declaration, not this.
argument_specs:
  main:
    short_description: EKS with its network, storage, databases and add-ons
    version_added: 0.1.0
    author: The groundwork.platform maintainers
    description:
      - It plans this stack, and then builds, changes or repairs it. Check mode is the plan. The inputs
        of the role C(groundwork) apply too.
      - It sets the fact C(aws_eks_outputs), in which secrets are masked.
      - Output C(cluster_name) - The cluster's name, C(PREFIX-eks).
      - Output C(cluster_endpoint) - The API server's URL.
      - Output C(k8s_version) - The control plane's Kubernetes version.
      - Output C(kube_config) (secret) - The kubeconfig's text. Null if the caller is no administrator.
      - Output C(cluster_iam_role_arn) - The control plane's role, whether groundwork made it or you did.
      - Output C(ebs_csi_account) - The ARN of the EBS driver's role.
      - Output C(autoscaler_account) - The ARN of the cluster autoscaler's role.
      - Output C(karpenter_role_arn) - The ARN of Karpenter's role. Without C(addon_karpenter), these
        five are null.
      - Output C(karpenter_node_role_arn) - The ARN of its nodes' role.
      - Output C(karpenter_instance_profile) - The name of the instance profile that holds that role.
      - Output C(karpenter_queue_name) - The name of its interruption queue.
      - Output C(karpenter_queue_arn) - That queue's ARN.
      - Output C(service_account_role_arns) - The ARN of each of C(service_account_roles). Left out if
        there is none.
      - Output C(cr_endpoint) - The URL of the account's ECR registry in this region.
      - Output C(cluster_arn) - The cluster's ARN.
      - Output C(cluster_certificate_authority_data) - The API server's CA certificate, in base64.
      - Output C(cluster_oidc_issuer_url) - The issuer of the service accounts' tokens.
      - Output C(oidc_provider_arn) - That issuer's provider in IAM, for the trust of a role of your own.
      - 'Output C(role_arns) - Each role, by its key: C(cluster), C(nodes/POOL), an add-on''s name, or
        C(service_account/KEY). Roles that you gave are there too.'
      - Output C(node_group_names) - For each pool, its node group's name.
      - Output C(secret_arns) - The passwords' ARNs in Secrets Manager, by C(postgres/KEY), C(ontap/fsxadmin)
        and C(ontap/vsadmin).
      - Output C(vpc_id) - The VPC's id. Like the next five, it covers a network of your own too.
      - Output C(subnet_ids) - For C(public), C(private), C(control_plane) and C(database), a list of
        subnets. The last two have the private subnets if they have none of their own. With C(pod_cidr),
        there is C(pod) too.
      - Output C(route_table_ids) - For the same roles, a list of their subnets' route tables. A subnet
        that a run adds to your VPC without a table is left out.
      - Output C(security_group_ids) - C(aux), C(cluster), C(workers), and C(eks) for the group that EKS
        makes itself.
      - Output C(nat_gateway_ids) - A list of the NAT gateways that were made, or of C(nat_id).
      - Output C(nat_ips) - A list of their public addresses, for other people's allow lists.
      - Output C(nat_ip) - The first of those addresses.
      - Output C(byo_network_scenario) - How much of the network you supplied, from 0 to 3.
      - 'Output C(postgres_servers) (secret) - For each server: C(server_name), C(fqdn), C(server_port),
        C(admin), C(password), C(ssl_enforcement_enabled) and C(internal). Only the password is masked.'
      - 'Output C(storage_type_backend) - What the shared storage is: C(nfs), C(efs) or C(ontap).'
      - Output C(rwx_filestore_endpoint) - The host from which it is mounted.
      - Output C(rwx_filestore_path) - The path that it exports. By NFS 4, mount the NFS server's C(/)
        instead.
      - Output C(rwx_filestore_id) - The id of its EFS or ONTAP file system.
      - Output C(efs_arn) - The EFS file system's ARN.
      - Output C(aws_fsx_ontap_fsxadmin_password) (secret) - The password of ONTAP's C(fsxadmin).
      - Output C(jump_rwx_filestore_path) - Where the jump VM mounts the shared storage.
      - Output C(jump_private_ip) - The private address of the jump VM.
      - Output C(jump_private_dns) - The private name of the jump VM.
      - Output C(jump_public_ip) - The Elastic IP of the jump VM.
      - Output C(jump_public_dns) - The public name of the jump VM.
      - Output C(jump_admin_username) - The login on the jump VM.
      - Output C(nfs_private_ip) - The private address of the NFS server.
      - Output C(nfs_private_dns) - The private name of the NFS server.
      - Output C(nfs_public_ip) - The Elastic IP of the NFS server.
      - Output C(nfs_public_dns) - The public name of the NFS server.
      - Output C(nfs_admin_username) - The login on the NFS server.
      - Output C(prefix) - The input of this name.
      - Output C(location) - The input of this name.
      - Output C(cluster_api_mode) - Whether the API is public or private.
      - Output C(cluster_node_pool_mode) - The input of this name.
      - Output C(enable_nist_features) - The input of this name.
      - Output C(workers_iam_role_arn) - The input of this name.
      - Output C(aws_shared_credentials_file) - The input of this name, or empty text.
      - Output C(aws_shared_credentials) - The paths of the credentials files that the inputs name.
      - Output C(provider) - Always C(aws), for tools that read the Terraform module's outputs.
      - Output C(validate_subnet_azs) - Always null, for the same tools.
    examples: |
      - name: Run this stack alone, from the host's variables
        ansible.builtin.include_role:
          name: groundwork.platform.aws_eks

      - name: Use one of its outputs
        ansible.builtin.debug:
          msg: "{{ aws_eks_outputs.cluster_name }}"
    options:
      aws_eks_tfvars:
        description:
          - One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory.
          - Type C(str or list), default C(null).
        type: raw
      aws_eks_account_id:
        description:
          - The AWS account's number. A run in any other account stops. Must be 12 digits, in quotes.
          - Type C(str), default C(null).
        type: raw
      aws_eks_assume_role_arn:
        description:
          - A role to act as. The credentials only assume it. Must be an IAM role's ARN.
          - Type C(str), default C(null).
        type: raw
      aws_eks_assume_role_external_id:
        description:
          - 'The external id that its trust policy asks for. Must be 2 to 1224 letters, digits and _ +
            = , . @ : / -.'
          - Type C(str), default C(null).
        type: raw
      aws_eks_assume_role_session_name:
        description:
          - Its session's name, if not groundwork. Must be 2 to 64 letters, digits and _ + = , . @ -.
          - Type C(str), default C(null).
        type: raw
      aws_eks_prefix:
        description:
          - Begins every name. IAM's are global, so it must be unique in the account. Must be lower-case
            letters, digits and hyphens, from a letter to a letter or digit, and at most 44 characters,
            and free of the beginnings aws and sg-, which AWS reserves.
          - Type C(str), required.
        type: raw
      aws_eks_location:
        description:
          - The region. Must be a region's name, such as us-east-1.
          - Type C(str), default C("us-east-1").
        type: raw
      aws_eks_aws_profile:
        description:
          - A profile of the AWS configuration. Keys win over it.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_shared_credentials_file:
        description:
          - A credentials file, in place of the usual one.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_shared_credentials_files:
        description:
          - Or several. The last that has the profile is used.
          - Type C(list), default C(null).
        type: raw
      aws_eks_aws_access_key_id:
        description:
          - An access key. Without it or a profile, AWS_* are used.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_secret_access_key:
        description:
          - Its secret.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_session_token:
        description:
          - The token of temporary keys.
          - Type C(str), default C(null).
        type: raw
      aws_eks_iac_tooling:
        description:
          - Recorded in the build-info ConfigMap. With docker, the kubeconfig goes to /workspace.
          - Type C(str), default C("terraform").
        type: raw
      aws_eks_vpc_id:
        description:
          - An existing VPC to build in. Must be an id such as vpc-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_final_snapshots:
        description:
          - Back a database or an ONTAP volume up before deleting it. Skipping that needs groundwork_allow_delete,
            in a destroy too.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_vpc_cidr:
        description:
          - The block of a VPC that is made. Must be a block of /16 to /28.
          - Type C(str), default C("192.168.0.0/16").
        type: raw
      aws_eks_subnets:
        description:
          - The blocks of the subnets to make, for public, private, control_plane and database. Without
            public ones there is no gateway.
          - 'Type C(dict), default C({"private": ["192.168.0.0/18"], "control_plane": ["192.168.130.0/28",
            "192.168.130.16/28"], "public": ["192.168.129.0/25", "192.168.129.128/25"], "database": ["192.168.128.0/25",
            "192.168.128.128/25"]}).'
        type: raw
      aws_eks_subnet_azs:
        description:
          - For each role, its subnets' zones, by name or id. Otherwise they are chosen once, in order.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_subnet_ids:
        description:
          - For each role, existing subnets to use. With private ones, no gateway or route is made.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_subnet_tags:
        description:
          - For each role, and for pod, more tags for the subnets that are made.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_pod_cidr:
        description:
          - A second block for the VPC, such as 100.64.0.0/16. Each zone with a private subnet gets a
            quarter of it, from which pods take addresses. Must be a block of /16 to /26.
          - Type C(str), default C(null).
        type: raw
      aws_eks_nat_gateway_per_zone:
        description:
          - Give each zone with a private subnet its own NAT gateway and route table. Each of those zones
            needs a public subnet.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_nat_id:
        description:
          - An existing NAT gateway of vpc_id. Must be an id such as nat-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_security_group_id:
        description:
          - An existing group for the VMs, databases and endpoints. Must be an id such as sg-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_cluster_security_group_id:
        description:
          - An existing group for the control plane. Must be an id such as sg-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_workers_security_group_id:
        description:
          - An existing group for the nodes and what they use. Must be an id such as sg-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_security_group_rules:
        description:
          - For the groups aux, cluster and workers, more that is let in. Each entry has sources (blocks,
            those three names, or groups' ids), ports (443, or 30000-32767), and may have a protocol (tcp,
            udp or all) and a description.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_vpc_private_endpoints_enabled:
        description:
          - Make the VPC endpoints.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_vpc_private_endpoints:
        description:
          - Each endpoint's type, Interface or Gateway. Must be at most 50 entries.
          - 'Type C(dict), default C({"ec2": "Interface", "ecr.api": "Interface", "ecr.dkr": "Interface",
            "s3": "Interface", "logs": "Interface", "sts": "Interface", "elasticloadbalancing": "Interface",
            "autoscaling": "Interface"}).'
        type: raw
      aws_eks_enable_flow_log:
        description:
          - Log all traffic in the VPC that is made.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_flow_log_destination_arn:
        description:
          - Your own bucket or log group for that. Without it, a log group is made. Must be the ARN of
            a bucket or of a log group.
          - Type C(str), default C(null).
        type: raw
      aws_eks_flow_log_cloudwatch_log_group_retention_in_days:
        description:
          - How long the log group that is made keeps them. A new one has 90 without this. Must be one
            of 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557,
            2922, 3288, 3653.
          - Type C(int), default C(null).
        type: raw
      aws_eks_default_public_access_cidrs:
        description:
          - Who may reach the API and the VMs from outside, unless set for each. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_default_private_access_cidrs:
        description:
          - Who may reach the API, the endpoints and the VMs from inside, beside the subnets. Must be
            at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_cluster_endpoint_public_access_cidrs:
        description:
          - Who may reach the API from outside. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_cluster_endpoint_private_access_cidrs:
        description:
          - Who else may reach it from inside. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_vpc_endpoint_private_access_cidrs:
        description:
          - Who else may reach the VPC endpoints. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_vm_public_access_cidrs:
        description:
          - Who may SSH to a VM that has a public address. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_vm_private_access_cidrs:
        description:
          - Who may SSH to a VM that has none. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_postgres_public_access_cidrs:
        description:
          - Who may reach the databases from outside, which makes them public. [] makes them private.
            Without it, a new one is private. A public one stays so, for those of its CIDRs that default_public_access_cidrs
            covers. Must be at most 40 entries.
          - Type C(list), default C(null).
        type: raw
      aws_eks_kubernetes_version:
        description:
          - Raise it by one minor version to upgrade. Without it, a new cluster gets 1.36 and keeps it.
            Must be a version in quotes, such as "1.36".
          - Type C(str), default C(null).
        type: raw
      aws_eks_cluster_api_mode:
        description:
          - Whether the API has a public address. If not, a run must start inside the network. Unset,
            a new cluster has one, and a private one stays private.
          - Type C(str), default C(null).
        type: raw
      aws_eks_authentication_mode:
        description:
          - Where the cluster takes its users from. It can't go back from API. Unset, a new cluster gets
            API_AND_CONFIG_MAP.
          - Type C(str), default C(null).
        type: raw
      aws_eks_admin_access_entry_role_arns:
        description:
          - The administrators, beside whoever built the cluster. Must be at most 100 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_cluster_enabled_log_types:
        description:
          - The control plane's logs to keep in CloudWatch, for 90 days.
          - Type C(list), default C(null).
        type: raw
      aws_eks_cluster_service_ipv4_cidr:
        description:
          - The block of Services. It can't be changed.
          - Type C(str), default C(null).
        type: raw
      aws_eks_bootstrap_self_managed_addons:
        description:
          - Whether EKS installs its unmanaged CNI, DNS and proxy. It is read at creation only.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_cluster_iam_role_arn:
        description:
          - An existing role for the control plane. Must be an IAM role's ARN.
          - Type C(str), default C(null).
        type: raw
      aws_eks_workers_iam_role_arn:
        description:
          - An existing role for all nodes. Must be an IAM role's ARN.
          - Type C(str), default C(null).
        type: raw
      aws_eks_create_static_kubeconfig:
        description:
          - The kubeconfig holds an administrator's token that never expires. Otherwise it signs in with
            your AWS credentials. Unset, a new cluster gets no such token, and one that has it keeps it.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_autoscaling_enabled:
        description:
          - Make the autoscaler's role and tags, and leave the pools' sizes to it.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_enable_ebs_encryption:
        description:
          - Encrypt the disks of nodes and VMs, and the default class's volumes. Unset, new ones are encrypted
            and others stay as they are.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_node_disks_kms_key:
        description:
          - Encrypt the nodes' disks with this. Its policy must let EC2 Auto Scaling use it. Must be a
            KMS key's id, its ARN, or alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_secrets_kms_key:
        description:
          - Encrypt the cluster's Secrets with this. It can be set later, and never changed or removed.
            Must be a KMS key's id, its ARN, or alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_cluster_deletion_protection:
        description:
          - Refuse to destroy the cluster, until a run with false. Unset, it is left as it is.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_cluster_node_pool_mode:
        description:
          - Only repeated as an output.
          - Type C(str), default C("default").
        type: raw
      aws_eks_enable_nist_features:
        description:
          - Only repeated as an output. It hardens nothing.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_create_default_nodepool:
        description:
          - Make the pool called default.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_default_nodepool_vm_type:
        description:
          - Its instance type. Must be an instance type, such as m6in.xlarge.
          - Type C(str), default C("r6in.2xlarge").
        type: raw
      aws_eks_default_nodepool_other_vm_types:
        description:
          - More types, of the same size, as Spot needs. Must be at most 19 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_default_nodepool_capacity_type:
        description:
          - How its nodes are bought. Must be one of ON_DEMAND, SPOT.
          - Type C(str), default C("ON_DEMAND").
        type: raw
      aws_eks_default_nodepool_subnets:
        description:
          - 'Its subnets, if not all private ones: their blocks or zones, or ids of subnets in vpc_id.
            Must be at most 12 entries.'
          - Type C(list), default C([]).
        type: raw
      aws_eks_default_nodepool_release_version:
        description:
          - Its image's release. Unset, it is the newest at creation and at each upgrade. Must be a release,
            such as 1.36.1-20260715.
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_max_unavailable:
        description:
          - How many of its nodes EKS replaces at once. A new pool gets 33%. Must be from 1 to 100, or
            from 1% to 100%.
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_cpu_type:
        description:
          - Its image family. A new pool gets AL2023 on x86.
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_ami_id:
        description:
          - An image of your own, which joins as AL2023 does or, with such a cpu_type, as Bottlerocket.
            Must be an id such as ami-0123456789abcdef0.
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_kubernetes_version:
        description:
          - Keeps it on this version while the cluster goes up to three ahead. Unset, it follows. Must
            be a version in quotes, such as "1.36".
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_kubelet:
        description:
          - Its kubelet settings, such as maxPods and kubeReserved.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_default_nodepool_node_repair:
        description:
          - Whether EKS replaces its unhealthy nodes.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_default_nodepool_security_group_ids:
        description:
          - More security groups for its nodes. Must be at most 4 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_default_nodepool_policy_arns:
        description:
          - More policies for its role. Must be at most 7 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_default_nodepool_tags:
        description:
          - More tags for it and its nodes. A change replaces the nodes. Must be at most 25 entries, and
            free of keys that differ only in case.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_default_nodepool_os_disk_type:
        description:
          - Its disks' type. Must be one of gp3, gp2, io1.
          - Type C(str), default C("gp2").
        type: raw
      aws_eks_default_nodepool_os_disk_size:
        description:
          - Their size in GiB.
          - Type C(int), default C(200).
        type: raw
      aws_eks_default_nodepool_os_disk_iops:
        description:
          - Their IOPS, where the type takes any.
          - Type C(int), default C(0).
        type: raw
      aws_eks_default_nodepool_node_count:
        description:
          - 'Its size: with autoscaling, at creation only. Must be from 0 to 10000.'
          - Type C(int), default C(1).
        type: raw
      aws_eks_default_nodepool_min_nodes:
        description:
          - Its least size. Must be from 0 to 10000.
          - Type C(int), default C(1).
        type: raw
      aws_eks_default_nodepool_max_nodes:
        description:
          - Its greatest size. Must be from 1 to 10000.
          - Type C(int), default C(5).
        type: raw
      aws_eks_default_nodepool_taints:
        description:
          - Its taints, as KEY=VALUE:EFFECT. Must be at most 50 entries, and free of two with one key
            and effect.
          - Type C(list), default C([]).
        type: raw
      aws_eks_default_nodepool_labels:
        description:
          - Its labels. Must be at most 50 entries.
          - 'Type C(dict), default C({"kubernetes.azure.com/mode": "system"}).'
        type: raw
      aws_eks_default_nodepool_custom_data:
        description:
          - A script to run on each node before it joins.
          - Type C(str), default C(null).
        type: raw
      aws_eks_default_nodepool_metadata_http_endpoint:
        description:
          - Its metadata service. Must be one of enabled, disabled.
          - Type C(str), default C("enabled").
        type: raw
      aws_eks_default_nodepool_metadata_http_tokens:
        description:
          - That service's session tokens. Must be one of required, optional.
          - Type C(str), default C("required").
        type: raw
      aws_eks_default_nodepool_metadata_http_put_response_hop_limit:
        description:
          - That service's hop limit. Must be from 1 to 64.
          - Type C(int), default C(1).
        type: raw
      aws_eks_node_pools:
        description:
          - The other pools, in place of these four. Each needs vm_type, and takes cpu_type, node_taints,
            node_labels and what the default pool takes, without that prefix. Without os_disk_type, a
            new pool has gp3 and an existing one keeps its type. Must be at most 100 entries.
          - 'Type C(dict), default C({"cas": {"vm_type": "r6idn.2xlarge", "max_nodes": 5, "node_taints":
            ["workload.sas.com/class=cas:NoSchedule"], "node_labels": {"workload.sas.com/class": "cas"}},
            "compute": {"vm_type": "m6idn.xlarge", "max_nodes": 5, "node_taints": ["workload.sas.com/class=compute:NoSchedule"],
            "node_labels": {"workload.sas.com/class": "compute", "launcher.sas.com/prepullImage": "sas-programming-environment"}},
            "stateless": {"vm_type": "m6in.xlarge", "max_nodes": 5, "node_taints": ["workload.sas.com/class=stateless:NoSchedule"],
            "node_labels": {"workload.sas.com/class": "stateless"}}, "stateful": {"vm_type": "m6in.xlarge",
            "max_nodes": 3, "node_taints": ["workload.sas.com/class=stateful:NoSchedule"], "node_labels":
            {"workload.sas.com/class": "stateful"}}}).'
        type: raw
      aws_eks_node_policy_arns:
        description:
          - More policies for the roles of all nodes. Must be at most 7 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_node_pool_roll_order:
        description:
          - 'Replace one pool''s nodes at a time: these pools first, and then the others. Unset, all at
            once. Must be at most 101 entries.'
          - Type C(list), default C([]).
        type: raw
      aws_eks_node_drain_timeout:
        description:
          - Seconds for the pods to leave a pool that is replaced or removed. After that, the run stops.
            Must be from 1 to 86400.
          - Type C(int), default C(900).
        type: raw
      aws_eks_cluster_support_type:
        description:
          - When a version leaves standard support, STANDARD lets EKS upgrade the control plane, and EXTENDED
            costs six times as much. Unset, it stays. A new cluster then has EXTENDED. Must be one of
            STANDARD, EXTENDED.
          - Type C(str), default C(null).
        type: raw
      aws_eks_force_upgrade_to:
        description:
          - An upgrade to this version goes on although EKS's insights have errors, or releases use APIs
            that it removes. Must be a version in quotes, such as "1.36".
          - Type C(str), default C(null).
        type: raw
      aws_eks_iam_permissions_boundary:
        description:
          - The permissions boundary of every role that the stack makes. Must be an IAM policy's ARN.
          - Type C(str), default C(null).
        type: raw
      aws_eks_iam_role_path:
        description:
          - The path of those roles. A role's path can't be changed. Must be a path, such as /platform/.
          - Type C(str), default C(null).
        type: raw
      aws_eks_service_account_roles:
        description:
          - Roles for your own service accounts. Each needs namespace, and takes service_account (if not
            its key), method (irsa or pod_identity), policy_arns and policy, a document. Must be at most
            100 entries.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_access_entries:
        description:
          - Roles and users who are no administrators, by ARN. Each takes kubernetes_groups and policies,
            which maps an access policy's name to the word cluster or to a list of namespaces. Must be
            at most 100 entries.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_storage_type:
        description:
          - standard is an NFS server VM, and ha is EFS or ONTAP. Must be one of standard, ha, none.
          - Type C(str), default C("standard").
        type: raw
      aws_eks_storage_type_backend:
        description:
          - For ha, ontap. Anything else there means EFS. Must be one of nfs, efs, ontap, none.
          - Type C(str), default C("nfs").
        type: raw
      aws_eks_efs_performance_mode:
        description:
          - It can't be changed. Must be one of generalPurpose, maxIO.
          - Type C(str), default C("generalPurpose").
        type: raw
      aws_eks_efs_throughput_mode:
        description:
          - EFS's mode. Without it, a new one is bursting, and an existing one stays as it is.
          - Type C(str), default C(null).
        type: raw
      aws_eks_efs_throughput_rate:
        description:
          - In MiB/s, if provisioned. Must be from 1 to 1024.
          - Type C(int), default C(1024).
        type: raw
      aws_eks_enable_efs_encryption:
        description:
          - It can't be changed. Without it, a new EFS is encrypted.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_shared_storage_kms_key:
        description:
          - Encrypt EFS or ONTAP with this. It can't be changed. Must be a KMS key's id, its ARN, or alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_fsx_ontap_deployment_type:
        description:
          - MULTI_AZ_1 needs private subnets in two zones. It can't be changed. Must be one of SINGLE_AZ_1,
            MULTI_AZ_1.
          - Type C(str), default C("SINGLE_AZ_1").
        type: raw
      aws_eks_aws_fsx_ontap_file_system_storage_capacity:
        description:
          - In GiB. It only grows, by at least 10%. Must be from 1024 to 196608.
          - Type C(int), default C(1024).
        type: raw
      aws_eks_aws_fsx_ontap_file_system_throughput_capacity:
        description:
          - In MB/s. Must be one of 128, 256, 512, 1024, 2048, 4096.
          - Type C(int), default C(256).
        type: raw
      aws_eks_aws_fsx_ontap_fsxadmin_password:
        description:
          - Without it, one is generated. Must be 8 to 50 characters with a letter and a digit.
          - Type C(str), default C(null).
        type: raw
      aws_eks_aws_fsx_ontap_svmadmin_password:
        description:
          - Without it, vsadmin has none. Must be 8 to 50 characters with a letter and a digit.
          - Type C(str), default C(null).
        type: raw
      aws_eks_grant_fsx_to_caller:
        description:
          - With ONTAP, attach a policy for FSx to the user or role that runs this.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_ssh_public_key:
        description:
          - The VMs' key file. It is read only if there is a VM.
          - Type C(str), default C("~/.ssh/id_rsa.pub").
        type: raw
      aws_eks_vm_image_owner:
        description:
          - The account whose Ubuntu 24.04 a new VM gets. Canonical's is known for the usual regions,
            GovCloud and China. Must be an account's 12 digits, in quotes.
          - Type C(str), default C(null).
        type: raw
      aws_eks_create_jump_vm:
        description:
          - Make a VM that mounts the shared storage.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_create_jump_public_ip:
        description:
          - Give it a public address.
          - Type C(bool), default C(true).
        type: raw
      aws_eks_jump_vm_admin:
        description:
          - Its login. Must be a Linux user's name.
          - Type C(str), default C("jumpuser").
        type: raw
      aws_eks_jump_vm_type:
        description:
          - Its instance type, of x86. Without it, a new VM is m6in.xlarge, and an existing one stays
            as it is.
          - Type C(str), default C(null).
        type: raw
      aws_eks_jump_rwx_filestore_path:
        description:
          - Where it mounts the storage. Must be an absolute path.
          - Type C(str), default C("/viya-share").
        type: raw
      aws_eks_create_nfs_public_ip:
        description:
          - Give the NFS server a public address.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_nfs_vm_admin:
        description:
          - Its login. Must be a Linux user's name.
          - Type C(str), default C("nfsuser").
        type: raw
      aws_eks_nfs_vm_type:
        description:
          - Its instance type, of x86. Without it, a new VM is m6in.xlarge, and an existing one stays
            as it is.
          - Type C(str), default C(null).
        type: raw
      aws_eks_nfs_vm_deletion_protection:
        description:
          - Refuse to delete or replace it. Without it, its protection stays as it is.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_nfs_raid_disk_size:
        description:
          - In GiB, for each of its four disks. A run never enlarges them.
          - Type C(int), default C(128).
        type: raw
      aws_eks_nfs_raid_disk_type:
        description:
          - Their type. Must be one of gp2, gp3, io1, io2, st1, sc1, standard.
          - Type C(str), default C("gp2").
        type: raw
      aws_eks_nfs_raid_disk_iops:
        description:
          - Their IOPS, where the type takes any.
          - Type C(int), default C(0).
        type: raw
      aws_eks_os_disk_size:
        description:
          - The VMs' root disks, in GiB. A larger size restarts the VMs. Must be from 8 to 16384.
          - Type C(int), default C(64).
        type: raw
      aws_eks_os_disk_type:
        description:
          - Their type. Must be one of standard, gp2, gp3, io1, io2.
          - Type C(str), default C("standard").
        type: raw
      aws_eks_os_disk_iops:
        description:
          - Their IOPS, where the type takes any.
          - Type C(int), default C(0).
        type: raw
      aws_eks_os_disk_delete_on_termination:
        description:
          - Whether a root disk goes with its VM. Without it, a new one does, and others stay as they
            are.
          - Type C(bool), default C(null).
        type: raw
      aws_eks_vm_disks_kms_key:
        description:
          - Encrypt the VMs' disks, the NFS server's four too, with this. It can't be changed. Must be
            a KMS key's id, its ARN, or alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_storage_class_kms_key:
        description:
          - Encrypt the default storage class's volumes with this. Must be a KMS key's id, its ARN, or
            alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_passwords_kms_key:
        description:
          - Encrypt the databases' and ONTAP's passwords in Secrets Manager with this. Must be a KMS key's
            id, its ARN, or alias/NAME.
          - Type C(str), default C(null).
        type: raw
      aws_eks_postgres_server_defaults:
        description:
          - 'For all servers, over these: storage_size 128, administrator_login pgadmin, server_port 5432,
            ssl_enforcement_enabled true, and no parameters, apply_immediately or allow_major_version_upgrade.
            These apply only at creation, and unset they then stay as they are: instance_type db.m6idn.xlarge,
            server_version 16, a generated administrator_password, storage_encrypted true, backup_retention_days
            7, backup_window 03:00-06:00, maintenance_window Mon:00:00-Mon:03:00 (both in UTC), and no
            kms_key_id, multi_az, deletion_protection, publicly_accessible, max_allocated_storage, iam_database_authentication_enabled
            or performance_insights_enabled. snapshot_identifier restores a new server from that snapshot.
            enabled_cloudwatch_logs_exports are kept for cloudwatch_log_group_retention_in_days, at first
            90.'
          - Type C(dict), default C({}).
        type: raw
      aws_eks_postgres_servers:
        description:
          - A server for each key, with what differs from the defaults. Must be a mapping with the key
            default, and at most 40 entries.
          - Type C(dict), default C(null).
        type: raw
      aws_eks_addon_vpc_cni:
        description:
          - Let EKS manage the VPC CNI, with a role of its own.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_coredns:
        description:
          - Let EKS manage CoreDNS.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_kube_proxy:
        description:
          - Let EKS manage kube-proxy.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_ebs_csi:
        description:
          - The EBS CSI driver.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_efs_csi:
        description:
          - The EFS CSI driver.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_pod_identity_agent:
        description:
          - The Pod Identity agent. Any of service_account_roles that needs it brings it too.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_cluster_autoscaler:
        description:
          - The cluster autoscaler.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_load_balancer_controller:
        description:
          - The AWS Load Balancer Controller.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_metrics_server:
        description:
          - metrics-server.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_external_dns:
        description:
          - external-dns, for Route 53. It never deletes a record.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_nfs_csi:
        description:
          - The NFS CSI driver, for the NFS server or ONTAP.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_karpenter:
        description:
          - Karpenter, with its roles and its interruption queue.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_default_storage_class:
        description:
          - Make an encrypted class gp3 the default.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_addon_shared_storage_class:
        description:
          - A ReadWriteMany class, shared, on the shared storage.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_enable_tagged_default_storage_class:
        description:
          - Make TYPE-tagged the default class, in place of gp3. Its volumes get the tags.
          - Type C(bool), default C(false).
        type: raw
      aws_eks_tagged_default_storage_class_volume_type:
        description:
          - That type. Must be one of gp2, gp3, io1, io2, st1, sc1, standard.
          - Type C(str), default C("gp3").
        type: raw
      aws_eks_external_dns_zone_ids:
        description:
          - The hosted zones that external-dns may write to. With none, all. Must be at most 50 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_external_dns_domains:
        description:
          - The domains that it keeps to. Must be at most 50 entries.
          - Type C(list), default C([]).
        type: raw
      aws_eks_addon_versions:
        description:
          - Versions of managed add-ons. Otherwise EKS's default is installed and kept while it fits.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_managed_addons:
        description:
          - Any add-ons that EKS manages, by its names for them. Each takes version, configuration, before_nodes
            and overwrite, and for a role method (irsa or pod_identity), service_account, and role_arn
            or policy_arns and policy. Must be at most 50 entries.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_addon_chart_repository:
        description:
          - A mirror of all the add-ons' charts.
          - Type C(str), default C(null).
        type: raw
      aws_eks_addon_charts:
        description:
          - For a charted add-on, its own repository, version, username, password, ca_file or values.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_karpenter_node_pools:
        description:
          - The spec of each NodePool, by name. Unless it says otherwise, it has the node class default,
            and on-demand amd64 instances. Must be at most 100 entries.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_karpenter_node_classes:
        description:
          - The spec of each EC2NodeClass, by name. Unless it says otherwise, it has the newest AL2023,
            the stack's role, private subnets, workers' group and tags, an encrypted disk and IMDSv2.
            One called default is made if a NodePool uses it. Must be at most 50 entries.
          - Type C(dict), default C({}).
        type: raw
      aws_eks_tags:
        description:
          - Tags for everything. A change replaces the nodes, some at a time. Unless they have a project_name,
            the default is added to them, but not for a cluster that was built without it. Must be at
            most 25 entries, and free of keys that differ only in case.
          - 'Type C(dict), default C({"project_name": "viya"}).'
        type: raw
