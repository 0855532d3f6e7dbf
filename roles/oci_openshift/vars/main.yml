---
__oci_openshift: "{{ __groundwork_inputs.settings.oci_openshift }}"

# In the order of creation. The image is started before all of them, and joined only where it is needed.
__oci_openshift_parts:
  - oci_tags
  - oci_iam
  - oci_network
  - oci_load_balancers
  - oci_dns
  - oci_image
  - oci_instance_pools

__oci_openshift_results: "{{ query('ansible.builtin.vars', *__oci_openshift_parts | map('regex_replace', '$', '_result')) }}"
__oci_openshift_tags: "{{ __oci_openshift | groundwork.platform.oci_openshift_resource_tags }}"
__oci_openshift_outputs: >-
  {{ __oci_openshift | groundwork.platform.oci_openshift_outputs(oci_network_result.resources, oci_load_balancers_result.resources) }}

# What each part role is given: the settings, and what the parts before it made.
oci_tags_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_tags }}"
oci_iam_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_iam }}"
oci_iam_home_region: "{{ oci_tags_result.home_region }}"
oci_network_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_network }}"
oci_load_balancers_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_load_balancers(oci_network_result.resources) }}"
oci_dns_wanted: >-
  {{ __oci_openshift | groundwork.platform.oci_openshift_dns(oci_network_result.resources, oci_load_balancers_result.resources) }}
oci_image_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_image }}"
oci_image_source_uri: >-
  {{ __oci_openshift.image_source_uri | default(none) and lookup('groundwork.platform.secret_input', 'oci_openshift', 'image_source_uri') }}
oci_instance_pools_wanted: >-
  {{ __oci_openshift | groundwork.platform.oci_openshift_instance_pools(
       oci_network_result.resources, oci_load_balancers_result.resources, oci_image_result.resources) }}
