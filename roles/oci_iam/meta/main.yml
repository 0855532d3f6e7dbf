---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Dynamic groups and policies
  standalone: false
