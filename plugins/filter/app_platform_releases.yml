---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: app_platform_releases
  short_description: The options of helm_releases
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The options of helm_releases.
  positional: facts, secrets
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    facts:
      description: What the stack's role has found out so far.
      type: dict
    secrets:
      description: The input C(secrets), from P(groundwork.platform.secret_input#lookup).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.app_platform_releases(facts, secrets) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
