---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: DNS zone and records
  standalone: false
