---
# Written by `make generate`. Change the declaration, not this.
# These are comments because a role's default would override the tfvars files.

# One or more .tfvars or .tfvars.json files, relative to the inventory or the working directory.
# aws_eks_tfvars: null

# The AWS account's number. A run in any other account stops. Must be 12 digits, in quotes.
# aws_eks_account_id: null

# A role to act as. The credentials only assume it. Must be an IAM role's ARN.
# aws_eks_assume_role_arn: null

# The external id that its trust policy asks for. Must be 2 to 1224 letters, digits and _ + = , . @ : / -.
# aws_eks_assume_role_external_id: null

# Its session's name, if not groundwork. Must be 2 to 64 letters, digits and _ + = , . @ -.
# aws_eks_assume_role_session_name: null

# Begins every name. IAM's are global, so it must be unique in the account. Must be lower-case letters, digits
# and hyphens, from a letter to a letter or digit, and at most 44 characters, and free of the beginnings aws and
# sg-, which AWS reserves.
# aws_eks_prefix: required

# The region. Must be a region's name, such as us-east-1.
# aws_eks_location: "us-east-1"

# A profile of the AWS configuration. Keys win over it.
# aws_eks_aws_profile: null

# A credentials file, in place of the usual one.
# aws_eks_aws_shared_credentials_file: null

# Or several. The last that has the profile is used.
# aws_eks_aws_shared_credentials_files: null

# An access key. Without it or a profile, AWS_* are used.
# aws_eks_aws_access_key_id: null

# Its secret.
# aws_eks_aws_secret_access_key: null

# The token of temporary keys.
# aws_eks_aws_session_token: null

# Recorded in the build-info ConfigMap. With docker, the kubeconfig goes to /workspace.
# aws_eks_iac_tooling: "terraform"

# An existing VPC to build in. Must be an id such as vpc-0123456789abcdef0.
# aws_eks_vpc_id: null

# Back a database or an ONTAP volume up before deleting it. Skipping that needs groundwork_allow_delete, in a
# destroy too.
# aws_eks_final_snapshots: true

# The block of a VPC that is made. Must be a block of /16 to /28.
# aws_eks_vpc_cidr: "192.168.0.0/16"

# The blocks of the subnets to make, for public, private, control_plane and database. Without public ones there
# is no gateway.
# aws_eks_subnets: {"private": ["192.168.0.0/18"], "control_plane": ["192.168.130.0/28", "192.168.130.16/28"],
# "public": ["192.168.129.0/25", "192.168.129.128/25"], "database": ["192.168.128.0/25", "192.168.128.128/25"]}

# For each role, its subnets' zones, by name or id. Otherwise they are chosen once, in order.
# aws_eks_subnet_azs: {}

# For each role, existing subnets to use. With private ones, no gateway or route is made.
# aws_eks_subnet_ids: {}

# For each role, and for pod, more tags for the subnets that are made.
# aws_eks_subnet_tags: {}

# A second block for the VPC, such as 100.64.0.0/16. Each zone with a private subnet gets a quarter of it, from
# which pods take addresses. Must be a block of /16 to /26.
# aws_eks_pod_cidr: null

# Give each zone with a private subnet its own NAT gateway and route table. Each of those zones needs a public
# subnet.
# aws_eks_nat_gateway_per_zone: false

# An existing NAT gateway of vpc_id. Must be an id such as nat-0123456789abcdef0.
# aws_eks_nat_id: null

# An existing group for the VMs, databases and endpoints. Must be an id such as sg-0123456789abcdef0.
# aws_eks_security_group_id: null

# An existing group for the control plane. Must be an id such as sg-0123456789abcdef0.
# aws_eks_cluster_security_group_id: null

# An existing group for the nodes and what they use. Must be an id such as sg-0123456789abcdef0.
# aws_eks_workers_security_group_id: null

# For the groups aux, cluster and workers, more that is let in. Each entry has sources (blocks, those three
# names, or groups' ids), ports (443, or 30000-32767), and may have a protocol (tcp, udp or all) and a
# description.
# aws_eks_security_group_rules: {}

# Make the VPC endpoints.
# aws_eks_vpc_private_endpoints_enabled: true

# Each endpoint's type, Interface or Gateway. Must be at most 50 entries.
# aws_eks_vpc_private_endpoints: {"ec2": "Interface", "ecr.api": "Interface", "ecr.dkr": "Interface", "s3":
# "Interface", "logs": "Interface", "sts": "Interface", "elasticloadbalancing": "Interface", "autoscaling":
# "Interface"}

# Log all traffic in the VPC that is made.
# aws_eks_enable_flow_log: false

# Your own bucket or log group for that. Without it, a log group is made. Must be the ARN of a bucket or of a
# log group.
# aws_eks_flow_log_destination_arn: null

# How long the log group that is made keeps them. A new one has 90 without this. Must be one of 1, 3, 5, 7, 14,
# 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653.
# aws_eks_flow_log_cloudwatch_log_group_retention_in_days: null

# Who may reach the API and the VMs from outside, unless set for each. Must be at most 40 entries.
# aws_eks_default_public_access_cidrs: null

# Who may reach the API, the endpoints and the VMs from inside, beside the subnets. Must be at most 40 entries.
# aws_eks_default_private_access_cidrs: null

# Who may reach the API from outside. Must be at most 40 entries.
# aws_eks_cluster_endpoint_public_access_cidrs: null

# Who else may reach it from inside. Must be at most 40 entries.
# aws_eks_cluster_endpoint_private_access_cidrs: null

# Who else may reach the VPC endpoints. Must be at most 40 entries.
# aws_eks_vpc_endpoint_private_access_cidrs: null

# Who may SSH to a VM that has a public address. Must be at most 40 entries.
# aws_eks_vm_public_access_cidrs: null

# Who may SSH to a VM that has none. Must be at most 40 entries.
# aws_eks_vm_private_access_cidrs: null

# Who may reach the databases from outside, which makes them public. [] makes them private. Without it, a new
# one is private. A public one stays so, for those of its CIDRs that default_public_access_cidrs covers. Must be
# at most 40 entries.
# aws_eks_postgres_public_access_cidrs: null

# Raise it by one minor version to upgrade. Without it, a new cluster gets 1.36 and keeps it. Must be a version
# in quotes, such as "1.36".
# aws_eks_kubernetes_version: null

# Whether the API has a public address. If not, a run must start inside the network. Unset, a new cluster has
# one, and a private one stays private.
# aws_eks_cluster_api_mode: null

# Where the cluster takes its users from. It can't go back from API. Unset, a new cluster gets
# API_AND_CONFIG_MAP.
# aws_eks_authentication_mode: null

# The administrators, beside whoever built the cluster. Must be at most 100 entries.
# aws_eks_admin_access_entry_role_arns: []

# The control plane's logs to keep in CloudWatch, for 90 days.
# aws_eks_cluster_enabled_log_types: null

# The block of Services. It can't be changed.
# aws_eks_cluster_service_ipv4_cidr: null

# Whether EKS installs its unmanaged CNI, DNS and proxy. It is read at creation only.
# aws_eks_bootstrap_self_managed_addons: true

# An existing role for the control plane. Must be an IAM role's ARN.
# aws_eks_cluster_iam_role_arn: null

# An existing role for all nodes. Must be an IAM role's ARN.
# aws_eks_workers_iam_role_arn: null

# The kubeconfig holds an administrator's token that never expires. Otherwise it signs in with your AWS
# credentials. Unset, a new cluster gets no such token, and one that has it keeps it.
# aws_eks_create_static_kubeconfig: null

# Make the autoscaler's role and tags, and leave the pools' sizes to it.
# aws_eks_autoscaling_enabled: true

# Encrypt the disks of nodes and VMs, and the default class's volumes. Unset, new ones are encrypted and others
# stay as they are.
# aws_eks_enable_ebs_encryption: null

# Encrypt the nodes' disks with this. Its policy must let EC2 Auto Scaling use it. Must be a KMS key's id, its
# ARN, or alias/NAME.
# aws_eks_node_disks_kms_key: null

# Encrypt the cluster's Secrets with this. It can be set later, and never changed or removed. Must be a KMS
# key's id, its ARN, or alias/NAME.
# aws_eks_secrets_kms_key: null

# Refuse to destroy the cluster, until a run with false. Unset, it is left as it is.
# aws_eks_cluster_deletion_protection: null

# Only repeated as an output.
# aws_eks_cluster_node_pool_mode: "default"

# Only repeated as an output. It hardens nothing.
# aws_eks_enable_nist_features: false

# Make the pool called default.
# aws_eks_create_default_nodepool: true

# Its instance type. Must be an instance type, such as m6in.xlarge.
# aws_eks_default_nodepool_vm_type: "r6in.2xlarge"

# More types, of the same size, as Spot needs. Must be at most 19 entries.
# aws_eks_default_nodepool_other_vm_types: []

# How its nodes are bought. Must be one of ON_DEMAND, SPOT.
# aws_eks_default_nodepool_capacity_type: "ON_DEMAND"

# Its subnets, if not all private ones: their blocks or zones, or ids of subnets in vpc_id. Must be at most 12
# entries.
# aws_eks_default_nodepool_subnets: []

# Its image's release. Unset, it is the newest at creation and at each upgrade. Must be a release, such as
# 1.36.1-20260715.
# aws_eks_default_nodepool_release_version: null

# How many of its nodes EKS replaces at once. A new pool gets 33%. Must be from 1 to 100, or from 1% to 100%.
# aws_eks_default_nodepool_max_unavailable: null

# Its image family. A new pool gets AL2023 on x86.
# aws_eks_default_nodepool_cpu_type: null

# An image of your own, which joins as AL2023 does or, with such a cpu_type, as Bottlerocket. Must be an id such
# as ami-0123456789abcdef0.
# aws_eks_default_nodepool_ami_id: null

# Keeps it on this version while the cluster goes up to three ahead. Unset, it follows. Must be a version in
# quotes, such as "1.36".
# aws_eks_default_nodepool_kubernetes_version: null

# Its kubelet settings, such as maxPods and kubeReserved.
# aws_eks_default_nodepool_kubelet: {}

# Whether EKS replaces its unhealthy nodes.
# aws_eks_default_nodepool_node_repair: null

# More security groups for its nodes. Must be at most 4 entries.
# aws_eks_default_nodepool_security_group_ids: []

# More policies for its role. Must be at most 7 entries.
# aws_eks_default_nodepool_policy_arns: []

# More tags for it and its nodes. A change replaces the nodes. Must be at most 25 entries, and free of keys that
# differ only in case.
# aws_eks_default_nodepool_tags: {}

# Its disks' type. Must be one of gp3, gp2, io1.
# aws_eks_default_nodepool_os_disk_type: "gp2"

# Their size in GiB.
# aws_eks_default_nodepool_os_disk_size: 200

# Their IOPS, where the type takes any.
# aws_eks_default_nodepool_os_disk_iops: 0

# Its size: with autoscaling, at creation only. Must be from 0 to 10000.
# aws_eks_default_nodepool_node_count: 1

# Its least size. Must be from 0 to 10000.
# aws_eks_default_nodepool_min_nodes: 1

# Its greatest size. Must be from 1 to 10000.
# aws_eks_default_nodepool_max_nodes: 5

# Its taints, as KEY=VALUE:EFFECT. Must be at most 50 entries, and free of two with one key and effect.
# aws_eks_default_nodepool_taints: []

# Its labels. Must be at most 50 entries.
# aws_eks_default_nodepool_labels: {"kubernetes.azure.com/mode": "system"}

# A script to run on each node before it joins.
# aws_eks_default_nodepool_custom_data: null

# Its metadata service. Must be one of enabled, disabled.
# aws_eks_default_nodepool_metadata_http_endpoint: "enabled"

# That service's session tokens. Must be one of required, optional.
# aws_eks_default_nodepool_metadata_http_tokens: "required"

# That service's hop limit. Must be from 1 to 64.
# aws_eks_default_nodepool_metadata_http_put_response_hop_limit: 1

# The other pools, in place of these four. Each needs vm_type, and takes cpu_type, node_taints, node_labels and
# what the default pool takes, without that prefix. Without os_disk_type, a new pool has gp3 and an existing one
# keeps its type. Must be at most 100 entries.
# aws_eks_node_pools: {"cas": {"vm_type": "r6idn.2xlarge", "max_nodes": 5, "node_taints":
# ["workload.sas.com/class=cas:NoSchedule"], "node_labels": {"workload.sas.com/class": "cas"}}, "compute":
# {"vm_type": "m6idn.xlarge", "max_nodes": 5, "node_taints": ["workload.sas.com/class=compute:NoSchedule"],
# "node_labels": {"workload.sas.com/class": "compute", "launcher.sas.com/prepullImage": "sas-programming-
# environment"}}, "stateless": {"vm_type": "m6in.xlarge", "max_nodes": 5, "node_taints":
# ["workload.sas.com/class=stateless:NoSchedule"], "node_labels": {"workload.sas.com/class": "stateless"}},
# "stateful": {"vm_type": "m6in.xlarge", "max_nodes": 3, "node_taints":
# ["workload.sas.com/class=stateful:NoSchedule"], "node_labels": {"workload.sas.com/class": "stateful"}}}

# More policies for the roles of all nodes. Must be at most 7 entries.
# aws_eks_node_policy_arns: []

# Replace one pool's nodes at a time: these pools first, and then the others. Unset, all at once. Must be at
# most 101 entries.
# aws_eks_node_pool_roll_order: []

# Seconds for the pods to leave a pool that is replaced or removed. After that, the run stops. Must be from 1 to
# 86400.
# aws_eks_node_drain_timeout: 900

# When a version leaves standard support, STANDARD lets EKS upgrade the control plane, and EXTENDED costs six
# times as much. Unset, it stays. A new cluster then has EXTENDED. Must be one of STANDARD, EXTENDED.
# aws_eks_cluster_support_type: null

# An upgrade to this version goes on although EKS's insights have errors, or releases use APIs that it removes.
# Must be a version in quotes, such as "1.36".
# aws_eks_force_upgrade_to: null

# The permissions boundary of every role that the stack makes. Must be an IAM policy's ARN.
# aws_eks_iam_permissions_boundary: null

# The path of those roles. A role's path can't be changed. Must be a path, such as /platform/.
# aws_eks_iam_role_path: null

# Roles for your own service accounts. Each needs namespace, and takes service_account (if not its key), method
# (irsa or pod_identity), policy_arns and policy, a document. Must be at most 100 entries.
# aws_eks_service_account_roles: {}

# Roles and users who are no administrators, by ARN. Each takes kubernetes_groups and policies, which maps an
# access policy's name to the word cluster or to a list of namespaces. Must be at most 100 entries.
# aws_eks_access_entries: {}

# standard is an NFS server VM, and ha is EFS or ONTAP. Must be one of standard, ha, none.
# aws_eks_storage_type: "standard"

# For ha, ontap. Anything else there means EFS. Must be one of nfs, efs, ontap, none.
# aws_eks_storage_type_backend: "nfs"

# It can't be changed. Must be one of generalPurpose, maxIO.
# aws_eks_efs_performance_mode: "generalPurpose"

# EFS's mode. Without it, a new one is bursting, and an existing one stays as it is.
# aws_eks_efs_throughput_mode: null

# In MiB/s, if provisioned. Must be from 1 to 1024.
# aws_eks_efs_throughput_rate: 1024

# It can't be changed. Without it, a new EFS is encrypted.
# aws_eks_enable_efs_encryption: null

# Encrypt EFS or ONTAP with this. It can't be changed. Must be a KMS key's id, its ARN, or alias/NAME.
# aws_eks_shared_storage_kms_key: null

# MULTI_AZ_1 needs private subnets in two zones. It can't be changed. Must be one of SINGLE_AZ_1, MULTI_AZ_1.
# aws_eks_aws_fsx_ontap_deployment_type: "SINGLE_AZ_1"

# In GiB. It only grows, by at least 10%. Must be from 1024 to 196608.
# aws_eks_aws_fsx_ontap_file_system_storage_capacity: 1024

# In MB/s. Must be one of 128, 256, 512, 1024, 2048, 4096.
# aws_eks_aws_fsx_ontap_file_system_throughput_capacity: 256

# Without it, one is generated. Must be 8 to 50 characters with a letter and a digit.
# aws_eks_aws_fsx_ontap_fsxadmin_password: null

# Without it, vsadmin has none. Must be 8 to 50 characters with a letter and a digit.
# aws_eks_aws_fsx_ontap_svmadmin_password: null

# With ONTAP, attach a policy for FSx to the user or role that runs this.
# aws_eks_grant_fsx_to_caller: false

# The VMs' key file. It is read only if there is a VM.
# aws_eks_ssh_public_key: "~/.ssh/id_rsa.pub"

# The account whose Ubuntu 24.04 a new VM gets. Canonical's is known for the usual regions, GovCloud and China.
# Must be an account's 12 digits, in quotes.
# aws_eks_vm_image_owner: null

# Make a VM that mounts the shared storage.
# aws_eks_create_jump_vm: true

# Give it a public address.
# aws_eks_create_jump_public_ip: true

# Its login. Must be a Linux user's name.
# aws_eks_jump_vm_admin: "jumpuser"

# Its instance type, of x86. Without it, a new VM is m6in.xlarge, and an existing one stays as it is.
# aws_eks_jump_vm_type: null

# Where it mounts the storage. Must be an absolute path.
# aws_eks_jump_rwx_filestore_path: "/viya-share"

# Give the NFS server a public address.
# aws_eks_create_nfs_public_ip: false

# Its login. Must be a Linux user's name.
# aws_eks_nfs_vm_admin: "nfsuser"

# Its instance type, of x86. Without it, a new VM is m6in.xlarge, and an existing one stays as it is.
# aws_eks_nfs_vm_type: null

# Refuse to delete or replace it. Without it, its protection stays as it is.
# aws_eks_nfs_vm_deletion_protection: null

# In GiB, for each of its four disks. A run never enlarges them.
# aws_eks_nfs_raid_disk_size: 128

# Their type. Must be one of gp2, gp3, io1, io2, st1, sc1, standard.
# aws_eks_nfs_raid_disk_type: "gp2"

# Their IOPS, where the type takes any.
# aws_eks_nfs_raid_disk_iops: 0

# The VMs' root disks, in GiB. A larger size restarts the VMs. Must be from 8 to 16384.
# aws_eks_os_disk_size: 64

# Their type. Must be one of standard, gp2, gp3, io1, io2.
# aws_eks_os_disk_type: "standard"

# Their IOPS, where the type takes any.
# aws_eks_os_disk_iops: 0

# Whether a root disk goes with its VM. Without it, a new one does, and others stay as they are.
# aws_eks_os_disk_delete_on_termination: null

# Encrypt the VMs' disks, the NFS server's four too, with this. It can't be changed. Must be a KMS key's id, its
# ARN, or alias/NAME.
# aws_eks_vm_disks_kms_key: null

# Encrypt the default storage class's volumes with this. Must be a KMS key's id, its ARN, or alias/NAME.
# aws_eks_storage_class_kms_key: null

# Encrypt the databases' and ONTAP's passwords in Secrets Manager with this. Must be a KMS key's id, its ARN, or
# alias/NAME.
# aws_eks_passwords_kms_key: null

# For all servers, over these: storage_size 128, administrator_login pgadmin, server_port 5432,
# ssl_enforcement_enabled true, and no parameters, apply_immediately or allow_major_version_upgrade. These apply
# only at creation, and unset they then stay as they are: instance_type db.m6idn.xlarge, server_version 16, a
# generated administrator_password, storage_encrypted true, backup_retention_days 7, backup_window 03:00-06:00,
# maintenance_window Mon:00:00-Mon:03:00 (both in UTC), and no kms_key_id, multi_az, deletion_protection,
# publicly_accessible, max_allocated_storage, iam_database_authentication_enabled or
# performance_insights_enabled. snapshot_identifier restores a new server from that snapshot.
# enabled_cloudwatch_logs_exports are kept for cloudwatch_log_group_retention_in_days, at first 90.
# aws_eks_postgres_server_defaults: {}

# A server for each key, with what differs from the defaults. Must be a mapping with the key default, and at
# most 40 entries.
# aws_eks_postgres_servers: null

# Let EKS manage the VPC CNI, with a role of its own.
# aws_eks_addon_vpc_cni: false

# Let EKS manage CoreDNS.
# aws_eks_addon_coredns: false

# Let EKS manage kube-proxy.
# aws_eks_addon_kube_proxy: false

# The EBS CSI driver.
# aws_eks_addon_ebs_csi: false

# The EFS CSI driver.
# aws_eks_addon_efs_csi: false

# The Pod Identity agent. Any of service_account_roles that needs it brings it too.
# aws_eks_addon_pod_identity_agent: false

# The cluster autoscaler.
# aws_eks_addon_cluster_autoscaler: false

# The AWS Load Balancer Controller.
# aws_eks_addon_load_balancer_controller: false

# metrics-server.
# aws_eks_addon_metrics_server: false

# external-dns, for Route 53. It never deletes a record.
# aws_eks_addon_external_dns: false

# The NFS CSI driver, for the NFS server or ONTAP.
# aws_eks_addon_nfs_csi: false

# Karpenter, with its roles and its interruption queue.
# aws_eks_addon_karpenter: false

# Make an encrypted class gp3 the default.
# aws_eks_addon_default_storage_class: false

# A ReadWriteMany class, shared, on the shared storage.
# aws_eks_addon_shared_storage_class: false

# Make TYPE-tagged the default class, in place of gp3. Its volumes get the tags.
# aws_eks_enable_tagged_default_storage_class: false

# That type. Must be one of gp2, gp3, io1, io2, st1, sc1, standard.
# aws_eks_tagged_default_storage_class_volume_type: "gp3"

# The hosted zones that external-dns may write to. With none, all. Must be at most 50 entries.
# aws_eks_external_dns_zone_ids: []

# The domains that it keeps to. Must be at most 50 entries.
# aws_eks_external_dns_domains: []

# Versions of managed add-ons. Otherwise EKS's default is installed and kept while it fits.
# aws_eks_addon_versions: {}

# Any add-ons that EKS manages, by its names for them. Each takes version, configuration, before_nodes and
# overwrite, and for a role method (irsa or pod_identity), service_account, and role_arn or policy_arns and
# policy. Must be at most 50 entries.
# aws_eks_managed_addons: {}

# A mirror of all the add-ons' charts.
# aws_eks_addon_chart_repository: null

# For a charted add-on, its own repository, version, username, password, ca_file or values.
# aws_eks_addon_charts: {}

# The spec of each NodePool, by name. Unless it says otherwise, it has the node class default, and on-demand
# amd64 instances. Must be at most 100 entries.
# aws_eks_karpenter_node_pools: {}

# The spec of each EC2NodeClass, by name. Unless it says otherwise, it has the newest AL2023, the stack's role,
# private subnets, workers' group and tags, an encrypted disk and IMDSv2. One called default is made if a
# NodePool uses it. Must be at most 50 entries.
# aws_eks_karpenter_node_classes: {}

# Tags for everything. A change replaces the nodes, some at a time. Unless they have a project_name, the default
# is added to them, but not for a cluster that was built without it. Must be at most 25 entries, and free of
# keys that differ only in case.
# aws_eks_tags: {"project_name": "viya"}
