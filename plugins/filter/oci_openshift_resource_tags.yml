---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_resource_tags
  short_description: The free-form and defined tags of the cluster's resources
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The free-form and defined tags of the cluster's resources.
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_resource_tags }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
