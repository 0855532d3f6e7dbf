---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: The first objects, and the storage classes
  standalone: false
