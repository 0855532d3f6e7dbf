---
# Written by `make generate`. Change the declaration, not this.
galaxy_info:
  description: Istio with its gateways, Kiali and Argo Workflows
  standalone: false
