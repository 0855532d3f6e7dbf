---
major_changes:
  - The stack oci_openshift builds OpenShift's infrastructure on OCI, from variables or an existing tfvars file.
