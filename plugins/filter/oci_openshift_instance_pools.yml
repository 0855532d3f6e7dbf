---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_instance_pools
  short_description: The pools of control plane and compute nodes
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The pools of control plane and compute nodes.
  positional: network, balancers, images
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
    images:
      description: The C(resources) of the images.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_instance_pools(network, balancers,
  images) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
