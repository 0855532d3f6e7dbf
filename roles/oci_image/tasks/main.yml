---
- name: Image
  groundwork.platform.oci_image:
    part: image
    wanted: "{{ __oci_image_options }}"
    source_uri: "{{ oci_image_source_uri | default(omit, true) }}"
    second_source_uri: "{{ oci_image_second_source_uri | default(omit, true) }}"
  register: oci_image_result
