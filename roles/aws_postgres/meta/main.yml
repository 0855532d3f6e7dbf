---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: PostgreSQL servers
  standalone: false
