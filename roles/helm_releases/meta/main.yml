---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Your own list of Helm releases
  standalone: false
