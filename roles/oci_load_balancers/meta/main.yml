---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Load balancers
  standalone: false
