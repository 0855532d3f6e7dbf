---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: VPC, subnets, gateways, routes, security groups and endpoints
  standalone: false
