# GNU General Public License v3.0 or later (see LICENSE)
# Documentation only: the action plugin of this name does the work.

DOCUMENTATION = r"""
module: eks_secrets
short_description: Write an EKS cluster's kubeconfig, and gather its secret outputs
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - A step of the role aws_eks. It reads the secrets where they are kept, so that no result or fact carries them.
  - It never reports a change.
options:
  directory:
    description: The folder that holds a folder for each host.
    type: str
    required: true
  sources:
    description: From the filter P(groundwork.platform.aws_eks_secrets#filter). With no cluster, the files are removed.
    type: dict
    required: true
  outputs:
    description: The outputs, with their secrets masked.
    type: dict
    required: true
  sign_in:
    description: The AWS modules' options for signing in.
    type: dict
    required: true
  wait_timeout:
    description: Seconds to wait for a service account's token.
    type: int
    required: true
"""

EXAMPLES = r"""
- name: Write the kubeconfig
  groundwork.platform.eks_secrets:
    sign_in: {region: us-east-1}
    directory: artifacts
    sources: "{{ settings | groundwork.platform.aws_eks_secrets(cluster, storage.resources, postgres.resources) }}"
    outputs: "{{ outputs }}"
    wait_timeout: 60
"""

RETURN = r"""
path:
  description: A private file with the whole outputs, for M(groundwork.platform.save_outputs).
  type: str
  returned: when there is a cluster, and not in check mode
"""
