"""Reads a secret input where it is used, so that no result or fact has to carry it there."""

from __future__ import annotations

DOCUMENTATION = r"""
name: secret_input
short_description: The value of a stack's secret input
version_added: 0.1.0
author: The groundwork.platform maintainers
description:
  - A stack's checked settings hold its secrets masked. This reads one again, from the variables or the tfvars files.
  - Give the result only to an option that is marked as secret.
options:
  _terms:
    description: The stack, then the input's name without the stack's prefix.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Import the image that oci_openshift_image_source_uri names
  groundwork.platform.oci_image:
    owner: example
    part: image
    compartment_id: "{{ compartment_id }}"
    name: example
    source_uri: "{{ lookup('groundwork.platform.secret_input', 'oci_openshift', 'image_source_uri') }}"
"""

RETURN = r"""
_value:
  description: The secret, or empty text if it is not set.
  type: raw
"""

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils.errors import bulleted
from ..plugin_utils.inputs.gather import Gatherer
from ..plugin_utils.stacks import STACKS


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: dict[str, Any], **_: Any) -> list[Any]:
        stack, name = terms
        model, gatherer = STACKS[stack].settings, Gatherer(variables, self._templar)
        # A destroy must get by with the inputs that identify the stack.
        identity = STACKS[stack].identity
        needed = identity if name in identity.model_fields or hasattr(identity, name) else model
        settings = gatherer.settings(stack, model, needed)
        if settings is None:
            raise AnsibleError(bulleted(f"The inputs of {stack} are not valid:", gatherer.problems))
        secret = getattr(settings, name)
        return ["" if secret is None else secret.get_secret_value()]
