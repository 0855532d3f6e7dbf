---
oci_openshift_tfvars: host_vars/openshift.tfvars

# A variable overrides the tfvars file.
oci_openshift_compute_count: 2
