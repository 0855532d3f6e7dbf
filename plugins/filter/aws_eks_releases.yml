---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: aws_eks_releases
  short_description: The options of helm_releases, for the add-ons that come as charts
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The options of helm_releases, for the add-ons that come as charts.
  positional: facts, network, cluster, secrets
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
    secrets:
      description: The input C(secrets), from P(groundwork.platform.secret_input#lookup).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.aws_eks_releases(facts, network, cluster, secrets)
  }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
