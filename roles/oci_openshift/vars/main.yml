---
__oci_openshift: "{{ __groundwork_inputs.settings.oci_openshift }}"

# The part roles in the order of creation, each with the first word of its keys. The image is started before
# all of them, and joined only where it is needed.
__oci_openshift_parts:
  oci_tags: tags
  oci_iam: iam
  oci_network: network
  oci_load_balancers: load_balancers
  oci_dns: dns
  oci_image: image
  oci_instance_pools: nodes

__oci_openshift_results:
  - "{{ oci_tags_result }}"
  - "{{ oci_iam_result }}"
  - "{{ oci_network_result }}"
  - "{{ oci_load_balancers_result }}"
  - "{{ oci_dns_result }}"
  - "{{ oci_image_result }}"
  - "{{ oci_instance_pools_result }}"

__oci_openshift_tags: "{{ __oci_openshift | groundwork.platform.oci_openshift_resource_tags }}"
__oci_openshift_outputs: >-
  {{ __oci_openshift | groundwork.platform.oci_openshift_outputs(oci_network_result.resources, oci_load_balancers_result.resources) }}

# What each part role is given: the settings, and what the parts before it made.
oci_tags_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_tags }}"
oci_iam_wanted: "{{ __oci_openshift | groundwork.platform.oci_openshift_iam }}"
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
