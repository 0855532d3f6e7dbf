---
# The rest of oci_image_wanted is for the role itself.
__oci_image_options: >-
  {{ oci_image_wanted | default({}, true) | dict2items | rejectattr('key', 'in', ['file', 'auth', 'first_defined_tags']) | items2dict }}
