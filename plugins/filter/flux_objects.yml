---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: flux_objects
  short_description: The options of flux_objects
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The options of flux_objects.
  positional: secrets
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    secrets:
      description: The input C(secrets), from P(groundwork.platform.secret_input#lookup).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.flux_objects(secrets) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
