---
# Add the host to aws_eks too, and its cluster comes from there: see docs/flux.md.
flux:
  hosts:
    production:
