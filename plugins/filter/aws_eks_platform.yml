---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: aws_eks_platform
  short_description: The cluster, its network and its nodes' roles, for the stacks that follow
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The cluster, its network and its nodes' roles, for the stacks that follow.
  positional: facts, network, cluster, storage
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
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.aws_eks_platform(facts, network, cluster, storage)
  }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
