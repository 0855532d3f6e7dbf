---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Set an AWX controller up to plan, apply, check and destroy
  standalone: false
