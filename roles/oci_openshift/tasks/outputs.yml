---
- name: Set the fact oci_openshift_outputs
  ansible.builtin.set_fact:
    oci_openshift_outputs: "{{ __oci_openshift_outputs }}"

- name: Pass the outputs to AWX
  ansible.builtin.set_stats:
    data:
      oci_openshift_outputs: "{{ {inventory_hostname: oci_openshift_outputs} }}"

- name: Save the outputs
  groundwork.platform.save_outputs:
    directory: "{{ __groundwork_inputs.run.artifacts_dir }}"
    stack: oci_openshift
    owner: "{{ __oci_openshift_settings.owner }}"
    outputs: "{{ __oci_openshift_outputs }}"
