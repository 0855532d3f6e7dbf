---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: app_platform_mesh
  short_description: The options of kube_objects, for what comes after the releases
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The options of kube_objects, for what comes after the releases.
  positional: facts
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
    facts:
      description: What the stack's role has found out so far.
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.app_platform_mesh(facts) }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
