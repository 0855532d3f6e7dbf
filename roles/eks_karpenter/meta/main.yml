---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Karpenter's NodePools and node classes
  standalone: false
