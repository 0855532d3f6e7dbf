---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: aws_eks_secrets
  short_description: Where the secret outputs are to be read from
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - Where the secret outputs are to be read from.
  positional: cluster, storage, postgres
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    cluster:
      description: The result of M(groundwork.platform.eks_cluster).
      type: dict
    storage:
      description: The C(resources) of the storage.
      type: dict
    postgres:
      description: The C(resources) of the postgres.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.aws_eks_secrets(cluster, storage, postgres) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
