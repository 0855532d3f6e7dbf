---
- name: Write the installer's files in a first pass, and remove them in a destroy
  when: __groundwork_earlier is undefined and not __oci_openshift_settings.has_image | default(false)
  ansible.builtin.include_tasks: installer.yml

- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
    rolespec_validate: false
  vars:
    __groundwork_outputs: >-
      {{ __oci_openshift_settings | groundwork.platform.oci_openshift_outputs(
           oci_network_result.resources, oci_load_balancers_result.resources) }}
