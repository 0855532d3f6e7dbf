---
- name: Tag namespace and tags
  module_defaults:
    group/groundwork.platform.wanted: "{{ oci_tags_wanted | default({}) }}"
  groundwork.platform.oci_tags:
    part: tags
    defined_tags: "{{ oci_tags_wanted.defined_tags | default({}) }}"
    expected_tags: "{{ oci_tags_wanted.expected_tags | default(oci_tags_wanted.defined_tags) | default({}) }}"
  register: oci_tags_result
