"""Reads the inputs that may use earlier stacks' outputs, as those stand in this pass."""

from __future__ import annotations

DOCUMENTATION = r"""
name: late_inputs
short_description: A stack's inputs that may use the outputs of earlier stacks
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - They are evaluated with each C(STACK_outputs) as it stands so far in this run, secrets included.
  - In a plan, a value that depends on what is not made yet is V((known after apply\)).
options:
  _terms:
    description:
      - The stack, what the earlier stacks have handed over so far, and the pass (V(plan), V(apply) or V(prune)).
      - With an empty mapping for the second, the facts C(STACK_outputs) are used, and their secrets can't be.
    type: list
    elements: raw
    required: true
"""

EXAMPLES = r"""
- name: Store Flux's variables, after the role app_platform has run
  vars:
    flux_cluster_variables:
      ADDRESS: "{{ app_platform_outputs.ingress_address }}"
  groundwork.platform.kube_objects:
    owner: shop
    part: variables
    kubeconfig: "{{ kubeconfig }}"
    objects:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: variables, namespace: default}
        data: "{{ lookup('groundwork.platform.late_inputs', 'flux', {}, 'apply').cluster_variables }}"
"""

RETURN = r"""
_value:
  description: Each such input by its name. Some are secret.
  type: dict
"""

from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils.errors import GroundworkError
from ..module_utils.operation import Runtime
from ..plugin_utils.actions import native
from ..plugin_utils.inputs.gather import Gatherer
from ..plugin_utils.inputs.late import Outputs, late_inputs


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any], **_: Any) -> list[Any]:
        stack, so_far, this_pass = native(terms)

        def gatherer_with(view: dict[str, Any]) -> Gatherer:
            known = {**variables, **view}
            return Gatherer(known, self._templar.copy_with_new_env(available_variables=known))

        try:
            runtime = Runtime(scratch=constants.DEFAULT_LOCAL_TMP)
            return [
                late_inputs(stack, Outputs(variables, so_far, runtime, planning=this_pass == "plan"), gatherer_with)
            ]
        except GroundworkError as error:
            raise AnsibleError(str(error)) from None
