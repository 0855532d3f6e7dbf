---
# Optional: for oci_openshift_image_file and the inventory of nodes.
collections:
  - name: oracle.oci
    version: ">=5.5.0"
