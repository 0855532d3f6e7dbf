---
# Copy this folder. Each host is one cluster, and its name is yours to choose.
oci_openshift:
  hosts:
    production:
