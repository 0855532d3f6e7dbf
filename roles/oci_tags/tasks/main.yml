---
- name: Tag namespace and tags
  groundwork.platform.oci_tags:
    part: tags
    wanted: "{{ oci_tags_wanted | default({}) }}"
    defined_tags: "{{ oci_tags_wanted.defined_tags | default({}) }}"
    expected_tags: "{{ oci_tags_wanted.expected_tags | default(oci_tags_wanted.defined_tags) | default({}) }}"
  register: oci_tags_result
