---
- name: Run one pass over the parts
  # The plan is shown once, whole.
  diff: false
  module_defaults:
    group/groundwork.platform.oci:
      owner: "{{ __oci_openshift.owner }}"
      state: "{{ __groundwork_state }}"
      phase: "{{ __groundwork_pass }}"
      planned: "{{ omit if __groundwork_pass == 'plan' else __groundwork_plan.changes.oci_openshift }}"
      adopt: "{{ __groundwork_inputs.run.adopt }}"
      allow_delete: "{{ __groundwork_inputs.run.allow_delete }}"
      wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
      tenancy: "{{ __oci_openshift.tenancy_ocid }}"
      region: "{{ __oci_openshift.region }}"
      compartment_id: "{{ __oci_openshift.compartment_ocid }}"
      config_file_location: "{{ __oci_openshift.config_file_location or omit }}"
      config_profile_name: "{{ __oci_openshift.config_profile_name or omit }}"
      auth_type: "{{ __oci_openshift.auth_type or omit }}"
      freeform_tags: "{{ __oci_openshift_tags.freeform_tags | default(omit) }}"
      defined_tags: "{{ __oci_openshift_tags.defined_tags | default(omit) }}"
      retry_unknown_tags: true
      replies: "{{ __oci_openshift_ahead.replies | default(omit, true) }}"
  block:
    - name: Read the tenancy
      when: __groundwork_pass == 'plan'
      groundwork.platform.oci_read_ahead:
        parts: "{{ __oci_openshift_parts }}"
        replies: ""
      register: __oci_openshift_ahead

    - name: Start the image import, which takes longest
      when: __groundwork_pass == 'apply'
      ansible.builtin.include_role:
        name: groundwork.platform.oci_image
        tasks_from: start

    - name: Go through the parts
      ansible.builtin.include_role:
        name: groundwork.platform.{{ __oci_openshift_part }}
      loop: "{{ __oci_openshift_parts | list | reverse if __groundwork_pass == 'prune' else __oci_openshift_parts | list }}"
      loop_control:
        loop_var: __oci_openshift_part
