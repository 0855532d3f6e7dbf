---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: The add-ons that come as charts
  standalone: false
