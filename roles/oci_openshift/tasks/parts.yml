---
- name: Run one pass over the parts
  # The plan is shown once, whole.
  diff: false
  module_defaults:
    group/groundwork.platform.oci:
      owner: "{{ __oci_openshift_settings.owner }}"
      state: "{{ __groundwork_state }}"
      phase: "{{ __groundwork_pass }}"
      planned: "{{ omit if __groundwork_pass == 'plan' else __groundwork_plan.changes.oci_openshift }}"
      adopt: "{{ __groundwork_inputs.run.adopt }}"
      allow_delete: "{{ __groundwork_inputs.run.allow_delete }}"
      hold: "{{ __groundwork_inputs.run.hold }}"
      forget: "{{ __groundwork_inputs.run.forget }}"
      imports: "{{ __groundwork_inputs.run.import_ }}"
      wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
      tenancy: "{{ __oci_openshift_settings.tenancy_ocid }}"
      region: "{{ __oci_openshift_settings.region }}"
      compartment_id: "{{ __oci_openshift_settings.compartment_ocid }}"
      config_file_location: "{{ __oci_openshift_settings.config_file_location or omit }}"
      config_profile_name: "{{ __oci_openshift_settings.config_profile_name or omit }}"
      auth_type: "{{ __oci_openshift_settings.auth_type or omit }}"
      freeform_tags: "{{ __oci_openshift_tags.freeform_tags | default(omit) }}"
      defined_tags: "{{ __oci_openshift_tags.defined_tags | default(omit) }}"
      retry_unknown_tags: true
      replies: "{{ __oci_openshift_ahead.replies | default(omit, true) }}"
  # What each part is given: the settings, and what the parts before it made.
  vars:
    oci_tags_wanted: "{{ __oci_openshift_settings | groundwork.platform.oci_openshift_tags }}"
    oci_iam_wanted: "{{ __oci_openshift_settings | groundwork.platform.oci_openshift_iam(oci_network_result.resources) }}"
    oci_network_wanted: "{{ __oci_openshift_settings | groundwork.platform.oci_openshift_network }}"
    oci_load_balancers_wanted: >-
      {{ __oci_openshift_settings | groundwork.platform.oci_openshift_load_balancers(oci_network_result.resources) }}
    oci_dns_wanted: >-
      {{ __oci_openshift_settings | groundwork.platform.oci_openshift_dns(
           oci_network_result.resources, oci_load_balancers_result.resources) }}
    oci_image_wanted: "{{ __oci_openshift_settings | groundwork.platform.oci_openshift_image }}"
    oci_image_source_uri: >-
      {{ __oci_openshift_settings.image_source_uri | default(none)
         and lookup('groundwork.platform.secret_input', 'oci_openshift', 'image_source_uri') }}
    oci_image_second_source_uri: >-
      {{ __oci_openshift_settings.compute_image_source_uri | default(none)
         and lookup('groundwork.platform.secret_input', 'oci_openshift', 'compute_image_source_uri') }}
    oci_instance_pools_cluster: >-
      {{ __oci_openshift_settings.removed_workers | default(none)
         and {'kubeconfig': __groundwork_cluster.kubeconfig, 'context': __groundwork_cluster.kube_context} }}
    oci_instance_pools_wanted: >-
      {{ __oci_openshift_settings | groundwork.platform.oci_openshift_instance_pools(
           oci_network_result.resources, oci_load_balancers_result.resources, oci_image_result.resources) }}
  block:
    - name: Read the tenancy
      when: __groundwork_pass == 'plan'
      groundwork.platform.oci_read_ahead:
        parts: "{{ __oci_openshift_parts }}"
        options:
          oci_tags: {shared_tag: "{{ oci_tags_wanted.shared_tag | default(none) }}"}
          oci_iam: {tenancy_policies: []}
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
        rolespec_validate: false
      loop: "{{ __oci_openshift_parts | list | reverse if __groundwork_pass == 'prune' else __oci_openshift_parts | list }}"
      loop_control:
        loop_var: __oci_openshift_part
