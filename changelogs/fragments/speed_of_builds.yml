---
minor_changes:
  - aws_eks - a destroy deletes the database beside the nodes, and the VMs, storage, endpoints and NAT gateway beside the control plane.
  - AWS modules - with ``phase=prune``, ``wait_for_deletions=false`` returns once the last slow deletions are started. Call again to finish.
  - AWS and OCI modules - a task has at most ten requests under way to a service, and all its threads slow down when one is throttled.
  - oci_openshift - with no image to import, IAM is made while the load balancers start, and DNS while the nodes do.
