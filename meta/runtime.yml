---
requires_ansible: ">=2.19.0"
action_groups:
  oci:
    - oci_dns
    - oci_iam
    - oci_image
    - oci_instance_pools
    - oci_load_balancers
    - oci_network
    - oci_read_ahead
    - oci_tags
  kube:
    - helm_releases
    - kube_objects
