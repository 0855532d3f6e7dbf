---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: aws_eks_karpenter
  short_description: Karpenter's node classes and NodePools
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - From the settings of the role C(aws_eks), it works out karpenter's node classes and NodePools. It
      calls no server.
  positional: facts, network, cluster
  options:
    _input:
      description: The entry C(aws_eks) in the C(settings) of M(groundwork.platform.read_inputs), unchanged
        and from this playbook. Those of a destroy only identify the stack, and give an empty mapping
        unless the return value says otherwise.
      type: dict
      required: true
    facts:
      description: The C(facts) of M(groundwork.platform.aws_network_info).
      type: dict
      required: true
    network:
      description: The C(resources) of M(groundwork.platform.aws_network).
      type: dict
      required: true
    cluster:
      description: The whole result of M(groundwork.platform.eks_cluster).
      type: dict
      required: true
EXAMPLES: |
  # For the host eks of inventories/demo, after the role aws_eks.
  # `inputs` is the result of read_inputs. `account` is the result of aws_network_info.
  - name: Look at karpenter's node classes and NodePools
    vars:
      wanted: >-
        {{ inputs.settings.aws_eks | groundwork.platform.aws_eks_karpenter(account.facts,
        aws_network_result.resources, eks_cluster_result) }}
    ansible.builtin.debug:
      msg: "{{ wanted.objects }}"
  # => []
RETURN:
  _value:
    description:
      - 'Options for M(groundwork.platform.eks_karpenter): C(objects), C(ready) and C(drain_timeout).'
    type: dict
