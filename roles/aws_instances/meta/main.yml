---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: The NFS server and the jump VM
  standalone: false
