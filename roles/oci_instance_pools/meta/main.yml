---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Instance configurations and pools
  standalone: false
