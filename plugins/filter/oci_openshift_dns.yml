---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_dns
  short_description: The cluster's zone and three records
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The cluster's zone and three records.
  positional: network, balancers
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    network:
      description: The C(resources) of the network.
      type: dict
    balancers:
      description: The C(resources) of the balancers.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_dns(network, balancers) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
