---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: aws_eks_outputs
  short_description: The outputs, with each secret masked
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The outputs, with each secret masked.
  positional: facts, network, cluster, storage, vms, postgres
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    facts:
      description: What the stack's role has found out so far.
      type: dict
    network:
      description: The C(resources) of the network.
      type: dict
    cluster:
      description: The result of M(groundwork.platform.eks_cluster).
      type: dict
    storage:
      description: The C(resources) of the storage.
      type: dict
    vms:
      description: The C(resources) of the vms.
      type: dict
    postgres:
      description: The C(resources) of the postgres.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.aws_eks_outputs(facts, network, cluster, storage,
  vms, postgres) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
