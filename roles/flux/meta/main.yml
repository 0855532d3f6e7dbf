---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Flux, bootstrapped in the cluster and in Git
  standalone: false
