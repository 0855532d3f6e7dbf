#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
# Written by `make generate`. Change the declaration, not this.
module: kube_cluster_info
short_description: Look up what kind of cluster this is, and whether it has some kinds and objects
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - Only reads. Of an object, only its labels, annotations, status and a Service's type are told.
extends_documentation_fragment:
  - groundwork.platform.kube
options:
  part:
    description: Ignored, so that C(module_defaults) can give it to the whole group.
    type: str
  resources:
    description: Custom resources to ask for, such as certificates.cert-manager.io.
    type: list
    elements: str
    default: []
  objects:
    description: Objects to look for, each by its apiVersion, kind and metadata.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: See whether cert-manager and its issuer are there
  groundwork.platform.kube_cluster_info:
    owner: shop
    kubeconfig: "{{ kubeconfig }}"
    resources: [certificates.cert-manager.io]
    objects:
      issuer: {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: letsencrypt}}
  register: cluster
"""

RETURN = r"""
# Written by `make generate`. Change the declaration, not this.
facts:
  type: dict
  description: Whether it C(exists), its C(cloud), whether it is C(openshift), those C(resources) that
    it has, and each of the C(objects), or null.
  returned: success
"""

from ..module_utils.kube.cluster_info import OPERATION

if __name__ == "__main__":
    OPERATION.run_as_module()
