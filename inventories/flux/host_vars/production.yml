---
# yaml-language-server: $schema=../../../schemas/host_vars.json
groundwork_kubeconfig: ~/.kube/production

# Either name the tfvars file that you already have, and add flux_git_url:
# flux_tfvars: host_vars/production.tfvars

# Or set the inputs here. They win over a tfvars file. docs/reference/flux.md lists them all.
# Your SSH agent signs in for the push.
flux_git_url: ssh://git@github.com/acme/fleet.git
flux_path: clusters/production

# The cluster's own key. Make it with `ssh-keygen -t ed25519 -N "" -f ~/.ssh/flux-production`, and give it read access.
flux_controller_ssh_private_key: "{{ lookup('ansible.builtin.file', '~/.ssh/flux-production') }}"
flux_controller_ssh_public_key: "{{ lookup('ansible.builtin.file', '~/.ssh/flux-production.pub') }}"
# For any server but github.com:
# flux_controller_ssh_known_hosts: git.example.com ssh-ed25519 AAAA...

# For postBuild.substituteFrom in your own Kustomizations.
flux_cluster_variables:
  CLUSTER_NAME: "{{ inventory_hostname }}"
  # On a host that is also in aws_eks:
  # CLUSTER_ENDPOINT: "{{ aws_eks_outputs.cluster_endpoint }}"

# The role with which kustomize-controller reaches your SOPS key:
# flux_service_account_annotations:
#   eks.amazonaws.com/role-arn: arn:aws:iam::123456789012:role/flux

flux_patches:
  - target: {kind: Deployment, name: kustomize-controller}
    patch:
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --concurrent=8}
