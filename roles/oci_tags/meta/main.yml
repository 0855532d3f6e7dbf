---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Tag namespace and tags
  standalone: false
