---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: EKS with its network, storage, databases and add-ons
  standalone: false
