---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: OpenShift's infrastructure on OCI
  standalone: false
