---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_network
  short_description: The cluster's VCN and all that is in it
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The cluster's VCN and all that is in it.
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_network }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
