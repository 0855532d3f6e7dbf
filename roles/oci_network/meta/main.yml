---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: VCN, gateways, routes, rules and subnets
  standalone: false
