---
# yaml-language-server: $schema=../../../schemas/host_vars.json
# The cluster. inventories/aws_eks has more of its inputs. The ipa charts bring their own drivers and autoscaler.
aws_eks_prefix: production
# Put in your own addresses: the one that you run from, and those of Vault and Argo CD.
aws_eks_default_public_access_cidrs: []
aws_eks_storage_type: none
aws_eks_create_jump_vm: false
# The charts' pods use their node's role, which takes two hops.
aws_eks_default_nodepool_metadata_http_put_response_hop_limit: 2
aws_eks_node_pools:
  postgres:
    vm_type: m6in.xlarge
    min_nodes: 2
    max_nodes: 4
    node_labels: {node_group: pgo-workers}
    node_taints: ["indico.io/crunchy=true:NoSchedule"]
    metadata_http_put_response_hop_limit: 2

# Either name the tfvars file that you already have:
# ipa_tfvars: host_vars/production.tfvars

# Or set the inputs here. They win over a tfvars file. docs/reference/ipa.md lists them all.
ipa_label: production
ipa_aws_account: acme
# The hosted zone is then acme.example.com.
ipa_domain_suffix: example.com
ipa_acme_email: platform@example.com

ipa_repo: https://harbor.example.com/chartrepo/indico-charts
ipa_image_registry: harbor.example.com
ipa_harbor_pull_secret_b64: "{{ lookup('ansible.builtin.env', 'HARBOR_PULL_SECRET_B64') }}"
ipa_version: "0.12.1"

# VAULT_TOKEN signs in.
ipa_vault_address: https://vault.example.com

# Your SSH agent signs in.
ipa_git_url: git@github.com:acme/deployments.git
ipa_argo_path: clusters/production
ipa_argo_kubeconfig: ~/.kube/argocd
