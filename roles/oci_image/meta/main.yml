---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Image
  standalone: false
