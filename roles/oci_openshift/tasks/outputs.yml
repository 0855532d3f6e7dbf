---
- name: Hand over the outputs
  ansible.builtin.import_role:
    name: groundwork.platform.groundwork
    tasks_from: hand_over
  vars:
    __groundwork_outputs: >-
      {{ __oci_openshift_settings | groundwork.platform.oci_openshift_outputs(
           oci_network_result.resources, oci_load_balancers_result.resources) }}
