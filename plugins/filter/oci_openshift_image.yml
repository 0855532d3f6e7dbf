---
# Written by `make generate`. Change the declaration, not this.
DOCUMENTATION:
  name: oci_openshift_image
  short_description: The nodes' image, without its secret source URI
  version_added: 0.1.0
  author: The groundwork.platform maintainers
  description:
    - The nodes' image, without its secret source URI.
  options:
    _input:
      description: The stack's settings, from M(groundwork.platform.read_inputs).
      type: dict
EXAMPLES: 'wanted: "{{ settings | groundwork.platform.oci_openshift_image }}"

  '
RETURN:
  _value:
    description: Plain data. For a destroy it is empty, or nearly.
    type: dict
