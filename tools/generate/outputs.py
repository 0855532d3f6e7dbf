"""Each stack's outputs, for its reference page and its role's page. A test holds them against what the stacks give."""

from typing import NamedTuple


class Output(NamedTuple):
    description: str
    secret: bool = False


def _of_vm(key: str, called: str) -> dict[str, Output]:
    return {
        f"{key}_private_ip": Output(f"The private address of the {called}."),
        f"{key}_private_dns": Output(f"The private name of the {called}."),
        f"{key}_public_ip": Output(f"The Elastic IP of the {called}."),
        f"{key}_public_dns": Output(f"The public name of the {called}."),
        f"{key}_admin_username": Output(f"The login on the {called}."),
    }


OUTPUTS = {
    "oci_openshift": {
        "open_shift_api_apps_lb_addr": Output("The address of the ingress, and of the API unless that has its own."),
        "open_shift_api_lb_addr": Output("The address of the API's load balancer."),
        "open_shift_apps_lb_addr": Output("The address of the ingress's load balancer."),
        "api_url": Output("The API's URL."),
        "console_url": Output("The console's URL."),
        "etc_hosts_entry": Output(
            "Lines for `/etc/hosts`, which reach the API, the console and its login without DNS."
        ),
        "name_servers": Output("The public zone's name servers, to delegate the domain to. Empty if there is none."),
        "nat_ip": Output("The address from which the nodes reach the internet. Null with `vcn_id`, or no such way."),
        "open_shift_api_int_lb_addr": Output("The address of the internal API's load balancer."),
        "nodes": Output("Each node's `name`, `role`, `address`, `id`, `availability_domain` and `fault_domain`."),
        "required_iam": Output(
            "What an administrator must make: `dynamic_groups`, each with its rule, and the policy's `statements`."
            " Null without `use_existing_iam`."
        ),
        "oci_ccm_config": Output("The cloud controller's configuration, as YAML text."),
        "dynamic_custom_manifest": Output(
            "All manifests for the installer, in one text. Only in the outputs' file of a run that writes them."
        ),
    },
    "aws_eks": {
        "cluster_name": Output("The cluster's name, `PREFIX-eks`."),
        "cluster_endpoint": Output("The API server's URL."),
        "k8s_version": Output("The control plane's Kubernetes version."),
        "kube_config": Output("The kubeconfig's text. Null if the caller is no administrator.", secret=True),
        "cluster_iam_role_arn": Output("The control plane's role, whether groundwork made it or you did."),
        "ebs_csi_account": Output("The ARN of the EBS driver's role."),
        "autoscaler_account": Output("The ARN of the cluster autoscaler's role."),
        "karpenter_role_arn": Output("The ARN of Karpenter's role. Without `addon_karpenter`, these five are null."),
        "karpenter_node_role_arn": Output("The ARN of its nodes' role."),
        "karpenter_instance_profile": Output("The name of the instance profile that holds that role."),
        "karpenter_queue_name": Output("The name of its interruption queue."),
        "karpenter_queue_arn": Output("That queue's ARN."),
        "service_account_role_arns": Output("The ARN of each of `service_account_roles`. Left out if there is none."),
        "cr_endpoint": Output("The URL of the account's ECR registry in this region."),
        "cluster_arn": Output("The cluster's ARN."),
        "cluster_certificate_authority_data": Output("The API server's CA certificate, in base64."),
        "cluster_oidc_issuer_url": Output("The issuer of the service accounts' tokens."),
        "oidc_provider_arn": Output("That issuer's provider in IAM, for the trust of a role of your own."),
        "role_arns": Output(
            "Each role, by its key: `cluster`, `nodes/POOL`, an add-on's name, or `service_account/KEY`."
            " Roles that you gave are there too."
        ),
        "node_group_names": Output("For each pool, its node group's name."),
        "secret_arns": Output(
            "The passwords' ARNs in Secrets Manager, by `postgres/KEY`, `ontap/fsxadmin` and `ontap/vsadmin`."
        ),
        "vpc_id": Output("The VPC's id. Like the next five, it covers a network of your own too."),
        "subnet_ids": Output(
            "For `public`, `private`, `control_plane` and `database`, a list of subnets. The last two have the"
            " private subnets if they have none of their own. With `pod_cidr`, there is `pod` too."
        ),
        "route_table_ids": Output(
            "For the same roles, a list of their subnets' route tables. A subnet that a run adds to your VPC"
            " without a table is left out."
        ),
        "security_group_ids": Output("`aux`, `cluster`, `workers`, and `eks` for the group that EKS makes itself."),
        "nat_gateway_ids": Output("A list of the NAT gateways that were made, or of `nat_id`."),
        "nat_ips": Output("A list of their public addresses, for other people's allow lists."),
        "nat_ip": Output("The first of those addresses."),
        "byo_network_scenario": Output("How much of the network you supplied, from 0 to 3."),
        "postgres_servers": Output(
            "For each server: `server_name`, `fqdn`, `server_port`, `admin`, `password`, `ssl_enforcement_enabled`"
            " and `internal`. Only the password is masked.",
            secret=True,
        ),
        "storage_type_backend": Output("What the shared storage is: `nfs`, `efs` or `ontap`."),
        "rwx_filestore_endpoint": Output("The host from which it is mounted."),
        "rwx_filestore_path": Output("The path that it exports. By NFS 4, mount the NFS server's `/` instead."),
        "rwx_filestore_id": Output("The id of its EFS or ONTAP file system."),
        "efs_arn": Output("The EFS file system's ARN."),
        "aws_fsx_ontap_fsxadmin_password": Output("The password of ONTAP's `fsxadmin`.", secret=True),
        "jump_rwx_filestore_path": Output("Where the jump VM mounts the shared storage."),
        **_of_vm("jump", "jump VM"),
        **_of_vm("nfs", "NFS server"),
        "prefix": Output("The input of this name."),
        "location": Output("The input of this name."),
        "cluster_api_mode": Output("Whether the API is public or private."),
        "cluster_node_pool_mode": Output("The input of this name."),
        "enable_nist_features": Output("The input of this name."),
        "workers_iam_role_arn": Output("The input of this name."),
        "aws_shared_credentials_file": Output("The input of this name, or empty text."),
        "aws_shared_credentials": Output("The paths of the credentials files that the inputs name."),
        "provider": Output("Always `aws`, for tools that read the Terraform module's outputs."),
        "validate_subnet_azs": Output("Always null, for the same tools."),
    },
    "ipa": {
        "dns_name": Output("The application's host name."),
        "ns": Output("The hosted zone's name servers. With static certificates, only `no-hosted-zone`."),
        "acm_arn": Output("The certificate's ARN, or empty text."),
        "wafv2_arn": Output("The web ACL's ARN, or empty text."),
        "kms_key_arn": Output("The key that encrypts the bucket and the file systems."),
        "pgbackup_s3_bucket_name": Output("The bucket of PostgreSQL's backups."),
        "efs_filesystem_id": Output("The shared volume's EFS file system."),
        "fsx_rwx_id": Output("The shared volume's Lustre file system."),
        "vault_auth_mount": Output("The Kubernetes auth mount in Vault."),
        "argo_project": Output("The cluster's project in Argo CD."),
        "argo_application": Output("The Argo CD application that deploys the cluster's folder."),
        "git_sha": Output("The input of this name, or empty text."),
        "git_branch": Output("The input of this name, or empty text."),
        "smoketest_chart_version": Output("The version of the chart `terraform-smoketests`."),
        "local_registry_username": Output("The local registry's login."),
        "local_registry_password": Output("The local registry's generated password.", secret=True),
        "monitoring-username": Output("The monitoring login."),
        "monitoring-password": Output("The generated monitoring password, which Vault keeps.", secret=True),
    },
    "app_platform": {
        "ingress_domain": Output("The input of this name."),
        "ingress_address": Output("The address or host name of the general gateway's load balancer."),
        "gateways": Output("For each gateway: its `address`, and the `gateway` to name in a VirtualService."),
        "kiali_url": Output("Where Kiali is served."),
        "argo_workflows_url": Output("Where Argo Workflows is served."),
        "load_balancer": Output("The kind of the gateways' load balancers, as given or found."),
        "openshift": Output("Whether the cluster is taken for OpenShift."),
    },
    "helm_releases": {
        "releases": Output("For each release: its `chart`, `version` and `revision`."),
    },
    "flux": {
        "namespace": Output("Flux's namespace."),
        "path": Output("The cluster's folder in the repository."),
        "fluxcd_version": Output("The version of Flux in Git."),
        "commit": Output("The head of the branch after the run."),
    },
}
