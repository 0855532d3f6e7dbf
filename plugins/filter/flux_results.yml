---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: flux_results
  short_description: The stack's outputs
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The stack's outputs.
  positional: facts
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    facts:
      description: What the stack's role has found out so far.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.flux_results(facts) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
