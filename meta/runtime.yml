---
requires_ansible: ">=2.19.0"
action_groups:
  aws:
    - aws_instances
    - aws_network
    - aws_network_info
    - aws_postgres
    - aws_storage
    - eks_cluster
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
    - eks_objects
    - helm_releases
    - kube_objects
