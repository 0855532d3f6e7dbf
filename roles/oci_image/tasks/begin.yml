---
- name: Begin what can be begun
  groundwork.platform.oci_image:
    part: image
    wanted: "{{ __oci_image_options }}"
    source_uri: "{{ oci_image_source_uri | default(omit, true) }}"
    second_source_uri: "{{ oci_image_second_source_uri | default(omit, true) }}"
    defined_tags: "{{ oci_image_wanted.first_defined_tags | default(omit) }}"
    wait: false
  register: oci_image_result
