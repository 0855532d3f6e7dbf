---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: EFS and ONTAP
  standalone: false
