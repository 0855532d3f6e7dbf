---
- name: Upload the image file
  oracle.oci.oci_object_storage_object:
    namespace_name: "{{ oci_image_result.upload.namespace }}"
    bucket_name: "{{ oci_image_result.upload.bucket }}"
    object_name: "{{ oci_image_result.upload.object }}"
    src: "{{ oci_image_wanted.file }}"
    tenancy: "{{ oci_image_wanted.auth.tenancy | default(omit) }}"
    region: "{{ oci_image_wanted.auth.region | default(omit) }}"
    config_file_location: "{{ oci_image_wanted.auth.config_file_location | default(omit, true) }}"
    config_profile_name: "{{ oci_image_wanted.auth.config_profile_name | default(omit, true) }}"
    auth_type: "{{ oci_image_wanted.auth.auth_type | default(omit, true) }}"

- name: Start the import
  ansible.builtin.import_tasks: begin.yml
