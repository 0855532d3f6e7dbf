---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Roles, control plane, administrators, node pools and managed add-ons
  standalone: false
