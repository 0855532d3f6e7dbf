---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Plan, build and prune the stacks that a host's groups choose
  standalone: false
