---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_load_balancers
  short_description: The internal load balancer, and the one for the API and ingress
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The internal load balancer, and the one for the API and ingress.
  positional: network
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    network:
      description: The C(resources) of the network.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_load_balancers(network) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
